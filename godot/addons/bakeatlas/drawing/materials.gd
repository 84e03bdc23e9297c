## What the materials of all pages share: compiled shaders, the game's shader code and uniforms, and the wind.
@tool
extends RefCounted

## Pages have to rebuild their shader code and sway textures. It is emitted under [member lock].
signal changed
## The wind has started or stopped, or a sway was set. It is emitted on the main thread, without the lock, and once for all
## the changes before it.
signal sways_changed

const LobeAlbedo := preload("lobe_albedo.gd")
const Uniforms := preload("uniforms.gd")

## Guards this object, and every page's materials. Never call anything under it that waits for the RenderingServer: a
## worker thread would wait for the main thread, which may be waiting for the lock.
var lock := Mutex.new()
var game_uniforms := Uniforms.new(lock)
## Only the wind's. A copy of a game's material gets no others, which could have the names of its own.
var wind_uniforms := Uniforms.new(lock)
## Those of scene_facts.gd. They are apart because the game's own materials must not get them.
var scene_uniforms := Uniforms.new(lock)
var include: ShaderInclude
var is_in_use := false

var _code := ""
var _wind_time := ""
## Amounts by pattern, in the order in which they were set.
var _sways: Dictionary[String, float] = {}
var _are_sways_due := false
## Guards the two members below it. They are slow to make, and every frame takes [member lock].
var _making_lock := Mutex.new()
## By source text. They are kept until the game quits, because compiling is slow.
var _shaders: Dictionary[String, Shader] = {}
var _lobe_albedo: Image


func set_include(value: ShaderInclude) -> void:
	lock.lock()
	include = value
	_code = ""
	if include != null:
		# A file is included by its path, so that its own relative includes work.
		var is_file := include.resource_path.get_extension() == "gdshaderinc"
		_code = '#include "%s"\n' % include.resource_path if is_file else include.code + "\n"
	changed.emit()
	lock.unlock()


func set_sway(pattern: String, amount: float) -> void:
	lock.lock()
	_sways.erase(pattern)
	_sways[pattern] = amount
	_change_sways()
	lock.unlock()


func set_game_uniform(name: StringName, value: Variant) -> void:
	lock.lock()
	game_uniforms.set_value(name, value)
	if name in [&"billboard_wind", &"billboard_wind_period"]:
		wind_uniforms.set_value(name, value)
	var wind: Vector3 = game_uniforms.get_value(&"billboard_wind", Vector3.ZERO)
	var period: float = game_uniforms.get_value(&"billboard_wind_period", INF)
	var time := "" if wind == Vector3.ZERO else "TIME" if period > 0 else "0.0"
	if time != _wind_time:
		_wind_time = time
		_change_sways()
	lock.unlock()


## Keeps a page's material up to date for as long as it lives. Call it under [member lock].
func add_material(material: ShaderMaterial) -> void:
	is_in_use = true
	game_uniforms.add_material(material)
	scene_uniforms.add_material(material)


## The code that goes before a page's own. The engine redraws omni and spot shadows in every frame if a caster's shader
## mentions TIME, so TIME is only there while something sways.
func get_preamble(sways: PackedFloat32Array) -> String:
	lock.lock()
	var moves := not _wind_time.is_empty() and sways.count(0) < sways.size()
	var preamble := "#define WIND_TIME %s\n%s" % [_wind_time, _code] if moves else _code
	lock.unlock()
	return preamble


## The shader expression for the wind's time, or empty if there is no wind.
func get_wind_time() -> String:
	lock.lock()
	var time := _wind_time
	lock.unlock()
	return time


## The wind's multiplier for a definition whose entry has [param own]. It is 0 while there is no wind.
func get_sway(id: String, own: float) -> float:
	var amount := 0.0
	lock.lock()
	if not _wind_time.is_empty():
		amount = own
		for pattern in _sways:
			if id.match(pattern):
				amount = _sways[pattern]
	lock.unlock()
	return amount


## Only the image is kept, because this object outlives the RenderingServer's textures.
func make_lobe_albedo() -> ImageTexture:
	_making_lock.lock()
	if _lobe_albedo == null:
		_lobe_albedo = LobeAlbedo.tabulate()
	_making_lock.unlock()
	return ImageTexture.create_from_image(_lobe_albedo)


func get_shader(code: String) -> Shader:
	_making_lock.lock()
	var shader: Shader = _shaders.get(code)
	_making_lock.unlock()
	if shader == null:
		shader = Shader.new()
		# This waits for the main thread if the game's code includes a file that is not loaded, so no lock is held.
		shader.code = code
		_making_lock.lock()
		shader = _shaders.get_or_add(code, shader)
		_making_lock.unlock()
		_release_shaders_at_exit.call_deferred()
	return shader


## All that have been made.
func get_shaders() -> Array[Shader]:
	_making_lock.lock()
	var shaders := _shaders.values()
	_making_lock.unlock()
	return shaders


func _change_sways() -> void:
	changed.emit()
	if not _are_sways_due:
		_are_sways_due = true
		_emit_sways_changed.call_deferred()


func _emit_sways_changed() -> void:
	lock.lock()
	_are_sways_due = false
	lock.unlock()
	sways_changed.emit()


## Godot 4.6 can hang at exit while pipelines wait to be compiled. Freeing a shader waits for its own, but this object
## is freed too late for that.
func _release_shaders_at_exit() -> void:
	var tree := Engine.get_main_loop() as SceneTree
	if tree != null and tree.root != null and not tree.root.tree_exiting.is_connected(_release_shaders):
		tree.root.tree_exiting.connect(_release_shaders)


func _release_shaders() -> void:
	_making_lock.lock()
	_shaders.clear()
	_making_lock.unlock()
