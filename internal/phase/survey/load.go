package survey

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"slices"
	"strings"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/input/snapshot"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
	"github.com/bakeatlas/bakeatlas/internal/lua/modeledit"
	"github.com/bakeatlas/bakeatlas/internal/run/cores"
	"github.com/bakeatlas/bakeatlas/internal/run/failure"
)

const (
	// maxTexturePixels bounds all the textures of one model: eight of 4096 by 4096, or 512 MiB decoded.
	maxTexturePixels = 1 << 27
	// maxHeldBytes bounds, by their files and meshes, the models that stay loaded for later.
	maxHeldBytes = 64 << 20
)

var errTexturesTooLarge = fmt.Errorf("its textures together are past the limit of %d megapixels", maxTexturePixels>>20)

// Loaded is a model in memory. Model is nil if it could not be loaded.
type Loaded struct {
	Model *glb.Model
	// TexturePixels adds up the images that drawing it may decode.
	TexturePixels int64
	// Files lists what it was read from.
	Files *sources.Recorder
	// Levels decodes an image, or finds it among those that the run has decoded. It suits raster.Options.
	Levels func(*glb.Image) ([]*image.NRGBA, error)

	files *sources.Files
	// bytes is about the memory that it takes.
	bytes int64
}

// Load reads a model that is Loadable. The facts that it returns describe the very bytes that were
// loaded, even if the files have changed since they were hashed.
func (s *Surveyor) Load(m Model) (Model, Loaded) {
	if held := s.release(m.Name); held.Model != nil {
		return m, held
	}
	files, path := s.files.Record(cmp.Or(m.Snapshot, m.Name))
	loaded := Loaded{Files: files, Levels: s.textures.Levels, files: s.files}
	var bulk state.Bulk
	err := cores.Guard(func() (err error) {
		if loaded.Model, err = s.read(m, files, path, glb.Options{Imported: sources.IsImported(m.Name), EveryUV: m.hasHook()}); err != nil {
			return err
		}
		bulk, loaded.bytes = weigh(loaded.Model)
		if loaded.TexturePixels = int64(bulk.TexturePixels); loaded.TexturePixels > maxTexturePixels {
			return errTexturesTooLarge
		}
		return nil
	})
	bulk.FileBytes, loaded.bytes = files.Content, loaded.bytes+files.Bytes
	failed := func(why failure.Why, text string) (Model, Loaded) {
		m.Record = state.Model{Sources: files.Sources, Failure: failure.Failure{What: failure.Model, Why: why, Text: text}}
		m.Record.NeedsEngine, m.Record.Bulk.FileBytes = errors.Is(err, glb.ErrNeedsEngine), bulk.FileBytes
		return m, Loaded{}
	}
	switch isNew := !slices.Equal(m.Record.Sources, files.Sources); {
	case files.Temporary != nil:
		return failed(failure.Temporary, files.Temporary.Error())
	case len(files.Sources) == 0:
		return failed(failure.Temporary, fmt.Sprintf("%s: %v", m.Name, err))
	case sources.ModelOf(files.Sources[0].Name) != m.Name:
		// A cache would file this record under the other name.
		return failed(failure.Temporary, fmt.Sprintf("%s leads to %s, which belongs to another model", m.Name, files.Sources[0].Name))
	case isNew && m.Record.Tree != "":
		return failed(failure.Temporary, m.Name+" changed after its onBake had run: bake again")
	case files.Sources[0].Sum == sources.Missing:
		return failed(failure.NotFound, "")
	case !files.Sources[0].Exists():
		return failed(failure.Invalid, files.Sources[0].Sum)
	case err != nil:
		return failed(failure.Invalid, err.Error())
	case isNew:
		// Advice goes with each box instead, because a hook may follow it.
		advice := loaded.Model.Advice()
		warnings := slices.DeleteFunc(slices.Clone(loaded.Model.Warnings), func(w string) bool { return slices.Contains(advice, w) })
		m.Record = state.Model{Sources: files.Sources, Bulk: bulk, Warnings: warnings, NeedsEngine: len(loaded.Model.NeedsEngine) > 0}
		m.Record.RangeEnds = modeledit.RangeEnds(loaded.Model)
	}
	return m, loaded
}

// read makes a model of a file of any kind.
func (s *Surveyor) read(m Model, files fs.FS, path string, options glb.Options) (*glb.Model, error) {
	if m.Snapshot != "" {
		return snapshot.Load(files, path, options)
	}
	model, err := s.input.Read(files, path, options)
	switch {
	case err == nil:
	case options.Imported && !isGLTF(path) && s.files.Size(m.Name+".import") > 0:
		// A plugin may have taught Godot another format.
		err = engineOnlyError{err}
	case options.Imported || !sources.IsScene(path):
	case strings.HasPrefix(m.Name, "mod://"):
		err = errors.New("only Godot can read this kind of file, and mods have no snapshots: export it as a GLB " +
			"(in Godot: Scene > Export As > glTF 2.0 Scene), and name that")
	default:
		err = fmt.Errorf("only Godot can read this kind of file, so it has to be named as in the project: %q", "res://"+path)
	}
	return model, err
}

func isGLTF(path string) bool {
	path = strings.ToLower(path)
	return strings.HasSuffix(path, ".glb") || strings.HasSuffix(path, ".gltf")
}

type engineOnlyError struct{ error }

func (engineOnlyError) Is(target error) bool { return target == glb.ErrNeedsEngine }

// Hold keeps a model for the next Load of its name, if there is room.
func (s *Surveyor) Hold(name string, loaded Loaded) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if loaded.Model != nil && s.heldBytes+loaded.bytes <= maxHeldBytes {
		s.held[name] = loaded
		s.heldBytes += loaded.bytes
	}
}

func (s *Surveyor) release(name string) Loaded {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	held, found := s.held[name]
	if found {
		delete(s.held, name)
		s.heldBytes -= held.bytes
	}
	return held
}
