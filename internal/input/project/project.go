// Package project answers what only a look through a whole Godot project can: which file has a uid, and
// which scene uses a model. The project's folder or pack goes in, and paths inside it come out.
package project

import (
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bakeatlas/bakeatlas/internal/input/plaintext"
)

// Project reads nothing until it is asked. Several goroutines may use it at once. A file that cannot be
// read is passed over, as it is by the editor.
type Project struct {
	fsys   fs.FS
	files  func() []string
	cached func() map[uid]string
	stated func() map[uid]string
	users  func() map[string][]scene
}

// New returns the project whose res:// is fsys.
func New(fsys fs.FS) *Project {
	p := &Project{fsys: fsys}
	p.files = sync.OnceValue(func() []string { return p.list(".") })
	p.cached, p.stated, p.users = sync.OnceValue(p.readUIDCache), sync.OnceValue(p.findUIDs), sync.OnceValue(p.findUsers)
	return p
}

// list gives the files in and below a folder that the editor sees.
func (p *Project) list(folder string) (files []string) {
	entries, _ := fs.ReadDir(p.fsys, folder)
	if folder != "." && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".gdignore" }) {
		return nil
	}
	for _, entry := range entries {
		switch name := path.Join(folder, entry.Name()); {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir():
			files = append(files, p.list(name)...)
		default:
			files = append(files, name)
		}
	}
	return files
}

// start reads at most limit bytes of a file.
func (p *Project) start(name string, limit int64) []byte {
	file, err := p.fsys.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, limit))
	return data
}

func (p *Project) text(name string, limit int64) string {
	return string(plaintext.Decode(p.start(name, limit)))
}

func (p *Project) has(name string) bool {
	_, err := fs.Stat(p.fsys, name)
	return err == nil
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }
