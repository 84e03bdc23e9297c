package gamefs

import (
	"bytes"
	"fmt"
	"io"
)

// Version is a file as it is once some of the packs are loaded.
type Version struct {
	// Pack is the last of those: 0 for the location that Group.Open was given, and from 1 on its patches.
	Pack int

	file *node
}

// Versions lists the file that name means, and then those that it replaced. It is empty if there is none.
func (f *FS) Versions(name string) (versions []Version) {
	// A file that is refused is still a version, whose Open says why.
	for file, _ := f.find(name); file != nil && !file.IsDir(); file = file.replaced {
		versions = append(versions, Version{file.pack, file})
	}
	return versions
}

// Open gives the file's bytes. They can be read until the Group is closed.
func (v Version) Open() (*io.SectionReader, error) {
	if v.file.err != nil {
		return nil, v.file.err
	}
	content, info, err := v.file.open()
	if err != nil {
		return nil, WithoutPath(err)
	}
	defer content.Close()
	if inPack, isPlain := content.(section); isPlain {
		return inPack.SectionReader, nil
	}
	if info.Size() > maxUnpackedBytes {
		return nil, refusal(fmt.Sprintf("it is past the limit of %d MiB", maxUnpackedBytes>>20))
	}
	whole := make([]byte, info.Size())
	if _, err := io.ReadFull(content, whole); err != nil {
		return nil, WithoutPath(err)
	}
	return io.NewSectionReader(bytes.NewReader(whole), 0, info.Size()), nil
}

// section is a file that a pack stores as it is. Closing it leaves the pack open.
type section struct{ *io.SectionReader }

func (section) Close() error { return nil }
