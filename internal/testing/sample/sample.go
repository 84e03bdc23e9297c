// Package sample makes the sample game in testdata: a few trees, rocks, a hut and an axe, built from
// formulas and fixed seeds. Models are in metres, with their origin at the foot.
package sample

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
)

const settingsLua = `-- The sample game's settings. What is left out has its default.
return {
  defs = { "defs" },
  light = { yaw = 30, pitch = 50, sun = 0.8, sky = 0.3 },
}
`

const treesLua = `-- No tree mentions its billboard: the model's size and scaleRange decide.
treeSpawn = { scaleRange = {1, 1.3}, surfaceAlign = 0.25 }

for i = 1, 3 do
  def.object["palm" .. i] = {
    name = "object_palm",
    model = "res://models/palm" .. i .. ".glb",
    spawn = treeSpawn,
    onDestroy = function(id) entity.dropLeaves(id) end,
  }
end

def.object.oak = { name = "object_oak", model = "res://models/oak.glb", spawn = treeSpawn }
def.object.pine = { name = "object_pine", model = "res://models/pine.glb", spawn = treeSpawn }
def.object.spruce = { name = "object_spruce", model = "res://models/spruce.glb", spawn = treeSpawn }
`

const rocksLua = `for i = 1, 3 do
  def.object["rock" .. i] = {
    name = "object_rock",
    model = "res://models/rock" .. i .. ".glb",
    spawn = { scaleRange = {0.7, 1.5}, surfaceAlign = 1 },
  }
end
`

const villageLua = `def.object.hut = { name = "object_hut", model = "res://models/hut.glb" }

def.item.axe = {
  name = "item_axe",
  model = "res://models/axe.glb",
  icon = { brightness = 1, rotation = {0, 20, -40} },
}
`

const autumnLua = `-- A path without res:// is in the mod's own folder.
def.object.oak.model = "models/oak.glb"
`

// Files returns the game, under "game/", and its mod, under "mods/", by slash-separated path.
func Files() (map[string][]byte, error) {
	files := map[string][]byte{
		"game/bakeatlas.lua":          []byte(settingsLua),
		"game/defs/trees.lua":         []byte(treesLua),
		"game/defs/rocks.lua":         []byte(rocksLua),
		"game/defs/village.lua":       []byte(villageLua),
		"mods/autumn/defs/autumn.lua": []byte(autumnLua),
	}
	for path, parts := range map[string][]*part{
		"game/models/palm1.glb":       palm(1, 7.2, 0.35),
		"game/models/palm2.glb":       palm(2, 5, -0.5),
		"game/models/palm3.glb":       palm(3, 6.2, 3),
		"game/models/oak.glb":         oak(4, rgb(0x4f8a2c), rgb(0xa5cb4e)),
		"game/models/pine.glb":        pine(5),
		"game/models/spruce.glb":      spruce(12),
		"game/models/alder/alder.glb": alder(13),
		"game/models/rock1.glb":       rock(6, vec{1.3, 1.1, 1.1}),
		"game/models/rock2.glb":       rock(7, vec{2.1, 1.4, 1.5}),
		"game/models/rock3.glb":       rock(8, vec{1.2, 2.5, 1.1}),
		"game/models/hut.glb":         hut(9),
		"game/models/axe.glb":         axe(10),
		"mods/autumn/models/oak.glb":  oak(4, rgb(0xc9481f), rgb(0xf7b733)),
	} {
		var err error
		if files[path], err = encodeGLB(parts); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	aspen, err := aspenFiles(11)
	maps.Copy(files, aspen)
	return files, err
}

// Write saves Files under dir.
func Write(dir string) error {
	files, err := Files()
	if err != nil {
		return err
	}
	for path, data := range files {
		path = filepath.Join(dir, filepath.FromSlash(path))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, data, 0o666); err != nil {
			return err
		}
	}
	return nil
}
