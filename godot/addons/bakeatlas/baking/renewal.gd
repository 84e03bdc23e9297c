@tool
extends RefCounted
## Does the part of a bake that needs the engine. Another Godot lists the models that stand in the project's levels,
## and then takes the snapshots that the baker finds stale. The bake that follows reports any that still are.
## A fresh snapshot is never written again, and a scene that has failed is tried again each time.

signal progress(done: int, total: int)
## A snapshot's file, or the list of placed models, has been written.
signal wrote(path: String)

const Levels := preload("levels.gd")
const Locations := preload("locations.gd")
const PlacedList := preload("placed_list.gd")
const Process := preload("process.gd")
const Outcome := preload("snapshot/outcome.gd")

const _TAKE_SCRIPT: String = "res://addons/bakeatlas/baking/snapshot/take.gd"
const _SEARCH_SCRIPT: String = "res://addons/bakeatlas/baking/snapshot/search.gd"

## Why snapshots were not taken.
var problems: PackedStringArray

var _process: Process


## A coroutine that [method poll] drives. [param inputs] are the baker's arguments that name
## the game, its mods and the cache. The editor keeps a project imported; [param may_import] is for others.
func run(inputs: PackedStringArray, may_import: bool) -> void:
	var levels: PackedStringArray = Levels.new().find()
	PlacedList.keep_only(levels)
	if await _take(_SEARCH_SCRIPT, levels, not may_import):
		await _run_engine(["--headless", "--import"])
		may_import = false
		await _take(_SEARCH_SCRIPT, levels, true)
	_remove_orphans()
	if await _take(_TAKE_SCRIPT, await _stale_scenes(inputs), not may_import):
		await _run_engine(["--headless", "--import"])
		await _take(_TAKE_SCRIPT, await _stale_scenes(inputs), true)


func poll() -> void:
	# A local reference, because the handler of its last signal replaces the member.
	var process: Process = _process
	if process != null:
		process.poll()


## Do not poll afterwards. [method run] then never returns.
func cancel() -> void:
	if _process != null:
		_process.kill()


func _stale_scenes(inputs: PackedStringArray) -> PackedStringArray:
	_process = Process.new()
	if not _process.start_baker(PackedStringArray(["check", "--json"]) + inputs).is_empty():
		return []
	await _process.ended
	var json: JSON = JSON.new()
	if _process.stdout.is_empty() or json.parse(_process.stdout[-1]) != OK or json.data is not Dictionary:
		return []
	var result: Dictionary = json.data
	var scenes: Array = result.get("snapshots", [])
	return PackedStringArray(scenes)


## Runs a script on each scene. Returns true, and does nothing, if the project has to be imported first.
func _take(script: String, scenes: PackedStringArray, is_imported: bool) -> bool:
	var is_search: bool = script == _SEARCH_SCRIPT
	var what: String = "its list of placed models" if is_search else "snapshot"
	var folder: DirAccess = null if scenes.is_empty() else DirAccess.create_temp("bakeatlas")
	var next: int = 0
	while next < scenes.size():
		var list: String = folder.get_current_dir().path_join("scenes.txt")
		FileAccess.open(list, FileAccess.WRITE).store_string("\n".join(scenes.slice(next)))
		var arguments: PackedStringArray = PackedStringArray(["--headless"]) if is_search else _window_arguments()
		arguments.append_array(["--script", script, "--", list, Locations.program(), Outcome.IMPORTED if is_imported else "unsure"])
		progress.emit(next, scenes.size())
		var failure: String = await _run_engine(arguments, next, scenes.size())
		for outcome: String in _outcomes():
			if outcome == Outcome.NEEDS_IMPORT:
				return true
			if outcome == Outcome.WRITTEN:
				wrote.emit(PlacedList.PATH if is_search else Locations.snapshot(scenes[next]))
			elif outcome.begins_with(Outcome.NOT_TAKEN):
				problems.append("%s: %s %s" % [scenes[next], what, outcome])
			next += 1
		if next < scenes.size():
			# The engine crashed on this scene. Go on with the next one.
			problems.append("%s: %s %s%s" % [scenes[next], what, Outcome.NOT_TAKEN, failure])
			next += 1
	return false


static func _window_arguments() -> PackedStringArray:
	if DisplayServer.get_name() == "headless":
		return ["--headless"]
	# The mobile renderer runs shaders as Forward+ does, but its render target has too few bits.
	var method: String = RenderingServer.get_current_rendering_method().replace("mobile", "forward_plus")
	return ["--windowed", "--resolution", "64x64", "--disable-vsync", "--xr-mode", "off", "--rendering-method", method]


## Returns how the engine ended.
func _run_engine(arguments: PackedStringArray, done: int = 0, total: int = 0) -> String:
	_process = Process.new()
	if total > 0:
		_process.stdout_line.connect(_report_progress.bind(done, total))
	var failure: String = _process.start_engine(arguments)
	if not failure.is_empty():
		return failure
	var code: int = await _process.ended
	return "Godot ended with code %d" % code


func _report_progress(line: String, done: int, total: int) -> void:
	if line.begins_with(Outcome.MARK):
		progress.emit(done + _outcomes().size(), total)


func _outcomes() -> PackedStringArray:
	var outcomes: PackedStringArray = []
	for line: String in _process.stdout:
		if line.begins_with(Outcome.MARK):
			outcomes.append(line.trim_prefix(Outcome.MARK))
	return outcomes


## Removes the snapshots of scenes that are gone. One that no definition names may still serve a mod. The
## baker ignores letter case, so the snapshot of a scene that has changed only that moves with it.
static func _remove_orphans() -> void:
	var placed: Dictionary[String, String] = PlacedList.levels_by_model()
	for path: String in Locations.snapshots():
		if FileAccess.file_exists(Locations.scene_of(path)) or placed.has(Locations.scene_of(path)):
			continue
		var scene: String = _find_in_any_case(Locations.scene_of(path))
		if scene.is_empty() or FileAccess.file_exists(Locations.snapshot(scene)):
			DirAccess.remove_absolute(path)
		else:
			DirAccess.make_dir_recursive_absolute(Locations.snapshot(scene).get_base_dir())
			DirAccess.rename_absolute(path, Locations.snapshot(scene))
		# Remove emptied folders, or one would stay beside its renamed version.
		var folder: String = path.get_base_dir()
		while folder != Locations.SNAPSHOTS and DirAccess.remove_absolute(folder) == OK:
			folder = folder.get_base_dir()


## Empty if there is no such file.
static func _find_in_any_case(path: String) -> String:
	var found: String = "res://"
	for part: String in path.trim_prefix(found).split("/"):
		if not DirAccess.dir_exists_absolute(found):
			return ""
		var names: Array = Array(DirAccess.get_directories_at(found) + DirAccess.get_files_at(found))
		var index: int = names.find_custom(func(name: String) -> bool: return name.nocasecmp_to(part) == 0)
		if index < 0:
			return ""
		found = found.path_join(str(names[index]))
	return found
