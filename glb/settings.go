package glb

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/bakeatlas/bakeatlas/internal/input/configfile"
	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

// settings are those choices of Godot's importer that shape the picture.
type settings struct {
	imported bool
	// hasFile says that the editor has been at the model, so that its textures have import settings too.
	hasFile                    bool
	embeddedImages             string
	rootScale                  float64
	nameSuffixes, typeSuffixes bool
	ensureTangents             bool
	// everyScene draws all nodes that have no parent, as the importer did before Godot 4.5.
	everyScene bool
	// remapUVs lets a material choose its UV set, as the importer can since Godot 4.7.
	remapUVs bool
	// nodes has, by their paths, those that the advanced import dialog changes.
	nodes map[string]*nodeSettings
}

type nodeSettings struct {
	skip, shadowsOnly, noShadow bool
	visibilityRange             [2]float64
	// found says that the model has the node.
	found bool
}

// readSettings returns the importer's defaults with the model's .import file applied. For a model that
// is loaded at run time it returns settings that do nothing.
func (l *loader) readSettings(opts Options) settings {
	atRunTime := settings{rootScale: 1}
	if !opts.Imported {
		return atRunTime
	}
	s := settings{imported: true, rootScale: 1, nameSuffixes: true, typeSuffixes: true, ensureTangents: true, nodes: map[string]*nodeSettings{}}
	name := l.name + ".import"
	text, found := l.readFile(name)
	if !found {
		return s
	}
	s.hasFile, s.embeddedImages = true, extractImages
	err := configfile.Walk(text, func(keys []string, value string) error {
		switch {
		case len(keys) == 2 && keys[0] == "remap" && keys[1] == "importer":
			s.imported = value != "keep" && value != "skip"
		case keys[0] != "params":
		case len(keys) == 2:
			return l.readSetting(&s, keys[1], value)
		case len(keys) == 5 && keys[1] == "_subresources":
			return l.readPartSetting(&s, keys[3], keys[4], value)
		}
		return nil
	})
	if err != nil {
		abort.With(formatError(fmt.Sprintf("%q is damaged: %v", name, err)))
	}
	if !s.imported {
		return atRunTime
	}
	return s
}

func (l *loader) readSetting(s *settings, key, value string) error {
	unfollowed := false
	switch key {
	case "nodes/root_scale":
		scale, err := strconv.ParseFloat(value, 64)
		if err != nil || math.IsNaN(scale) || math.IsInf(scale, 0) {
			return fmt.Errorf("%s is %.40q, not a finite number", key, value)
		}
		s.rootScale = scale
	case "nodes/use_name_suffixes":
		s.nameSuffixes = configfile.IsOn(value)
	case "nodes/use_node_type_suffixes":
		s.typeSuffixes = configfile.IsOn(value)
	case "meshes/ensure_tangents":
		s.ensureTangents = configfile.IsOn(value)
	case "gltf/naming_version":
		s.everyScene = value == "0" || value == "1"
	case "gltf/texture_map_mode":
		s.remapUVs = configfile.IsOn(value)
	case "import_script/path", "materials/extract":
		unfollowed = configfile.IsOn(value)
	case "gltf/embedded_image_handling":
		s.embeddedImages = value
	}
	if unfollowed {
		l.needEngine("the import setting %s=%.200q can change how Godot draws the model, and is not applied", key, value)
	}
	return nil
}

// readPartSetting reads what the advanced import dialog says of one node or material.
func (l *loader) readPartSetting(s *settings, part, key, value string) error {
	const withoutMesh, noShadow, shadowsOnly = "2", "0", "3"
	part = strings.TrimPrefix(part, "PATH:")
	if len(s.nodes) >= maxNodes {
		return tooLarge(maxNodes, "nodes")
	}
	node := func() *nodeSettings {
		if s.nodes[part] == nil {
			s.nodes[part] = new(nodeSettings)
		}
		return s.nodes[part]
	}
	unfollowed := false
	switch key {
	case "import/skip_import":
		if configfile.IsOn(value) && part != "AnimationPlayer" {
			node().skip = true
		}
	case "mesh_instance/cast_shadow":
		node().noShadow, node().shadowsOnly = value == noShadow, value == shadowsOnly
	case "mesh_instance/visibility_range_begin":
		node().visibilityRange[0] = rangeEnd(value)
	case "mesh_instance/visibility_range_end":
		node().visibilityRange[1] = rangeEnd(value)
	case "use_external/enabled", "rest_pose/load_pose", "retarget/bone_map":
		unfollowed = configfile.IsOn(value)
	case "physics/body_type", "generate/navmesh", "generate/occluder":
		unfollowed = value == withoutMesh
	}
	if unfollowed {
		l.needEngine("the import setting %s of %.200q can change how Godot draws the model, and is not applied", key, part)
	}
	return nil
}

// rangeEnd reads one end of a visibility range. What is no positive distance sets no limit.
func rangeEnd(value string) float64 {
	if metres, err := strconv.ParseFloat(value, 64); err == nil && metres > 0 {
		return min(metres, math.MaxFloat32)
	}
	return 0
}
