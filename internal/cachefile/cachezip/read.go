package cachezip

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"

	"github.com/klauspost/compress/flate"
)

const copyBytes = 256 << 10

// Archive is the whole members of a cache.
type Archive struct {
	// Sealed says that every byte is as it was written.
	Sealed bool
	// Listed says that the ZIP's directory lists the members that are there, and that all are whole.
	Listed bool

	r    io.ReaderAt
	size int64
	// members has one for each name, unless damage has turned one name into another.
	members map[string][]Member
	// allowance is how many more bytes may be unpacked.
	allowance int64
}

// Member is one file in the ZIP.
type Member struct {
	Size     int64
	Checksum uint32

	name     string
	packed   *io.SectionReader
	deflated bool
}

// ErrNotAFile is OpenFile's error for a folder, a pipe or a device.
var ErrNotAFile = errors.New("it is not a regular file")

// OpenFile returns the size of the very file that it opened, which a bake may replace at any time.
func OpenFile(path string) (file *os.File, size int64, err error) {
	// Opening a pipe would wait for ever.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, 0, cmp.Or(err, ErrNotAFile)
	}
	if file, err = os.Open(path); err != nil {
		return nil, 0, err
	}
	if size, err = file.Seek(0, io.SeekEnd); err != nil {
		_ = file.Close()
	}
	return file, size, err
}

// Open reads the file once if its seal holds, and otherwise checks each member. The error is
// ErrNotCache, wraps ErrNewer, or is r's own: damage only leaves members out.
func Open(r io.ReaderAt, size int64) (*Archive, error) {
	if err := Identify(r, size); err != nil {
		return nil, err
	}
	a := &Archive{r: r, size: size, members: map[string][]Member{}, allowance: size*unpackedFactor + unpackedSlack}
	var err error
	if a.Sealed, err = checkSeal(r, size); err != nil {
		return nil, err
	}
	if a.Listed = a.readDirectory(); !a.Listed || !a.Sealed {
		if err := a.salvage(); err != nil {
			return nil, err
		}
	}
	if format := a.format(); format > Format {
		return nil, Newer(format)
	}
	return a, nil
}

func checkSeal(r io.ReaderAt, size int64) (bool, error) {
	body := size - int64(sealBytes)
	if body < 0 {
		return false, nil
	}
	sum := crc32.NewIEEE()
	if _, err := io.CopyBuffer(sum, io.NewSectionReader(r, 0, body), make([]byte, min(size, copyBytes))); err != nil {
		return false, err
	}
	found := make([]byte, sealBytes)
	if err := readAt(r, found, body); err != nil {
		return false, err
	}
	return bytes.Equal(found, seal(sum.Sum32())), nil
}

func (a *Archive) readDirectory() bool {
	directory, err := zip.NewReader(a.r, a.size)
	// No name in the ZIP is ever used as a path.
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) || len(directory.File) > maxMembers {
		return false
	}
	whole := true
	for _, file := range directory.File {
		at, err := file.DataOffset()
		added := err == nil && a.add(file.Name, file.Method, at, int64(file.CompressedSize64), int64(file.UncompressedSize64), file.CRC32)
		whole = whole && added && len(a.members[file.Name]) == 1
	}
	return whole
}

// salvage finds members by their own headers, wherever they are.
func (a *Archive) salvage() error {
	const maxNameBytes = 64
	buffer := make([]byte, min(a.size, copyBytes+localBytes+maxNameBytes))
	tried := 0
	for start := int64(0); start < a.size; start += copyBytes {
		window := buffer[:min(a.size-start, int64(len(buffer)))]
		if err := readAt(a.r, window, start); err != nil {
			return err
		}
		for at := 0; tried < maxMembers; at++ {
			next := bytes.Index(window[at:], []byte(localSignature))
			if at += next; next < 0 || at >= copyBytes || at+localBytes > len(window) {
				break
			}
			header := window[at:]
			short := func(at int) int { return int(binary.LittleEndian.Uint16(header[at:])) }
			long := func(at int) int64 { return int64(binary.LittleEndian.Uint32(header[at:])) }
			if nameEnd := localBytes + short(nameLengthAt); nameEnd <= min(len(header), localBytes+maxNameBytes) && long(sizeAt) > 0 {
				tried++
				unlisted := a.add(string(header[localBytes:nameEnd]), uint16(short(methodAt)), start+int64(at+nameEnd+short(extraLengthAt)),
					long(packedSizeAt), long(sizeAt), uint32(long(checksumAt)))
				a.Listed = a.Listed && !unlisted
			}
		}
	}
	return nil
}

// add takes a member if it is whole, is within the limits, and is not known yet.
func (a *Archive) add(name string, method uint16, at, packed, size int64, checksum uint32) bool {
	const mostNamesakes = 4
	_, known := a.Member(name, checksum)
	inFile := at >= 0 && packed >= 0 && packed <= a.size-at
	readable := method == zip.Deflate || method == zip.Store && packed == size
	if known || len(a.members[name]) == mostNamesakes || !inFile || !readable || size < 0 || max(size, packed) > a.allowance {
		return false
	}
	a.allowance -= max(size, packed)
	member := Member{size, checksum, name, io.NewSectionReader(a.r, at, packed), method == zip.Deflate}
	if !a.Sealed {
		sum := crc32.NewIEEE()
		read, err := io.CopyBuffer(sum, member.Reader(), make([]byte, min(size+1, copyBytes)))
		if err != nil || read != size || sum.Sum32() != checksum {
			return false
		}
	}
	a.members[name] = append(a.members[name], member)
	return true
}

// format is the marker's. Another program may have changed the manifest's alone, which breaks the seal.
func (a *Archive) format() int {
	var marked int
	if marker, err := a.Bytes(markerName, maxMarkerBytes); err == nil {
		_, _ = fmt.Sscanf(string(marker), markerText, &marked) // a marker that names no format leaves 0
	}
	var manifest struct{ Format int }
	if !a.Sealed {
		if text, err := a.Bytes(ManifestName, MaxTextBytes); err == nil {
			_ = json.Unmarshal(text, &manifest) // as above
		}
	}
	return max(marked, manifest.Format)
}

// First returns the first whole member of that name, or one of no bytes.
func (a *Archive) First(name string) Member { return cmp.Or(a.members[name]...) }

// Has reports whether a member of that name is whole.
func (a *Archive) Has(name string) bool {
	return len(a.members[name]) > 0
}

// Member returns the whole member of that name and checksum.
func (a *Archive) Member(name string, checksum uint32) (Member, bool) {
	for _, member := range a.members[name] {
		if member.Checksum == checksum {
			return member, true
		}
	}
	return Member{}, false
}

// Bytes unpacks the first member of that name, as Member.Bytes does.
func (a *Archive) Bytes(name string, limit int64) ([]byte, error) {
	if !a.Has(name) {
		return nil, fmt.Errorf("%q is missing or damaged", name)
	}
	return a.members[name][0].Bytes(limit)
}

// Bytes unpacks and checks a member of at most limit bytes.
func (m Member) Bytes(limit int64) ([]byte, error) {
	if m.Size > limit {
		return nil, fmt.Errorf("%q unpacks to %d bytes, over its limit of %d", m.name, m.Size, limit)
	}
	content := make([]byte, m.Size)
	if _, err := io.ReadFull(m.Reader(), content); err != nil {
		return nil, fmt.Errorf("reading %q: %w", m.name, err)
	}
	if crc32.ChecksumIEEE(content) != m.Checksum {
		return nil, fmt.Errorf("%q does not match its checksum", m.name)
	}
	return content, nil
}

// Reader unpacks the member, and leaves the checksum to the caller.
func (m Member) Reader() io.Reader {
	var r io.Reader = io.NewSectionReader(m.packed, 0, m.packed.Size())
	if m.deflated {
		r = flate.NewReader(r)
	}
	return io.LimitReader(r, m.Size)
}
