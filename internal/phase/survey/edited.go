package survey

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/previous"
	"github.com/bakeatlas/bakeatlas/internal/input/gamefs"
	"github.com/bakeatlas/bakeatlas/internal/input/pixels"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
	"github.com/bakeatlas/bakeatlas/internal/lua/modeledit"
	"github.com/bakeatlas/bakeatlas/internal/run/failure"
)

// texturesIn finds the files that a cache's hooks named, by their names and by their uids.
func texturesIn(cache *previous.Cache) map[string]sources.Source {
	files := map[string]sources.Source{}
	for _, d := range cache.Definitions {
		for _, s := range slices.Concat(d.Billboard.Textures, d.Icon.Textures) {
			files[gamefs.Fold(s.Name)], files[gamefs.Fold(s.Spelling())] = s, s
		}
	}
	return files
}

// findTextures hashes the files that a request's edits name, and notes the sums in them. It reports false
// if the request fails. A file of the game's that is not shipped counts as the base has it.
func (s *Surveyor) findTextures(r *Request, inBase map[string]sources.Source) bool {
	find := func(name string) sources.Source {
		file := s.files.Hash(name)
		then := inBase[gamefs.Fold(file.Name)]
		if exported, known := s.bases.Exported[gamefs.Fold(cmp.Or(then.Name, file.Name))]; known {
			then.Name, then.Sum = exported.Name, exported.Sum
		}
		if then.Exists() && s.isUnshipped(file) {
			file, r.Unshipped = then, cmp.Or(r.Unshipped, then.Name)
		}
		return file
	}
	for _, edit := range modeledit.Files(r.Edits) {
		asked := edit.Texture.File
		file := find(asked)
		// A path's letter case must not show in the cache, but an exported game needs the uid.
		if file.Asked = ""; sources.IsUID(asked) {
			file.Asked = asked
		}
		found := []sources.Source{file}
		if sources.IsImported(file.Name) {
			found = append(found, find(file.Name+".import"))
		}
		edit.Texture.File, r.Textures = file.Name, append(r.Textures, found...)
		for _, source := range found {
			if edit.Texture.Sums = append(edit.Texture.Sums, source.Sum); source.Sum == "" {
				r.Failure = failure.New(failure.EditedModel, failure.Temporary, fmt.Errorf("%s cannot be read now", source.Name))
				return false
			}
		}
		if file.Sum == sources.Missing {
			hint := s.input.Roots.Hint(file.Name, s.input.Base != "")
			r.Failure = failure.New(failure.EditedModel, failure.Invalid, fmt.Errorf("texture %q not found%s", file.Name, hint))
			return false
		}
	}
	return true
}

// Edited gives the model as a request's edits leave it, at a level of detail as in state.Question. It reads
// the textures that they name. A failure that is remembered names no file, since others may share it.
func (l Loaded) Edited(edits []modeledit.Edit, level float64) (*glb.Model, failure.Failure) {
	edits, failed := l.withImages(edits)
	if failed.Failed() {
		return nil, failed
	}
	model := modeledit.Apply(l.Model, edits)
	if len(modeledit.Files(edits)) > 0 {
		if bulk, _ := weigh(model); bulk.TexturePixels > maxTexturePixels {
			return nil, failure.New(failure.EditedModel, failure.Invalid, errTexturesTooLarge)
		}
	}
	if level > 0 {
		model = modeledit.AtDistance(model, level)
	}
	return model, failure.Failure{}
}

// withImages copies the edits, so that the images are in memory only for as long as the edited model.
func (l Loaded) withImages(edits []modeledit.Edit) ([]modeledit.Edit, failure.Failure) {
	if len(modeledit.Files(edits)) == 0 {
		return edits, failure.Failure{}
	}
	edits, materials := slices.Clone(edits), modeledit.Materials(l.Model)
	images, bytes := map[string]*glb.Image{}, l.Files.Bytes
	for i := range edits {
		if len(modeledit.Files(edits[i:i+1])) == 0 || edits[i].Material.Index >= len(materials) {
			continue
		}
		edit, texture := *edits[i].Material, *edits[i].Material.Texture
		edits[i].Material, edit.Texture = &edit, &texture
		content := strings.Join(texture.Sums, " ")
		if texture.Image = images[content]; texture.Image != nil {
			continue
		}
		files, path := l.files.Record(texture.File)
		files.Bytes = bytes
		image, err := readImage(files, path, sources.IsImported(texture.File))
		if !slices.EqualFunc(files.Sources, texture.Sums, func(s sources.Source, sum string) bool { return s.Sum == sum }) {
			changed := fmt.Errorf("%s changed during the bake: bake again", texture.File)
			return nil, failure.New(failure.EditedModel, failure.Temporary, cmp.Or(files.Temporary, changed))
		}
		image.Name = fmt.Sprintf("onBake's for %.200s", materials[edit.Index].Name)
		if err != nil {
			err = fmt.Errorf("the texture for the material %.200q cannot be used: %w", materials[edit.Index].Name, err)
			return nil, failure.New(failure.EditedModel, failure.Invalid, err)
		}
		texture.Image, images[content], bytes = image, image, files.Bytes
	}
	return edits, failure.Failure{}
}

// readImage reads the same files, in the same order, as findTextures hashes, even if one is unusable.
func readImage(files fs.FS, path string, imported bool) (*glb.Image, error) {
	data, err := fs.ReadFile(files, path)
	if err == nil {
		_, _, err = pixels.Size(data)
	}
	image := &glb.Image{Data: data}
	if !imported {
		return image, err
	}
	text, settingsErr := fs.ReadFile(files, path+".import")
	if err != nil || errors.Is(settingsErr, fs.ErrNotExist) {
		return image, err
	}
	if settingsErr != nil {
		return image, settingsErr
	}
	settings, err := pixels.ParseSettings(text)
	if image.Import = settings.Import; err != nil {
		return image, fmt.Errorf("its .import file is damaged: %w", err)
	}
	return image, nil
}
