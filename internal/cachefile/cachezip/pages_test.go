package cachezip

import (
	"archive/zip"
	"bytes"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/klauspost/compress/flate"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// packedPage has size bytes, of which the first are noise and the rest zeros.
func packedPage(t *testing.T, size, noise int) (PageFile, []byte) {
	t.Helper()
	content := make([]byte, size)
	_, err := rand.NewChaCha8([32]byte{}).Read(content[:noise])
	check(t, err)
	var packed bytes.Buffer
	compressor, err := flate.NewWriter(&packed, 1)
	check(t, err)
	_, err = compressor.Write(content)
	check(t, err)
	check(t, compressor.Close())
	open := func() io.Reader { return bytes.NewReader(packed.Bytes()) }
	return PageFile{int64(size), crc32.ChecksumIEEE(content), open, int64(packed.Len()), true, true}, packed.Bytes()
}

func TestPagesArePackedAsFarAsReadersAllow(t *testing.T) {
	const size, mebibyte = 1 << 20, 1 << 20
	for _, c := range []struct{ format, noise, wantPacked int }{
		// Each grows by three quarters of a mebibyte, and two mebibytes are left.
		{1, size / 4, 2},
		{2, size / 4, 4},
		{2, 0, 2},
	} {
		var file bytes.Buffer
		w, err := NewWriter(&file, c.format)
		check(t, err)
		w.growth = 126 * mebibyte
		page, _ := packedPage(t, size, c.noise)
		for _, name := range []string{"a", "b", "c", "d"} {
			check(t, w.Add(name, page))
		}
		check(t, w.Close())
		archive, err := zip.NewReader(bytes.NewReader(file.Bytes()), int64(file.Len()))
		check(t, err)
		packed := 0
		for _, member := range archive.File[1:] {
			content, err := member.Open()
			check(t, err)
			// Reading to the end checks the size and the checksum.
			_, err = io.Copy(io.Discard, content)
			check(t, err)
			if member.Method == zip.Deflate {
				packed++
			}
		}
		if packed != c.wantPacked {
			t.Errorf("%+v: %d pages are packed", c, packed)
		}
	}
}

func TestAPackedPageThatChangesInTheOldCacheIsNotCopied(t *testing.T) {
	page, packed := packedPage(t, 4096, 1024)
	check(t, newDiscarding(t).Add("whole", page))
	packed[len(packed)/2] ^= 1
	if err := newDiscarding(t).Add("changed", page); err == nil {
		t.Error("a changed byte was copied")
	}
}
