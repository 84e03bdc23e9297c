// Package preview shows a cache in a browser: as one HTML file that needs no server, or as a live
// page that follows each bake. Ids, file names and messages reach the page as JSON and stay text.
package preview

import (
	"bufio"
	"encoding/base64"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/bakeatlas/bakeatlas/cache"
)

// Write writes the whole preview of c as one HTML file. title is its heading, such as the cache's name.
func Write(w io.Writer, c *cache.Cache, title string) error {
	content, pictures, err := describe(c)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	if err := writePage(out, state{Title: title, Content: content, Messages: c.Manifest.Messages}); err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(pictures)) {
		file, err := pictures[key]()
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "<script type=\"text/plain\" id=\"picture-%s\">%s</script>\n", key, base64.StdEncoding.EncodeToString(file))
	}
	return out.Flush()
}
