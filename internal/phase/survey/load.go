package survey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/input/snapshot"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
	"github.com/bakeatlas/bakeatlas/internal/input/textures"
	"github.com/bakeatlas/bakeatlas/internal/lua/modeledit"
	"github.com/bakeatlas/bakeatlas/internal/run/cores"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
	"github.com/bakeatlas/bakeatlas/internal/run/failure"
	"github.com/bakeatlas/bakeatlas/raster"
)

const (
	// maxTexturePixels bounds all the textures of one model: eight of 4096 by 4096, or 512 MiB decoded.
	maxTexturePixels = 1 << 27
	// maxHeldBytes bounds, by their files and meshes, the models that stay loaded for later.
	maxHeldBytes = 64 << 20
	// workingFileBytes bounds, by the size of their files, the models that are worked on at once. A
	// larger one is worked on alone, and all cores help with it.
	workingFileBytes = 64 << 20
	// modelsPerCore lets a core start other models while some wait for a texture that is being decoded.
	modelsPerCore = 4
)

var errTexturesTooLarge = fmt.Errorf("its textures together are past the limit of %d megapixels", maxTexturePixels>>20)

// Loader reads the models of one run, within a budget of memory. Several goroutines may use it at once.
type Loader struct {
	files    *sources.Files
	textures *textures.Decoder
	cores    *cores.Pool

	mutex sync.Mutex
	// held has the models that were loaded for one fact, and will be needed again.
	held      map[string]Loaded
	heldBytes int64
}

// NewLoader returns a Loader that has read nothing yet.
func NewLoader(files *sources.Files, pool *cores.Pool) *Loader {
	return &Loader{files: files, textures: textures.NewDecoder(pool), cores: pool, held: map[string]Loaded{}}
}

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
func (l *Loader) Load(m Model) (Model, Loaded) {
	if held := l.release(m.Name); held.Model != nil {
		return m, held
	}
	files, path := l.files.Record(cmp.Or(m.Snapshot, m.Name))
	loaded := Loaded{Files: files, Levels: l.textures.Levels, files: l.files}
	var size size
	var bounds [6]float64
	err := cores.Guard(func() (err error) {
		if loaded.Model, err = l.read(m, files, path); err != nil {
			return err
		}
		if size = sizeOf(loaded.Model); size.texturePixels > maxTexturePixels {
			return errTexturesTooLarge
		}
		bounds, _ = raster.Bounds(loaded.Model) // A model that has none fails when it is measured, unless its hook mends it.
		return nil
	})
	loaded.TexturePixels, loaded.bytes = size.texturePixels, size.bytes+files.Bytes
	failed := func(why failure.Why, text string) (Model, Loaded) {
		m.Record = state.Model{Sources: files.Sources, Failure: failure.Failure{What: failure.Model, Why: why, Text: text}}
		m.Record.NeedsEngine = errors.Is(err, glb.ErrNeedsEngine)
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
		m.Record = state.Model{Sources: files.Sources, Warnings: loaded.Model.Warnings, NeedsEngine: loaded.Model.NeedsEngine}
		m.Record.RangeEnds, m.Record.Triangles, m.Record.Bounds = modeledit.RangeEnds(loaded.Model), size.triangles, bounds
	}
	return m, loaded
}

// read makes a model of a file of any kind.
func (l *Loader) read(m Model, files fs.FS, path string) (*glb.Model, error) {
	options := glb.Options{Imported: sources.IsImported(m.Name), EveryUV: m.hasHook()}
	if m.Snapshot != "" {
		return snapshot.Load(files, path, options)
	}
	model, err := glb.Load(files, path, options)
	switch {
	case err == nil:
	case options.Imported && !isGLTF(path) && l.files.Size(m.Name+".import") > 0:
		// A plugin may have taught Godot another format.
		err = diag.Reworded(err.Error(), glb.ErrNeedsEngine)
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

// Hold keeps a model for the next Load of its name, if there is room.
func (l *Loader) Hold(name string, loaded Loaded) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if loaded.Model != nil && l.heldBytes+loaded.bytes <= maxHeldBytes {
		l.held[name] = loaded
		l.heldBytes += loaded.bytes
	}
}

func (l *Loader) release(name string) Loaded {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	held, found := l.held[name]
	if found {
		delete(l.held, name)
		l.heldBytes -= held.bytes
	}
	return held
}

// Each streams the wanted models through the cores, as many at a time as may be loaded. It keeps each
// folder's models together, because they share textures, and otherwise starts large ones first, so
// that no core is left alone with one at the end.
func (l *Loader) Each(ctx context.Context, models []Model, wanted func(i int) bool, work func(i int) error) error {
	type task struct {
		model  int
		folder string
		bytes  int64
	}
	var tasks []task
	largest := map[string]int64{}
	for i, m := range models {
		if wanted(i) {
			t := task{i, path.Dir(m.Name), l.files.Size(cmp.Or(m.Snapshot, m.Name))}
			for _, source := range m.Record.Sources[min(1, len(m.Record.Sources)):] {
				t.bytes += l.files.Size(source.Name)
			}
			tasks, largest[t.folder] = append(tasks, t), max(largest[t.folder], t.bytes)
		}
	}
	slices.SortStableFunc(tasks, func(a, b task) int {
		return cmp.Or(cmp.Compare(largest[b.folder], largest[a.folder]), cmp.Compare(a.folder, b.folder), cmp.Compare(b.bytes, a.bytes))
	})
	leastShare := 1 / float64(modelsPerCore*l.cores.Count())
	return l.cores.Stream(ctx, len(tasks),
		func(i int) float64 { return max(float64(tasks[i].bytes)/workingFileBytes, leastShare) },
		func(i int) error { return work(tasks[i].model) })
}
