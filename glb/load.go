// Package glb reads a glTF 2.0 model (.glb or .gltf) into a tree of nodes with meshes and materials.
//
// The tree is the one that Godot 4.6 draws, also where the engine parts from the specification. Files
// are untrusted: every index and length is checked, and every count is bounded before memory is taken.
package glb

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

// Options say how the game loads a model.
type Options struct {
	// Imported marks a model that went through Godot's importer, so that its name suffixes and the
	// .import file beside it apply. Otherwise it is read as GLTFDocument reads it at run time.
	Imported bool
	// EveryUV also reads the UVs of primitives without a texture, so that one can be put on them later.
	EveryUV bool
}

// ErrNeedsEngine is in the chain of the error for a model that Godot's importer does read.
var ErrNeedsEngine = errors.New("only Godot can read the model")

// A formatError reports that a file is not valid glTF, or that a buffer of it is missing.
type formatError string

func (e formatError) Error() string { return string(e) }

// An unsupportedError reports valid glTF that needs a feature that we lack, or that is past a limit.
type unsupportedError string

func (e unsupportedError) Error() string { return string(e) }

func malformed(format string, args ...any) error {
	return formatError("malformed glTF: " + fmt.Sprintf(format, args...))
}

// Load reads the model called name, and the buffers and images that its scene uses, with [fs.ReadFile].
// The model may share memory with what it read, which Load never changes.
//
// A model that is not there gives [fs.ErrNotExist] itself. The error for any other file that cannot be read wraps
// the one from fsys.
func Load(fsys fs.FS, name string, opts Options) (model *Model, err error) {
	l := &loader{fsys: fsys, name: name, everyUV: opts.EveryUV, files: map[string][]byte{}, uvSets: map[*Material]uvSets{}}
	err = abort.Catch(func() {
		file, found := l.readFile(name)
		if !found {
			abort.With(fs.ErrNotExist)
		}
		text, bin := splitContainer(file)
		l.doc, l.bin = parseDocument(text), bin
		for _, extension := range l.doc.ExtensionsRequired {
			l.checkRequired(extension)
		}
		l.settings = l.readSettings(opts)
		roots := l.scene()
		model = &Model{Roots: roots, Warnings: l.warnings, NeedsEngine: l.needsEngine}
	})
	return model, err
}

// loader holds what one call of Load has read so far. Parts of the file are read when first needed.
// Its methods abort at the first fault, and Load returns that as its error.
type loader struct {
	fsys     fs.FS
	name     string
	everyUV  bool
	settings settings
	doc      *document
	bin      []byte

	files     map[string][]byte
	buffers   memo[int, []byte]
	floats    memo[int, []float32]
	images    memo[int, *Image]
	materials memo[int, *Material]
	meshes    memo[posedMesh, []*Primitive]
	skeletons memo[int, *skeleton]
	uvSets    map[*Material]uvSets

	// imageNames has each image's name in the engine, once one is needed.
	imageNames []string
	// renumbered is scratch space with a zero for each vertex.
	renumbered []uint32
	spentBytes int64
	warnings
	needsEngine bool
}

// needEngine warns of something that the importer does and we do not.
func (l *loader) needEngine(format string, args ...any) {
	l.warn(format, args...)
	l.needsEngine = true
}

// memo remembers the result for each key, so that a part that is used many times is built once.
type memo[K comparable, V any] map[K]V

func (m *memo[K, V]) get(key K, build func() V) V {
	if *m == nil {
		*m = memo[K, V]{}
	}
	if _, known := (*m)[key]; !known {
		(*m)[key] = build()
	}
	return (*m)[key]
}

func (l *loader) readFile(name string) (data []byte, found bool) {
	if data, known := l.files[name]; known {
		return data, true
	}
	data, err := fs.ReadFile(l.fsys, name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, false
	case err != nil:
		abort.With(fmt.Errorf("reading %q: %w", name, err))
	}
	l.spend(len(data), 1)
	l.files[name] = data
	return data, true
}

// warnings is a short list without repeats.
type warnings []string

func (w *warnings) warn(format string, args ...any) {
	if len(*w) > maxWarnings {
		return
	}
	text := fmt.Sprintf(format, args...)
	if slices.Contains(*w, text) {
		return
	}
	if len(*w) == maxWarnings {
		text = "further warnings are left out"
	}
	*w = append(*w, text)
}

func has[T any](list []T, index int) bool { return 0 <= index && index < len(list) }

// element returns the entry of one of the document's lists that an index in the file names.
func element[T any](list []T, index int, kind string) *T {
	if !has(list, index) {
		abort.With(malformed("%s %d is used, but the file has %d", kind, index, len(list)))
	}
	return &list[index]
}

// label names a part in a message, by its number if the author gave it no name.
func label(kind, name string, index int) string {
	if name == "" {
		return fmt.Sprintf("%s %d", kind, index)
	}
	return fmt.Sprintf("%s %.200q", kind, name)
}
