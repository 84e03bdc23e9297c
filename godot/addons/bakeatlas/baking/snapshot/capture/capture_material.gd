extends RefCounted
## One material, made ready to be captured: its code, and a copy of it that draws that code's outputs.

const ShaderCode := preload("shader_code.gd")
const GltfMaterial := preload("../gltf_material.gd")
const MaterialShader := preload("../../../drawing/material_shader.gd")

const Channel := ShaderCode.Channel

var name: String
var code: ShaderCode
## The copy, with the values of all uniforms.
var material: ShaderMaterial = ShaderMaterial.new()

## Keeps the textures alive, of which the copy has only the RIDs.
var _original: Material


## For a standard material this waits for one frame.
func prepare(original: Material, tree: SceneTree) -> void:
	name = original.resource_name
	var shader: RID
	if original is ShaderMaterial:
		shader = (original as ShaderMaterial).shader.get_rid()
	else:
		original = _without_screen_effects(original as BaseMaterial3D)
		shader = await MaterialShader.new().ask(original as BaseMaterial3D, tree)
	_original = original
	code = ShaderCode.new(RenderingServer.shader_get_code(shader))
	material.shader = Shader.new()
	material.shader.code = code.for_capture()
	var values: Dictionary[String, Variant] = MaterialShader.read_uniforms(original, shader)
	for key: String in values:
		RenderingServer.material_set_param(material.get_rid(), key, values[key])


func alpha() -> GltfMaterial.Alpha:
	if ShaderCode.has(code.fragment, "ALPHA_SCISSOR_THRESHOLD"):
		return GltfMaterial.Alpha.MASK
	if ShaderCode.has(code.fragment, "ALPHA_HASH_SCALE"):
		return GltfMaterial.Alpha.HASH
	if ShaderCode.has(code.fragment, "ALPHA"):
		return GltfMaterial.Alpha.BLEND if "depth_prepass_alpha" in code.modes else GltfMaterial.Alpha.BLEND_WITHOUT_PREPASS
	return GltfMaterial.Alpha.MASK if ShaderCode.has(code.whole, "discard") else GltfMaterial.Alpha.OPAQUE


func is_unlit() -> bool:
	return "unshaded" in code.modes


## The channels that may have to become textures.
func maps() -> Array[Channel]:
	const OUTPUTS: Dictionary[Channel, String] = {
		Channel.ORM: "AO|ROUGHNESS|METALLIC", Channel.EMISSION: "EMISSION", Channel.NORMAL_MAP: "NORMAL_MAP",
		Channel.BACKLIGHT: "BACKLIGHT",
	}
	var channels: Array[Channel] = [Channel.COLOR]
	if alpha() != GltfMaterial.Alpha.OPAQUE:
		channels.append(Channel.ALPHA)
	for channel: Channel in OUTPUTS:
		if not is_unlit() and ShaderCode.has(code.fragment, OUTPUTS[channel]):
			channels.append(channel)
	return channels


## Takes away what depends on the camera's distance or on what is behind the surface.
static func _without_screen_effects(original: BaseMaterial3D) -> BaseMaterial3D:
	var copy: BaseMaterial3D = original.duplicate()
	copy.heightmap_enabled = false
	copy.refraction_enabled = false
	copy.proximity_fade_enabled = false
	copy.distance_fade_mode = BaseMaterial3D.DISTANCE_FADE_DISABLED
	copy.fixed_size = false
	return copy
