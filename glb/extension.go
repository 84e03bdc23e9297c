package glb

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/qmuntal/gltf"

	"github.com/bakeatlas/bakeatlas/internal/run/abort"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

// checkRequired refuses an extension that we cannot honour, and says how to do without it.
func (l *loader) checkRequired(name string) {
	advice := "export the model without it"
	switch name {
	case "KHR_texture_transform", "KHR_materials_unlit", "KHR_materials_emissive_strength",
		"KHR_materials_pbrSpecularGlossiness", "KHR_node_visibility", "EXT_texture_webp":
		return
	case "KHR_lights_punctual", "KHR_animation_pointer", "GODOT_single_root",
		"OMI_collider", "OMI_physics_body", "OMI_physics_shape":
		return // Godot loads these, and they do not change a still model under our light.
	case "KHR_materials_transmission", "KHR_materials_volume", "KHR_materials_ior", "KHR_materials_clearcoat",
		"KHR_materials_sheen", "KHR_materials_specular", "KHR_materials_iridescence", "KHR_materials_anisotropy",
		"KHR_materials_dispersion", "KHR_materials_diffuse_transmission", "KHR_materials_variants":
		// These only refine a material that is whole without them.
		l.warn("the model requires the extension %q, so Godot refuses it: %s. It is drawn with plain materials", name, advice)
		return
	case "KHR_draco_mesh_compression":
		advice = `export it again without Draco (in Blender, untick "Compression")`
	case "EXT_meshopt_compression", "KHR_meshopt_compression":
		advice = "export it again without meshopt compression (for gltfpack, use -noq and no -c)"
	case "KHR_mesh_quantization":
		advice = "export it again without quantization (for gltfpack, use -noq)"
	case "KHR_texture_basisu", "EXT_texture_avif", "MSFT_texture_dds":
		advice = "export it again with PNG, JPEG or WebP textures"
	case "EXT_mesh_gpu_instancing":
		advice = `export it again with real nodes (in Blender, untick "GPU Instances")`
	}
	err := unsupportedError(fmt.Sprintf("the model requires the extension %.100q, which is not supported: %s", name, advice))
	if name == "KHR_texture_basisu" {
		abort.With(diag.Reworded(err.Error(), errors.Join(err, ErrNeedsEngine)))
	}
	abort.With(err)
}

// extension decodes the named extension into value, and reports whether it was there.
func (l *loader) extension(all gltf.Extensions, name string, value any) bool {
	entry, ok := all[name]
	if !ok {
		return false
	}
	// The entry is raw JSON, unless the program has registered a type for it with the library.
	text := abort.Must(json.Marshal(entry))
	l.spend(len(text), jsonCost)
	if err := decodeJSON(text, value); err != nil {
		abort.With(formatError(fmt.Sprintf("%v, in %s", err, name)))
	}
	return true
}

// extra returns what an object's extras hold under a key, or nil.
func extra(extras any, key string) any {
	object, _ := extras.(map[string]any)
	return object[key]
}
