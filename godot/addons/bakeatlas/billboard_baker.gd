@tool
class_name BillboardBaker
extends Node
## Runs bakeatlas in the background, so that a missing or stale cache is baked while the game runs.
##
## [codeblock]
## var baker: BillboardBaker = BillboardBaker.new()
## add_child(baker)
## baker.finished.connect(_on_baked)
## baker.start(["user://mods/autumn"])
## [/codeblock]
## The defaults suit both a project and an exported game. Leaving the tree ends the bake.

signal progress(done: int, total: int)
## Sent once for each [method start] that returned true, and never from inside that call.
signal finished(result: BillboardBakeResult)

const Locations := preload("baking/locations.gd")
const LineReader := preload("baking/line_reader.gd")

## The project setting that turns [member force] on for every baker.
const FORCE_SETTING: String = "bakeatlas/always_rebuild"

const _EXIT_UP_TO_DATE: int = 0
const _EXIT_PARTLY_FAILED: int = 4
const _WAIT_MSEC: int = 10
const _NO_PROCESS: int = -1

## The file to write.
@export var cache: String = "user://billboards.cache"
## A Lua file whose settings override the game's, such as a low-end profile.
@export var settings: String
## Rebuilds everything, whatever the old cache holds.
@export var force: bool
## The most cores to use. 0 is all of them.
@export var jobs: int
## The folder of bakeatlas.lua and the definitions, if it is not the game's own.
@export var game_folder: String
## The pack that holds res://, if an exported game does not have it in the usual place.
@export var pack: String

var _result: BillboardBakeResult
var _pid: int = _NO_PROCESS
var _events: LineReader
var _complaints: LineReader
var _errors: PackedStringArray
var _has_reported: bool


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
	for path: String in [cache, Locations.PROJECT_CACHE]:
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
	_result.error = _launch(Locations.program(), _arguments(mods))
	return true


## Ends the bake at once. The baker replaces the cache in one step, so no moment is a bad one.
func cancel() -> void:
	if _pid == _NO_PROCESS or not OS.is_process_running(_pid):
		return
	if OS.kill(_pid) == OK:
		_pid = _NO_PROCESS
		_result.status = BillboardBakeResult.Status.CANCELLED


## Blocks until the running bake ends, for tools that have no frames. Null if none is running.
func wait() -> BillboardBakeResult:
	var result: BillboardBakeResult = _result
	while result != null and _result == result:
		OS.delay_msec(_WAIT_MSEC)
		_poll()
	return result


func _arguments(mods: PackedStringArray) -> PackedStringArray:
	var arguments: Array[String] = ["bake", "--json", "--cache", Locations.absolute(cache)]
	var folder: String = Locations.game_folder()
	arguments.append(folder if game_folder.is_empty() else Locations.absolute(game_folder))
	if Locations.is_exported():
		arguments += ["--res", Locations.pack() if pack.is_empty() else Locations.absolute(pack)]
		var base: String = folder.path_join(Locations.BASE_CACHE_NAME)
		if FileAccess.file_exists(base):
			arguments += ["--base", base]
	for mod: String in mods:
		arguments += ["--mod", Locations.absolute(mod)]
	if not settings.is_empty():
		arguments += ["--settings", _settings_file()]
	if force or ProjectSettings.get_setting(FORCE_SETTING, false):
		arguments.append("--force")
	if jobs > 0:
		arguments += ["--jobs", str(jobs)]
	return PackedStringArray(arguments)


## The baker takes settings as a plain file, so ones inside the pack are copied out.
func _settings_file() -> String:
	if not (Locations.is_exported() and settings.begins_with("res://")):
		return Locations.absolute(settings)
	var copy: String = "user://bakeatlas-" + settings.get_file()
	if DirAccess.copy_absolute(settings, copy) != OK:
		return settings
	return Locations.absolute(copy)


## Returns why the program could not be started, or nothing.
func _launch(program: String, arguments: PackedStringArray) -> String:
	if not FileAccess.file_exists(program):
		return (
			"%s not found: use the addon's release, or name the program in %s or $%s"
			% [program, Locations.PROGRAM_SETTING, Locations.PROGRAM_VARIABLE]
		)
	if Locations.make_executable(program) != OK:
		return "%s is not executable, and cannot be made so" % program
	# OS.execute would give the arguments to a shell, which runs what a mod's name holds in $(...).
	var process: Dictionary = OS.execute_with_pipe(program, arguments, false)
	if process.is_empty():
		return "%s could not be started" % program
	var output: FileAccess = process["stdio"]
	var errors: FileAccess = process["stderr"]
	_pid = process["pid"]
	_events = LineReader.new(output)
	_complaints = LineReader.new(errors)
	return ""


func _poll() -> void:
	if not is_running():
		return
	if _pid != _NO_PROCESS:
		# Asked before reading, so that nothing written in between is lost.
		var has_ended: bool = not OS.is_process_running(_pid)
		_errors.append_array(_complaints.take_lines())
		for line: String in _events.take_lines():
			_take_event(line)
		if not has_ended:
			return
		_take_exit_code(OS.get_process_exit_code(_pid))
	var result: BillboardBakeResult = _result
	result.cache_path = current_cache()
	_result = null
	_pid = _NO_PROCESS
	_events = null
	_complaints = null
	finished.emit(result)


func _take_event(line: String) -> void:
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
			_result.changed = _names(event, "updated")
			_result.baked = _names(event, "baked")
			_result.removed = _names(event, "removed")
			_result.failed = _names(event, "failed")


func _take_exit_code(code: int) -> void:
	if _has_reported and code == _EXIT_UP_TO_DATE:
		_result.status = BillboardBakeResult.Status.UP_TO_DATE
	elif _has_reported and code == _EXIT_PARTLY_FAILED:
		_result.status = BillboardBakeResult.Status.PARTLY_FAILED
	elif _errors.is_empty():
		_result.error = "bakeatlas ended with code %d and no explanation" % code
	else:
		_result.error = "\n".join(_errors)


static func _names(event: Dictionary, key: String) -> PackedStringArray:
	var names: Array = event.get(key, [])
	return PackedStringArray(names)


static func _describe(message: Dictionary) -> String:
	var place: String = message.get("file", "")
	if message.has("line"):
		place += ":%d" % message["line"]
	var parts: Array = [place, message.get("id", ""), message.get("text", "")]
	return ": ".join(parts.filter(func(part: String) -> bool: return not part.is_empty()))
