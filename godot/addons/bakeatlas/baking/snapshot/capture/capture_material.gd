extends RefCounted
## One material, made ready to be captured: its code, and a copy of it that draws that code's outputs.

const ShaderCode := preload("shader_code.gd")
const GltfMaterial := preload("../gltf_material.gd")

const Channel := ShaderCode.Channel

var name: String
var code: ShaderCode
## The copy, with the values of all uniforms.
var material: ShaderMaterial = ShaderMaterial.new()

## Keeps the textures alive, of which the copy has only the RIDs.
var _original: Material


## Receives the shader of a standard material. The engine gives it to scripts only through this group,
## which is meant for the editor's dialog "Inspect Native Shader Code".
class Listener:
	extends Node
	signal received(shader: RID)

	func _init() -> void:
		add_to_group(&"_native_shader_source_visualizer")

	func _inspect_shader(shader: RID) -> void:
		received.emit(shader)


## For a standard material this waits for one frame.
func prepare(original: Material, tree: SceneTree) -> void:
	name = original.resource_name
	var shader: RID
	if original is ShaderMaterial:
		shader = (original as ShaderMaterial).shader.get_rid()
	else:
		original = _without_screen_effects(original as BaseMaterial3D)
		var listener: Listener = Listener.new()
		tree.root.add_child(listener)
		original.get_rid()
		original.inspect_native_shader_code()
		shader = await listener.received
		listener.queue_free()
	_original = original
	code = ShaderCode.new(RenderingServer.shader_get_code(shader))
	material.shader = Shader.new()
	material.shader.code = code.for_capture()
	for uniform: Dictionary in RenderingServer.get_shader_parameter_list(shader):
		var key: String = uniform["name"]
		var value: Variant = RenderingServer.material_get_param(original.get_rid(), key)
		if value == null and RenderingServer.shader_get_default_texture_parameter(shader, key).is_valid():
			value = RenderingServer.shader_get_default_texture_parameter(shader, key)
		RenderingServer.material_set_param(material.get_rid(), key, value)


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
