extends RefCounted
## Lists the features of a material that a snapshot cannot represent.

const ShaderCode := preload("capture/shader_code.gd")

const _OTHER_BLENDS: Array[String] = ["blend_add", "blend_sub", "blend_mul"]
const _OTHER_LIGHT: Array[String] = [
	"diffuse_toon", "diffuse_lambert_wrap", "specular_toon", "specular_disabled", "ambient_light_disabled"
]
## Smaller values do not show on a billboard. The capturing shader has the same limit.
const _THRESHOLD: float = 0.1


## Whether a material only brightens or darkens what is behind it, as a glow does.
static func changes_background(material: Material) -> bool:
	if material is BaseMaterial3D:
		var mode: BaseMaterial3D.BlendMode = (material as BaseMaterial3D).blend_mode
		return mode not in [BaseMaterial3D.BLEND_MODE_MIX, BaseMaterial3D.BLEND_MODE_PREMULT_ALPHA]
	var code: String = RenderingServer.shader_get_code((material as ShaderMaterial).shader.get_rid())
	return Array(ShaderCode.new(code).modes).any(func(mode: String) -> bool: return mode in _OTHER_BLENDS)


static func of_standard(material: BaseMaterial3D) -> Array[String]:
	var is_lit: bool = material.shading_mode != BaseMaterial3D.SHADING_MODE_UNSHADED
	var of_light: Dictionary[String, bool] = {
		"rim light": material.rim_enabled and material.rim > _THRESHOLD,
		"clear coat": material.clearcoat_enabled and material.clearcoat > _THRESHOLD,
		"specular mode": material.specular_mode != BaseMaterial3D.SPECULAR_SCHLICK_GGX,
		"diffuse mode": material.diffuse_mode > BaseMaterial3D.DIFFUSE_LAMBERT,
		"subsurface scattering": material.subsurf_scatter_enabled,
		"refraction": material.refraction_enabled,
	}
	return _used(of_light if is_lit else {}, material)


static func of_shader(material: ShaderMaterial, code: ShaderCode) -> Array[String]:
	var uses: Dictionary[String, bool] = {
		"light() function": not code.light.strip_edges().is_empty() and "unshaded" not in code.modes,
		"dependence on VIEW": ShaderCode.has(code.fragment, "VIEW"),
		"reading of the screen": ShaderCode.has(code.whole, "hint_(screen|depth|normal_roughness)_texture"),
		"POSITION": ShaderCode.has(code.vertex, "POSITION"),
		"subsurface scattering": ShaderCode.has(code.fragment, "SSS_STRENGTH"),
	}
	for mode: String in code.modes:
		uses[mode] = mode in _OTHER_LIGHT and "unshaded" not in code.modes
	return _used(uses, material)


## Whether a visual shader has a node whose code comes from a script.
static func needs_script(shader: Shader) -> bool:
	var visual := shader as VisualShader
	if visual == null:
		return false
	for stage: VisualShader.Type in [VisualShader.TYPE_VERTEX, VisualShader.TYPE_FRAGMENT]:
		for id: int in visual.get_node_list(stage):
			if visual.get_node(stage, id) is VisualShaderNodeCustom:
				return true
	return false


## The names whose values are true, and "ViewportTexture" if the material has one.
static func _used(features: Dictionary, material: Material) -> Array[String]:
	for property: Dictionary in material.get_property_list():
		if property["type"] == TYPE_OBJECT and material.get(str(property["name"])) is ViewportTexture:
			features["ViewportTexture"] = true
	var names: Array[String] = []
	names.assign(features.keys().filter(func(name: String) -> bool: return features[name]))
	return names
