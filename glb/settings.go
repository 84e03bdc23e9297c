package glb

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"strconv"
	"strings"
)

// settings are those choices of Godot's importer that shape the picture.
type settings struct {
	imported                   bool
	rootScale                  float64
	nameSuffixes, typeSuffixes bool
	ensureTangents             bool
	// everyScene draws all nodes that have no parent, as the importer did before Godot 4.5.
	everyScene bool
	// skipped has the paths of the nodes to leave out, each with whether it has been found.
	skipped map[string]bool
}

// readSettings returns the importer's defaults with the model's .import file applied. For a model that
// is loaded at run time it returns settings that do nothing.
func (l *loader) readSettings(opts Options) (settings, error) {
	atRunTime := settings{rootScale: 1}
	if !opts.Imported {
		return atRunTime, nil
	}
	s := settings{imported: true, rootScale: 1, nameSuffixes: true, typeSuffixes: true, ensureTangents: true, skipped: map[string]bool{}}
	name := l.name + ".import"
	text, err := l.readFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	if err == nil {
		text, err = plainText(text)
	}
	if err != nil {
		return s, err
	}
	err = walkConfig(string(text), func(keys []string, value string) error {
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
		return s, FormatError(fmt.Sprintf("%q is damaged: %v", name, err))
	}
	if !s.imported {
		return atRunTime, nil
	}
	return s, nil
}

func isOn(value string) bool {
	return value != "false" && value != "0" && value != "" && value != "null"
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
		s.nameSuffixes = isOn(value)
	case "nodes/use_node_type_suffixes":
		s.typeSuffixes = isOn(value)
	case "meshes/ensure_tangents":
		s.ensureTangents = isOn(value)
	case "gltf/naming_version":
		s.everyScene = value == "0" || value == "1"
	case "import_script/path", "materials/extract":
		unfollowed = isOn(value)
	case "gltf/embedded_image_handling":
		unfollowed = value == "0" // Discards all textures.
	}
	if unfollowed {
		l.warn("the import setting %s=%.200q can change how Godot draws the model, and is not applied", key, value)
	}
	return nil
}

// readPartSetting reads what the advanced import dialog says of one node or material.
func (l *loader) readPartSetting(s *settings, part, key, value string) error {
	const withoutMesh, shadowsOnly = "2", "3"
	part = strings.TrimPrefix(part, "PATH:")
	unfollowed := false
	switch key {
	case "import/skip_import":
		if len(s.skipped) >= maxNodes {
			return tooLarge(maxNodes, "nodes")
		}
		if isOn(value) && part != "AnimationPlayer" {
			s.skipped[part] = false
		}
	case "use_external/enabled", "rest_pose/load_pose", "retarget/bone_map":
		unfollowed = isOn(value)
	case "physics/body_type", "generate/navmesh", "generate/occluder":
		unfollowed = value == withoutMesh
	case "mesh_instance/cast_shadow":
		unfollowed = value == shadowsOnly
	}
	if unfollowed {
		l.warn("the import setting %s of %.200q can change how Godot draws the model, and is not applied", key, part)
	}
	return nil
}
