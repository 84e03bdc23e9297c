package bake

import "github.com/bakeatlas/bakeatlas/cache"

// CacheName is the cache's file name in the game's folder, where Options.Cache names no other.
const CacheName = "billboards.cache"

// The values of Options.Renderer.
const (
	// Native is the default rasterizer, whose bytes are the same on every machine.
	Native = "native"
	// Fauxgl is the plain, slow reference that tests compare Native with.
	Fauxgl = "fauxgl"
)

// Options say what to bake. Only Game is required.
type Options struct {
	// Game is the game's folder.
	Game string
	// Mods are the mods' folders, in load order.
	Mods []string
	// Cache is the only file that is written, with a lock and a temporary file beside it.
	Cache string
	// Settings is a Lua file whose settings override the game's.
	Settings string
	// Definitions is a JSON file of definitions that the game has read itself. No definition file of the
	// game or of a mod is then run.
	Definitions string
	// Res is the folder, .pck or .zip that holds res://, if Game does not. The game's Lua is read from
	// there if Game has none.
	Res string
	// Patches are the patch and DLC packs that the game loads over res://, in load order. A folder or a
	// .zip can stand for one.
	Patches []string
	// Base is the cache that the game shipped with, or the folder that holds it as CacheName. Its
	// sprites are reused, and it is never written. A path with res:// is read from the packs. The
	// CacheName in each pack is a base too, and a patch's outranks this one.
	Base string
	// Renderer is Native, which is also what the empty string means, or Fauxgl.
	Renderer string
	// Force ignores the old cache, and replaces a file in its place that is no cache.
	Force bool
	// Strict makes any warning or failure end the run with ErrStrict, and nothing written.
	Strict bool
	// Jobs is the most cores to use. Zero means all of them.
	Jobs int

	// Progress, if set, is told how many of the models that need work are done. It is not called in a
	// run with nothing to do. Calls to Progress and Message never overlap.
	Progress func(done, total int)
	// Message, if set, gets each of Result.Messages once, before Run or Check returns, and also when
	// they return an error. Notes about the run itself (level "info") come as they happen.
	Message func(cache.Message)

	// fault lets tests watch or fail the operations of safefile.Options.Fault, the reading of a file
	// ("source <name>") and the drawing of a sprite ("draw <name>").
	fault func(operation string) error
}

// Result says what Run did, or what Check found. Its lists name definitions, are sorted, and are
// never nil.
type Result struct {
	// Cache is the cache's path.
	Cache string
	// Changed says that Run wrote the cache, or that Check found that a bake would.
	Changed bool
	// Stale gives the reason for each definition whose entry is, or was, out of date. A reason that
	// concerns the whole file, such as damage, is under the key "cache". It is empty exactly when
	// Changed is false, and never nil.
	Stale map[string]string

	// Baked got new pixels for their billboard or icon, Kept have those that the old cache or the base
	// gave them, and Removed no longer want either. Check leaves these and Updated empty.
	Baked, Kept, Removed []string
	// Updated are those that a running game has to load again: their entry is new, different or gone,
	// against the old cache, or against Options.Base if there was none. Against one that is damaged or
	// another version's, every entry is.
	Updated []string
	// Failed do not have what they ask for, because of an error. They have no sprite, except that a model
	// which is not shipped keeps those that the game came with.
	Failed []string
	// Snapshots names no definitions, but the res:// models whose snapshot is missing or out of date.
	// The Godot addon takes those.
	Snapshots []string
	// WouldGain counts the models whose billboard has one view and an expected error of 0.5 or more, which quality
	// "medium" would much improve. Worst is the definition with the greatest of those errors, and WorstError is that
	// error. All are zero if nothing was baked.
	WouldGain  int
	Worst      string
	WorstError float64
	// Incomplete says that a definition or a mod failed.
	Incomplete bool
	// Messages are today's notes, warnings and failures, including those that were remembered.
	Messages []cache.Message
}
