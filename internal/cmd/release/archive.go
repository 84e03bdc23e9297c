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
)

// member is one file of an archive.
type member struct {
	name       string
	content    []byte
	executable bool
}

func (m member) mode() fs.FileMode {
	if m.executable {
		return 0o755
	}
	return 0o644
}

// archiveDate is fixed, so that one commit always gives the same archives.
func archiveDate() time.Time { return time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC) }

// readMembers reads files and whole folders of dir, but not a developer's own binaries.
func readMembers(dir string, names ...string) ([]member, error) {
	var members []member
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
		content, err := fs.ReadFile(files, name)
		members = append(members, member{name: name, content: content, executable: bytes.HasPrefix(content, []byte("#!"))})
		return err
	}
	for _, name := range names {
		if err := fs.WalkDir(files, name, visit); err != nil {
			return nil, err
		}
	}
	return members, nil
}

// below puts members into a folder.
func below(folder string, groups ...[]member) []member {
	members := slices.Concat(groups...)
	for i := range members {
		members[i].name = folder + "/" + members[i].name
	}
	return members
}

func packZip(members []member) ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, m := range members {
		header := &zip.FileHeader{Name: m.name, Method: zip.Deflate, Modified: archiveDate()}
		header.SetMode(m.mode())
		w, err := archive.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := w.Write(m.content); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}

func packTar(members []member) ([]byte, error) {
	var packed bytes.Buffer
	compressed := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressed)
	for _, m := range members {
		header := &tar.Header{Name: m.name, Size: int64(len(m.content)), Mode: int64(m.mode()), ModTime: archiveDate()}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(m.content); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), compressed.Close())
	return packed.Bytes(), err
}
