extends Node3D
## An island of the sample game's objects. They appear when the bake, which runs in the
## background, has ended: as models alone if it failed. Options come after "--", as name=value.

const Daylight := preload("daylight.gd")
const Felling := preload("felling.gd")
const Forest := preload("forest.gd")
const FreeCamera := preload("free_camera.gd")
const Island := preload("island.gd")
const Measurement := preload("measurement.gd")

const _MODE_KEYS: Dictionary[Key, BillboardChunk.Mode] = {
	KEY_1: BillboardChunk.Mode.MODELS,
	KEY_2: BillboardChunk.Mode.MIXED,
	KEY_3: BillboardChunk.Mode.BILLBOARDS,
}
const _HELP := (
	"1 models   2 mixed   3 billboards   T time of day   G gale   Z zoom   click fells a tree\n"
	+ "WASD QE Shift fly   right mouse look"
)
const _BREEZE := Vector3(0.05, 0, 0.02)
const _GALE := Vector3(0.18, 0, 0.07)
const _PLAIN_FOV := 75.0
const _ZOOMED_FOV := 15.0
## About how far back the frame time on screen looks.
const _SMOOTHING_MSEC := 300.0

var _options: Dictionary[String, String] = {
	"objects": "100000", "measure": "false", "against-low": "false", "screenshot": "", "settings": ""
}
var _forest: Forest
var _daylight := Daylight.new()
var _camera := FreeCamera.new()
var _label := Label.new()
var _baking := ""
var _frame_msec := 0.0
var _last_frame_usec := 0


func _ready() -> void:
	for argument in OS.get_cmdline_user_args():
		_options[argument.get_slice("=", 0)] = argument.substr(argument.find("=") + 1)
	var count := int(_options["objects"])
	if not DirAccess.dir_exists_absolute("res://models"):
		printerr('start the demo once with "go run ./godot/demo", which copies the sample game into this project')
		set_process(false)
		get_tree().quit(1)
		return
	var island := Island.new(count)
	_camera.transform = island.lookout()
	_forest = Forest.new(island, count)
	_forest.hide()
	_label.position = Vector2(14, 10)
	_label.add_theme_constant_override("outline_size", 5)
	_label.add_theme_color_override("font_outline_color", Color(0, 0, 0, 0.6))
	for node: Node in [island, _daylight, _camera, _forest, Felling.new(_forest, island), _label]:
		add_child(node)
	BillboardWorld.wind = _BREEZE
	_bake()


func _process(_delta: float) -> void:
	# The engine caps the delta of a slow frame.
	var now := Time.get_ticks_usec()
	var msec := (now - _last_frame_usec) / 1000.0
	_frame_msec = lerpf(msec, _frame_msec, exp(-msec / _SMOOTHING_MSEC))
	_last_frame_usec = now
	var cost := Measurement.describe_frame()
	if not _is_unattended():
		cost = "%.1f ms, %s" % [_frame_msec, cost]
	_label.text = (
		"%s objects, %s, %s: %s\n%s\n%s"
		% [_options["objects"], _forest.mode_name(), _daylight.hour_name(), cost, _HELP, _baking]
	)


func _unhandled_key_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if not key.pressed or key.echo:
		return
	if _MODE_KEYS.has(key.physical_keycode):
		_forest.mode = _MODE_KEYS[key.physical_keycode]
	elif key.physical_keycode == KEY_T:
		_daylight.advance()
	elif key.physical_keycode == KEY_G:
		BillboardWorld.wind = _GALE if BillboardWorld.wind == _BREEZE else _BREEZE
	elif key.physical_keycode == KEY_Z:
		_camera.fov = _ZOOMED_FOV if _camera.fov == _PLAIN_FOV else _PLAIN_FOV


func _is_unattended() -> bool:
	return "true" in [_options["measure"], _options["against-low"]] or not _options["screenshot"].is_empty()


func _bake() -> void:
	var baker := BillboardBaker.new()
	baker.settings = _options["settings"] if _options["settings"] else "res://demo/settings.lua"
	baker.progress.connect(
		func(done: int, total: int) -> void: _baking = "baking %d of %d" % [done, total]
	)
	baker.finished.connect(_on_baked)
	add_child(baker)
	if not baker.start():
		push_error("the baker is already running")


func _on_baked(result: BillboardBakeResult) -> void:
	_forest.atlas = BillboardAtlas.open(result.cache_path)
	_forest.show()
	_baking = result.error if result.error else _forest.atlas.error_message
	if _is_unattended() and _baking:
		printerr(_baking)
		get_tree().quit(1)
	elif _is_unattended():
		_report()


func _report() -> void:
	if _options["measure"] == "true":
		await Measurement.compare(_forest, get_viewport())
	if _options["against-low"] == "true":
		await Measurement.compare_with_low(_forest, get_viewport())
	var error := OK
	if _options["screenshot"]:
		await Measurement.settle(_forest, BillboardChunk.Mode.MIXED)
		error = get_viewport().get_texture().get_image().save_png(_options["screenshot"])
	get_tree().quit(0 if error == OK else 1)
