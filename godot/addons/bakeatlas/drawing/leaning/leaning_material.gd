## A copy of a game's material that leans in the wind, and follows the values that the game gives the original.
@tool
extends ShaderMaterial

const LeaningCode := preload("leaning_code.gd")
const MaterialShader := preload("../material_shader.gd")
const Materials := preload("../materials.gd")

## What the engine draws a surface with that has no material.
const _NO_MATERIAL := "shader_type spatial;\nvoid fragment() { ALBEDO = vec3(0.6); ROUGHNESS = 0.8; METALLIC = 0.2; }"
## These are the addon's to set, also in a shader that includes wind.gdshaderinc.
const _WIND_UNIFORMS: Array[String] = ["billboard_wind", "billboard_wind_period", "billboard_lean"]

## Null for a surface without a material.
var original: Material

var _shared: Materials
## Empty for a shader that leans by itself, and while a standard material's has not arrived.
var _code: String
## The original's uniforms, or a standard material's properties.
var _names: Array[StringName] = []
## What they were last. This keeps a standard material's textures alive, of which the copy has only the RIDs.
var _values := []
var _values_hash := 0


## The copy of a standard material has no shader until a deferred call.
func _init(from: Material, lean: Vector4, leans_itself: bool, shared: Materials) -> void:
	original = from
	_shared = shared
	set_shader_parameter(&"billboard_lean", lean)
	shared.wind_uniforms.add_material(self)
	shared.sways_changed.connect(_update_shader)
	if original == null:
		_code = _NO_MATERIAL
	elif original is ShaderMaterial:
		_watch_uniforms((original as ShaderMaterial).shader, leans_itself)
	else:
		for property in original.get_property_list():
			if property.usage & PROPERTY_USAGE_STORAGE:
				_names.append(property.name)
	_update_shader()
	if original != null:
		follow()


## Takes the original's values, if any has changed. No material has a signal for that.
func follow() -> void:
	var custom := original as ShaderMaterial
	var values := _names.map(custom.get_shader_parameter if custom != null else original.get)
	# An array that the game changed in place would still be equal to the last one.
	if values.hash() == _values_hash:
		return
	_values_hash = values.hash()
	render_priority = original.render_priority
	if custom == null:
		MaterialShader.new().ask(original as BaseMaterial3D, Engine.get_main_loop() as SceneTree).connect(_receive.bind(values))
		return
	for i in _names.size():
		if i >= _values.size() or typeof(values[i]) >= TYPE_ARRAY or not is_same(values[i], _values[i]):
			set_shader_parameter(_names[i], values[i] if values[i] != null else _get_default_texture(_names[i]))
	_values = values


func _watch_uniforms(own: Shader, leans_itself: bool) -> void:
	if leans_itself:
		shader = own
	else:
		_code = RenderingServer.shader_get_code(own.get_rid())
	for uniform: Dictionary in own.get_shader_uniform_list():
		if uniform.name not in _WIND_UNIFORMS:
			_names.append(uniform.name)
	# A game may animate them, so they cannot wait for their turn.
	RenderingServer.frame_pre_draw.connect(follow)


func _get_default_texture(uniform: StringName) -> Texture:
	var own := (original as ShaderMaterial).shader
	return own.get_default_texture_parameter(uniform) if own != null else null


func _receive(standard: RID, values: Array) -> void:
	_values = values
	_code = RenderingServer.shader_get_code(standard)
	_update_shader()
	var uniforms := MaterialShader.read_uniforms(original, standard)
	for uniform in uniforms:
		set_shader_parameter(uniform, uniforms[uniform])


func _update_shader() -> void:
	var time := _shared.get_wind_time()
	if _code.is_empty() or time.is_empty() and shader != null:
		return
	var leaning := _shared.get_shader(LeaningCode.new(_code).with_lean(time if time else "0.0"))
	if leaning != shader:
		shader = leaning
