extends SceneTree
## Renews the stale snapshots of the game's scenes, bakes, and ends with the baker's exit code:
##
##     godot --path GAME -s addons/bakeatlas/bake.gd [-- [--game FOLDER] FLAGS OF THE BAKER]
##
## --game names the folder of the Lua, if that is not the project's. Relative paths start at the project, which is
## imported first if it has to be.
## It uses no class by its global name, because a fresh checkout has not registered those yet.

const Autoloads := preload("baking/autoloads.gd")
const Locations := preload("baking/locations.gd")
const Process := preload("baking/process.gd")
const Renewal := preload("baking/renewal.gd")

const _EXIT_FAILED: int = 1
const _POLLS_A_SECOND: int = 50
## These flags and --port say how to bake. All others say what, and `bakeatlas check` takes them too.
const _BAKE_FLAGS: Array[String] = ["--force", "--strict", "--json", "--watch", "--serve", "--open"]

var _renewal: Renewal = Renewal.new()
var _baker: Process = Process.new()


func _init() -> void:
	Autoloads.forget()


func _initialize() -> void:
	RenderingServer.render_loop_enabled = false
	Engine.max_fps = _POLLS_A_SECOND
	var flags: Array = Array(OS.get_cmdline_user_args())
	if ProjectSettings.get_setting(Locations.FORCE_SETTING, false) and "--force" not in flags:
		flags.append("--force")
	var game: Array = _take_out(flags, "--game")
	var folders: Array = [Locations.game_folder()] if game.is_empty() else [game[1], "--res", Locations.game_folder()]
	var port: Array = _take_out(flags, "--port")
	var inputs: Array = flags.filter(func(flag: String) -> bool: return flag not in _BAKE_FLAGS)
	_renewal.wrote.connect(func(path: String) -> void: printerr("wrote ", path))
	await _renewal.run(PackedStringArray(folders + inputs), true)
	for problem: String in _renewal.problems:
		printerr("error: ", problem)
	quit(await _bake(PackedStringArray(["bake"] + folders + flags + port)))


func _process(_delta: float) -> bool:
	_renewal.poll()
	_baker.poll()
	return false


## Closing the window ends the script.
func _finalize() -> void:
	_renewal.cancel()
	_baker.kill()


## Removes a flag that has a value, and returns the two as separate words. Empty if it is not there.
static func _take_out(flags: Array, name: String) -> Array:
	for i: int in flags.size():
		var flag: String = flags[i]
		if flag.begins_with(name + "="):
			flags.remove_at(i)
			return [name, flag.trim_prefix(name + "=")]
		if flag == name and i + 1 < flags.size():
			return [flags.pop_at(i), flags.pop_at(i)]
	return []


func _bake(arguments: PackedStringArray) -> int:
	_baker.stdout_line.connect(func(line: String) -> void: print(line))
	_baker.stderr_line.connect(func(line: String) -> void: printerr(line))
	var failure: String = _baker.start_baker(arguments)
	if not failure.is_empty():
		printerr("error: ", failure)
		return _EXIT_FAILED
	return await _baker.ended
