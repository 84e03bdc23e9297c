extends Node3D
## An island of the sample game's objects. They appear when the bake, which runs in the
## background, has ended: as models alone if it failed. Options come after "--", as name=value.

const Daylight := preload("daylight.gd")
const Forest := preload("forest.gd")
const FreeCamera := preload("free_camera.gd")
const Island := preload("island.gd")
const Measurement := preload("measurement.gd")

const _GAME := "../testdata/game"
const _MODE_KEYS: Dictionary[Key, BillboardChunk.Mode] = {
	KEY_1: BillboardChunk.Mode.MODELS,
	KEY_2: BillboardChunk.Mode.MIXED,
	KEY_3: BillboardChunk.Mode.BILLBOARDS,
}
const _HELP := "1 models   2 mixed   3 billboards   T time of day   WASD QE Shift fly   right mouse look"
## About how far back the frame time on screen looks.
const _SMOOTHING_MSEC := 300.0

var _options: Dictionary[String, String] = {
	"objects": "100000", "measure": "false", "screenshot": "", "settings": ""
}
var _forest: Forest
var _daylight := Daylight.new()
var _label := Label.new()
var _baking := ""
var _frame_msec := 0.0
var _last_frame_usec := 0


func _ready() -> void:
	for argument in OS.get_cmdline_user_args():
		_options[argument.get_slice("=", 0)] = argument.substr(argument.find("=") + 1)
	var count := int(_options["objects"])
	var game := ProjectSettings.globalize_path("res://").path_join(_GAME).simplify_path()
	var island := Island.new(count)
	var camera := FreeCamera.new()
	camera.transform = island.lookout()
	_forest = Forest.new(island, count, game.path_join("models"), get_world_3d().scenario)
	_label.position = Vector2(14, 10)
	_label.add_theme_constant_override("outline_size", 5)
	_label.add_theme_color_override("font_outline_color", Color(0, 0, 0, 0.6))
	for node: Node in [island, _daylight, camera, _label]:
		add_child(node)
	_bake(game)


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
		_forest.draw(_MODE_KEYS[key.physical_keycode])
	elif key.physical_keycode == KEY_T:
		_daylight.advance()
		_tint()


func _is_unattended() -> bool:
	return _options["measure"] == "true" or not _options["screenshot"].is_empty()


func _bake(game: String) -> void:
	var baker := BillboardBaker.new()
	baker.game_folder = game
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
	_baking = result.error if result.error else _forest.atlas.error_message
	_tint()
	if not _is_unattended():
		_forest.draw(_forest.mode)
	elif _baking:
		printerr(_baking)
		get_tree().quit(1)
	else:
		_report()


func _tint() -> void:
	if _forest.atlas != null:
		_forest.atlas.tint = _daylight.tint()


func _report() -> void:
	if _options["measure"] == "true":
		await Measurement.compare(_forest, get_viewport())
	var error := OK
	if _options["screenshot"]:
		_forest.draw(BillboardChunk.Mode.MIXED)
		await Measurement.settle()
		error = get_viewport().get_texture().get_image().save_png(_options["screenshot"])
	get_tree().quit(0 if error == OK else 1)
