package sources

import (
	"strings"

	"github.com/bakeatlas/bakeatlas/internal/input/configfile"
	"github.com/bakeatlas/bakeatlas/internal/input/gamefs"
)

// Versions lists what each pack has of a res:// file, from the last pack to the game's own.
func (r *Roots) Versions(name string) []gamefs.Version {
	if !IsImported(name) {
		return nil
	}
	return r.res.Versions(strings.TrimPrefix(name, resScheme))
}

// IsExported says that what the patches are laid over is a pack, and no project.
func (r *Roots) IsExported() bool { return isFile(r.Packs[0]) }

// Pack numbers the pack that a source is read from, as gamefs.Version does. It is 0 for one that is in none.
func (f *Files) Pack(name string) int {
	versions := f.Roots.Versions(name + originalSuffix)
	if len(versions) == 0 {
		versions = f.Roots.Versions(name)
	}
	if len(versions) == 0 {
		return 0
	}
	return versions[0].Pack
}

// ShownFrom numbers the last pack that has a part of what Godot made of a source, and loads in its place.
// It reports false if there is no such file.
func (f *Files) ShownFrom(name string) (pack int, found bool) {
	path, isRes := strings.CutPrefix(strings.TrimSuffix(name, importSuffix), resScheme)
	if !isRes {
		return 0, false
	}
	for _, suffix := range []string{importSuffix, ".remap"} {
		text := f.scanFile(f.Roots.res, path+suffix, true).data
		// A file that is damaged names what it names up to there.
		_ = configfile.Walk(text, func(keys []string, value string) error {
			// A texture has a path for each kind of compression, such as "path.s3tc".
			if key, _, _ := strings.Cut(keys[1], "."); keys[0] == "remap" && key == "path" && len(f.Roots.Versions(value)) > 0 {
				pack, found = max(pack, f.Pack(value)), true
			}
			return nil
		})
	}
	return pack, found
}
