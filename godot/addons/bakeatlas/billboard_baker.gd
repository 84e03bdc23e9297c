@tool
class_name BillboardBaker
extends Node
## Runs bakeatlas in the background, so that missing or stale billboards (impostors) are baked while the game runs.
##
## [codeblock]
## var baker: BillboardBaker = BillboardBaker.new()
## add_child(baker)
## baker.finished.connect(_on_baked)
## baker.start(["user://mods/autumn"])
## [/codeblock]
## The defaults suit both a project and an exported game. Leaving the tree ends the bake.

## Says how many of the models that need work are done.
signal progress(done: int, total: int)
## Sent once for each [method start] that returned true, and never from inside that call.
signal finished(result: BillboardBakeResult)

const Locations := preload("baking/locations.gd")
const Process := preload("baking/process.gd")
const Renewal := preload("baking/renewal.gd")

## The project setting that turns [member force] on for every baker.
const FORCE_SETTING: String = Locations.FORCE_SETTING

const _EXIT_UP_TO_DATE: int = 0
const _EXIT_PARTLY_FAILED: int = 4
const _WAIT_MSEC: int = 10
## More mods go in a file, since Windows allows 32,767 characters in a command.
const _MAX_MOD_ARGUMENTS: int = 32

## The file to write.
@export var cache: String = "user://billboards.cache"
## A Lua file whose settings override the game's, such as a low-end profile. It may be in the pack.
@export var settings: String
## Rebuilds everything, whatever the old cache holds.
@export var force: bool
## The most cores to use. 0 is all of them.
@export var jobs: int
## The folder of bakeatlas.lua and the definitions, if it is not the game's own.
@export var game_folder: String
## The pack that holds res://, if an exported game does not have it in the usual place, as with --main-pack.
## A relative path starts at the executable's folder.
@export var pack: String
## The patch and DLC packs that the game has loaded over res://, in load order.
@export var patches: PackedStringArray
## Renews the stale snapshots of scenes first, in another Godot. An exported game never does.
@export var renew_snapshots: bool

var _result: BillboardBakeResult
## At most one of these two is running. With neither, the result is complete.
var _renewal: Renewal
var _baker: Process
var _errors: PackedStringArray
var _has_reported: bool
## The folder of a long list of mods, which is deleted when this reference is dropped.
var _temporary: DirAccess


func _init() -> void:
	# A game often shows its loading screen with the tree paused.
	process_mode = Node.PROCESS_MODE_ALWAYS


func _process(_delta: float) -> void:
	_poll()


func _notification(what: int) -> void:
	if what == NOTIFICATION_EXIT_TREE or what == NOTIFICATION_PREDELETE:
		cancel()


## The newest cache there is: the one this baker wrote, or else the one baked in the editor or
## shipped with the game. Empty if there is neither.
func current_cache() -> String:
	for path: String in [cache, BillboardAtlas.PROJECT_CACHE]:
		if FileAccess.file_exists(path):
			return path
	return ""


func is_running() -> bool:
	return _result != null


## Starts a bake of the game and its mods' folders, in load order. Returns false, and does nothing,
## if one is running. Any other trouble arrives with [signal finished].
func start(mods: PackedStringArray = PackedStringArray()) -> bool:
	if is_running():
		return false
	_result = BillboardBakeResult.new()
	_errors = PackedStringArray()
	_has_reported = false
	_run(_inputs(mods))
	return true


## Ends the bake at once. The baker replaces the cache in one step, so that never damages it.
func cancel() -> void:
	if _renewal != null:
		_renewal.cancel()
	elif _baker == null or not _baker.kill():
		return
	_renewal = null
	_baker = null
	_result.status = BillboardBakeResult.Status.CANCELLED


## Blocks until the running bake ends, for tools that have no frames. Null if none is running.
func wait() -> BillboardBakeResult:
	var result: BillboardBakeResult = _result
	while result != null and _result == result:
		OS.delay_msec(_WAIT_MSEC)
		_poll()
	return result


func _run(inputs: PackedStringArray) -> void:
	if renew_snapshots and not Locations.is_exported():
		_renewal = Renewal.new()
		_renewal.progress.connect(progress.emit)
		await _renewal.run(inputs, not Engine.is_editor_hint())
		_result.messages.append_array(_renewal.problems)
		_renewal = null
	var arguments: PackedStringArray = PackedStringArray(["bake", "--json"]) + inputs
	if force or ProjectSettings.get_setting(FORCE_SETTING, false):
		arguments.append("--force")
	_baker = Process.new()
	_baker.stdout_line.connect(_on_event)
	_baker.stderr_line.connect(func(line: String) -> void: _errors.append(line))
	_baker.ended.connect(_on_exit)
	_result.error = _baker.start_baker(arguments, Locations.program(_pack()))
	if not _result.error.is_empty():
		_baker = null


## The arguments that say what to bake.
func _inputs(mods: PackedStringArray) -> PackedStringArray:
	var game: String = Locations.game_folder() if game_folder.is_empty() else Locations.absolute(game_folder)
	var arguments: Array[String] = ["--cache", Locations.absolute(cache), game]
	arguments += _pack_arguments() + _mod_arguments(mods)
	if not settings.is_empty():
		arguments += ["--settings", _settings_file()]
	if jobs > 0:
		arguments += ["--jobs", str(jobs)]
	return PackedStringArray(arguments)


func _pack() -> String:
	return Locations.pack() if pack.is_empty() else Locations.absolute(pack)


func _pack_arguments() -> Array[String]:
	var arguments: Array[String] = []
	if Locations.is_exported():
		arguments += ["--res", _pack()]
		# The pack's own cache cannot be lost or left behind by an update, as a file beside it can.
		if FileAccess.file_exists(BillboardAtlas.PROJECT_CACHE):
			arguments += ["--base", BillboardAtlas.PROJECT_CACHE]
	elif not patches.is_empty():
		arguments += ["--res", Locations.game_folder()]
	for patch: String in patches:
		arguments += ["--res", Locations.absolute(patch)]
	return arguments


func _mod_arguments(mods: PackedStringArray) -> Array[String]:
	var arguments: Array[String] = []
	var lines: String = ""
	for mod: String in mods:
		arguments += ["--mod", Locations.absolute(mod)]
		lines += '"%s"\n' % Locations.absolute(mod)
	if mods.size() <= _MAX_MOD_ARGUMENTS:
		return arguments
	_temporary = DirAccess.create_temp("bakeatlas")
	var path: String = _temporary.get_current_dir().path_join("mods.txt") if _temporary else ""
	var list: FileAccess = FileAccess.open(path, FileAccess.WRITE)
	if list == null or not list.store_string(lines):
		return arguments
	list.close()
	return ["--mod-list", path]


## The baker takes settings as a plain file, so ones inside the pack are copied out.
func _settings_file() -> String:
	if not (Locations.is_exported() and settings.begins_with("res://")):
		return Locations.absolute(settings)
	var copy: String = "user://bakeatlas-" + settings.get_file()
	if DirAccess.copy_absolute(settings, copy) != OK:
		return settings
	return Locations.absolute(copy)


func _poll() -> void:
	# Local references, because the handlers of their last signals clear the members.
	var renewal: Renewal = _renewal
	var baker: Process = _baker
	if renewal != null:
		renewal.poll()
	if baker != null:
		baker.poll()
	if not is_running() or _renewal != null or _baker != null:
		return
	var result: BillboardBakeResult = _result
	result.cache_path = current_cache()
	_result = null
	_temporary = null
	# Deferred, so that the meshes can share an atlas that a handler of `finished` opens.
	# In a project, a game_folder means another game, whose cache is not ours to show.
	if (game_folder.is_empty() or Locations.is_exported()) and result.cache_path:
		_show.call_deferred(result.cache_path)
	finished.emit(result)


## As [method BillboardMesh.use_cache], but the meshes keep their old atlas until the new one has loaded and tells them.
static func _show(path: String) -> void:
	BillboardWorld._state.cache_override = path
	if BillboardWorld._state.has_followers() and BillboardAtlas._share(path)._loader.is_finished:
		BillboardMesh.refresh_all()


func _on_event(line: String) -> void:
	var json: JSON = JSON.new()
	if json.parse(line) != OK or json.data is not Dictionary:
		return
	var event: Dictionary = json.data
	match event.get("event"):
		"progress":
			var done: int = event.get("done", 0)
			var total: int = event.get("total", 0)
			progress.emit(done, total)
		"message" when event.get("level") != "info":
			var text: String = _describe(event)
			_result.messages.append_array([text])
			if event.get("level") == "error":
				_errors.append_array([text])
		"result":
			_has_reported = true
			_result.changed = event.get("updated", [])
			_result.baked = event.get("baked", [])
			_result.removed = event.get("removed", [])
			_result.failed = event.get("failed", [])


func _on_exit(code: int) -> void:
	_baker = null
	if _has_reported and code == _EXIT_UP_TO_DATE:
		_result.status = BillboardBakeResult.Status.UP_TO_DATE
	elif _has_reported and code == _EXIT_PARTLY_FAILED:
		_result.status = BillboardBakeResult.Status.PARTLY_FAILED
	elif _errors.is_empty():
		_result.error = "bakeatlas ended with code %d and no explanation" % code
	else:
		_result.error = "\n".join(_errors)


static func _describe(message: Dictionary) -> String:
	var place: String = message.get("file", "")
	if message.has("line"):
		place += ":%d" % message["line"]
	var parts: Array = [place, message.get("id", ""), message.get("text", "")]
	return ": ".join(parts.filter(func(part: String) -> bool: return not part.is_empty()))
