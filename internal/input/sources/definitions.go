package sources

import (
	"fmt"
	"path/filepath"

	"github.com/bakeatlas/bakeatlas/internal/input/gamefs"
)

// ReadDefinitions reads a file of JSON definitions, and gives the name that messages call it.
func ReadDefinitions(location string) (name string, text []byte, err error) {
	if text, err = readSettings(location); err != nil {
		return "", nil, fmt.Errorf("%s: the definitions cannot be read: %w", location, gamefs.WithoutPath(err))
	}
	return filepath.Base(location), text, nil
}
