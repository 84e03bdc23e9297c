package spritetest

import (
	"archive/zip"
	"bytes"
	"io"
	"testing"

	"github.com/klauspost/compress/flate"
)

// Rezip writes a cache again as another program would, with each member as edit returns it. An empty
// name leaves the member out.
func Rezip(t testing.TB, file []byte, edit func(name string, content []byte) (string, []byte)) []byte {
	t.Helper()
	old, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	Check(t, err)
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	// One compressor serves all members: making one takes longer than using it.
	compressor, err := flate.NewWriter(nil, flate.BestSpeed)
	Check(t, err)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		compressor.Reset(w)
		return compressor, nil
	})
	for _, member := range old.File {
		from, err := member.Open()
		Check(t, err)
		content, err := io.ReadAll(from)
		Check(t, err)
		name, content := edit(member.Name, content)
		if name == "" {
			continue
		}
		to, err := archive.Create(name)
		Check(t, err)
		_, err = to.Write(content)
		Check(t, err)
	}
	Check(t, archive.Close())
	return out.Bytes()
}
