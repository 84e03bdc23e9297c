package survey

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bakeatlas/bakeatlas/internal/input/gamefs"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
	"github.com/bakeatlas/bakeatlas/internal/lua/modeledit"
	"github.com/bakeatlas/bakeatlas/internal/phase/survey/caches"
	"github.com/bakeatlas/bakeatlas/internal/run/failure"
)

// textureFinder finds the files that hooks put on models.
type textureFinder struct {
	Input
	known caches.Lookup
	// inBase has the files that the base's hooks named, by their names and by their uids.
	inBase map[string]sources.Source
}

func newTextureFinder(in Input, known caches.Lookup) textureFinder {
	inBase := map[string]sources.Source{}
	for _, d := range known.Base.Definitions {
		for _, s := range slices.Concat(d.Billboard.Textures, d.Icon.Textures) {
			inBase[gamefs.Fold(s.Name)], inBase[gamefs.Fold(s.Spelling())] = s, s
		}
	}
	return textureFinder{in, known, inBase}
}

// find hashes the files that a request's edits name, and notes the sums in them. It reports false
// if the request fails. A file of the game's that is not shipped counts as the base has it.
func (f textureFinder) find(r *Request) bool {
	hash := func(name string) sources.Source {
		file := f.Files.Hash(name)
		then := f.inBase[gamefs.Fold(file.Name)]
		if exported, known := f.known.Bases.Exported[gamefs.Fold(cmp.Or(then.Name, file.Name))]; known {
			then.Name, then.Sum = exported.Name, exported.Sum
		}
		if then.Exists() && f.known.IsUnshipped(file) {
			file, r.Unshipped = then, cmp.Or(r.Unshipped, then.Name)
		}
		return file
	}
	for _, edit := range modeledit.Files(r.Edits) {
		asked := edit.Texture.File
		file := hash(asked)
		// A path's letter case must not show in the cache, but an exported game needs the uid.
		if file.Asked = ""; sources.IsUID(asked) {
			file.Asked = asked
		}
		found := []sources.Source{file}
		if sources.IsImported(file.Name) {
			found = append(found, hash(file.Name+".import"))
		}
		edit.Texture.File, r.Textures = file.Name, append(r.Textures, found...)
		for _, source := range found {
			if edit.Texture.Sums = append(edit.Texture.Sums, source.Sum); source.Sum == "" {
				r.Failure = failure.New(failure.EditedModel, failure.Temporary, fmt.Errorf("%s cannot be read now", source.Name))
				return false
			}
		}
		if file.Sum == sources.Missing {
			hint := f.Files.Roots.Hint(file.Name, f.hasBase())
			r.Failure = failure.New(failure.EditedModel, failure.Invalid, fmt.Errorf("texture %q not found%s", file.Name, hint))
			return false
		}
	}
	return true
}
