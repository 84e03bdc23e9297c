package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"time"

	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

// member is one file of an archive.
type member struct {
	name    string
	content []byte
	mode    fs.FileMode
}

const plain, executable = 0o644, 0o755

// archiveDate is fixed, so that one commit always gives the same archives.
var archiveDate = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// readMembers reads files and whole folders of dir, but not a developer's own binaries.
func readMembers(dir string, names ...string) (members []member) {
	files := os.DirFS(dir)
	visit := func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name == "bin":
			return fs.SkipDir
		case entry.IsDir() || path.Ext(name) == ".go":
			return nil
		}
		m := member{name, abort.Must(fs.ReadFile(files, name)), plain}
		if bytes.HasPrefix(m.content, []byte("#!")) {
			m.mode = executable
		}
		members = append(members, m)
		return nil
	}
	for _, name := range names {
		abort.If(fs.WalkDir(files, name, visit))
	}
	return members
}

// below puts members into a folder.
func below(folder string, groups ...[]member) []member {
	members := slices.Concat(groups...)
	for i := range members {
		members[i].name = folder + "/" + members[i].name
	}
	return members
}

func packZip(members []member) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, m := range members {
		header := &zip.FileHeader{Name: m.name, Method: zip.Deflate, Modified: archiveDate}
		header.SetMode(m.mode)
		abort.Must(abort.Must(archive.CreateHeader(header)).Write(m.content))
	}
	abort.If(archive.Close())
	return packed.Bytes()
}

func packTar(members []member) []byte {
	var packed bytes.Buffer
	compressed := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressed)
	for _, m := range members {
		abort.If(archive.WriteHeader(&tar.Header{Name: m.name, Size: int64(len(m.content)), Mode: int64(m.mode), ModTime: archiveDate}))
		abort.Must(archive.Write(m.content))
	}
	abort.If(errors.Join(archive.Close(), compressed.Close()))
	return packed.Bytes()
}
