// Package store is everything between sprites and the cache file. It opens no files and starts no
// goroutines. A run goes:
//
//	old, err := store.Open(file, size)
//	b := store.NewBuilder(options)
//	b.Keep(key, old) or b.Add(key, sprite, icon)  // once or more for each sprite, on any goroutines
//	layout := b.Layout()
//	// The manifest takes layout.Pages, and each entry layout.Sprite(key).
//	if !layout.Same(old, manifest, state) { err = layout.Write(ctx, w, manifest, state) }
//
// A key is any string that identifies a sprite's pixels, so it must cover Options.Encoding and
// whether the sprite is an icon.
package store

import (
	"context"
	"errors"
	"io"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/raster"
)

// Revision changes whenever the same sprite would be stored with other pixels. It belongs in a key.
const Revision = 1

// ErrTooLarge is wrapped by the error for a sprite whose frames do not fit one page. Content and
// settings decide it, and it fails that sprite alone. Any other error of a Builder fails the run.
var ErrTooLarge = errors.New("too large for a page")

// Source is what is whole in an old or base cache. A nil *Source is an empty one.
type Source struct{}

// Open verifies a cache, and r must stay readable until the last Write has returned. The error wraps
// cache.ErrNotCache for some other kind of file, or cache.ErrNewer, or is r's own. Damage, an empty
// file included, is no error: see Damage.
func Open(r io.ReaderAt, size int64) (*Source, error) { return nil, cache.ErrNotCache }

// Damage says what is wrong with the file, such as "page0.color.png is damaged", or is "".
func (s *Source) Damage() string { return "" }

// State returns the bytes that Write was given, or nil if they are lost.
func (s *Source) State() []byte { return nil }

// Manifest parses the manifest at each call, which is slow, and returns nil if it is lost.
func (s *Source) Manifest() *cache.Manifest { return nil }

// Has reports whether the sprite is stored and whole.
func (s *Source) Has(key string) bool { return false }

// Spool is scratch space, such as a temporary file, that several goroutines use at once.
type Spool interface {
	io.ReaderAt
	io.WriterAt
}

// Options shape the pages.
type Options struct {
	// PageSize is the longest side of a page, in pixels.
	PageSize int
	// Encoding is "png", "bc3" or "bc7", for added sprites. Kept ones keep theirs.
	Encoding string
	// Parallel, if set, calls task(0) to task(n-1) and returns when all have ended. Only Write uses it.
	Parallel func(n int, task func(i int))
	// Spool, if set, is called at most once, when the pixels outgrow their share of memory.
	Spool func() (Spool, error)
}

// Builder gathers the sprites of a new cache. Add and Keep may be called from several goroutines,
// and a key that is already there is ignored.
type Builder struct{}

// NewBuilder returns a Builder with no sprites.
func NewBuilder(options Options) *Builder { return &Builder{} }

// Add makes the sprite's mip levels on the calling goroutine and keeps no reference to it.
func (b *Builder) Add(key string, sprite *raster.Sprite, icon bool) error { return nil }

// Keep takes over a sprite that from Has, without reading its pixels.
func (b *Builder) Keep(key string, from *Source) error { return nil }

// Layout places the sprites. It reads and writes nothing, so a check can afford it.
func (b *Builder) Layout() *Layout { return &Layout{} }

// Layout says where each sprite is.
type Layout struct {
	// Pages is never nil.
	Pages []cache.Page
}

// Sprite is the part of a cache.Entry that a sprite decides.
type Sprite struct {
	Frames    []cache.Frame
	Outline   [][2]float64
	Variation float64
}

// Sprite returns the sprite that was added or kept under key, or the zero Sprite.
func (l *Layout) Sprite(key string) Sprite { return Sprite{} }

// Same reports whether old is undamaged and already holds all that Write would write.
func (l *Layout) Same(old *Source, manifest *cache.Manifest, state []byte) bool { return false }

// Write writes the whole cache, with the caller's own state in an entry beside the manifest.
func (l *Layout) Write(ctx context.Context, w io.Writer, manifest *cache.Manifest, state []byte) error {
	return nil
}

// Shape is what is known of a sprite before it is drawn.
type Shape struct {
	// Width and Height are those of a typical frame, in pixels.
	Width, Height int
	Frames        int
	Relit         bool
	// Emission counts only for a relit sprite.
	Emission bool
}

// VideoMemory estimates the bytes that a sprite adds to the pages on a GPU, with its gutters, its mip
// levels and its share of the space that packing wastes.
func (o Options) VideoMemory(shape Shape) int64 { return 0 }

// MaxSize is the largest size at which that many frames surely fit one page, or 0 if there is none.
func (o Options) MaxSize(frames int) int { return 0 }

// PageMemory is the bytes that pages take on a GPU, with their whole mip chains.
func PageMemory(pages ...cache.Page) int64 { return 0 }
