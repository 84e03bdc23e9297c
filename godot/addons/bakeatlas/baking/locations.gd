@tool
extends RefCounted
## Where the baker, the game and its pack are, in a project and in an exported game.

const PROGRAM_VARIABLE: String = "BAKEATLAS"
const PROGRAM_SETTING: String = "bakeatlas/program"
const FORCE_SETTING: String = "bakeatlas/always_rebuild"
## The copy of the project's cache beside an exported game, for programs that do not read its pack.
const BASE_CACHE_NAME: String = "billboards.base.cache"
## The folder of the scenes' snapshots.
const SNAPSHOTS: String = "res://billboards.snapshots"
const SNAPSHOT_SUFFIX: String = ".glb"

## The platforms that have a baker: Go's names, by Godot's.
const GO_SYSTEMS: Dictionary[String, String] = {"Windows": "windows", "macOS": "darwin", "Linux": "linux"}
const GO_PROCESSORS: Dictionary[String, String] = {"x86_64": "amd64", "arm64": "arm64"}


static func is_exported() -> bool:
	return FileAccess.file_exists("res://project.binary")


## The project's folder, or that of an exported game's executable.
static func game_folder() -> String:
	if is_exported():
		return OS.get_executable_path().get_base_dir()
	return absolute("res://")


## The exported game's pack, looked for where the engine looks. An embedded one is the executable.
static func pack() -> String:
	var executable: String = OS.get_executable_path()
	var in_bundle: String = executable.get_base_dir().path_join("../Resources")
	for candidate: String in [
		in_bundle.path_join(executable.get_file() + ".pck"),
		executable.get_basename() + ".pck",
		executable + ".pck",
	]:
		if FileAccess.file_exists(candidate):
			return candidate.simplify_path()
	return executable


## The baker that runs on this machine. An exported game has it beside its executable, or else beside
## [param main_pack]. The file need not exist.
static func program(main_pack: String = pack()) -> String:
	var chosen: String = OS.get_environment(PROGRAM_VARIABLE)
	if not chosen.is_empty():
		return absolute(chosen)
	var system: String = OS.get_name()
	var processor: String = Engine.get_architecture_name()
	if is_exported():
		for folder: String in [game_folder(), main_pack.get_base_dir()]:
			for file: String in [program_name(system, processor), program_name(system)]:
				if FileAccess.file_exists(folder.path_join(file)):
					return folder.path_join(file)
		return game_folder().path_join(program_name(system))
	chosen = ProjectSettings.get_setting(PROGRAM_SETTING, "")
	return bundled_program(system, processor) if chosen.is_empty() else absolute(chosen)


## The command that starts this engine again.
static func engine() -> PackedStringArray:
	var executable: String = OS.get_executable_path()
	if not executable.get_file().begins_with("ld-"):
		return [executable]
	# An engine that runs on libraries of its own is started by Linux's loader, which then counts as the
	# executable. The engine is the first word of the command that is a file, after the loader's options.
	var bytes: PackedByteArray = FileAccess.open("/proc/self/cmdline", FileAccess.READ).get_buffer(1 << 16)
	var words: PackedStringArray = [executable]
	var start: int = bytes.find(0) + 1
	while start < bytes.size() and (words.size() == 1 or not FileAccess.file_exists(words[-1])):
		var end: int = bytes.find(0, start)
		words.append(bytes.slice(start, end).get_string_from_utf8())
		start = end + 1
	return words


## The snapshot of res://a/b.tscn is res://billboards.snapshots/a/b.tscn.glb.
static func snapshot(scene: String) -> String:
	return SNAPSHOTS.path_join(scene.trim_prefix("res://")) + SNAPSHOT_SUFFIX


static func scene_of(snapshot_path: String) -> String:
	return "res://" + snapshot_path.trim_prefix(SNAPSHOTS + "/").trim_suffix(SNAPSHOT_SUFFIX)


## Every snapshot, also of a scene that got no billboard or that only a mod will use.
static func snapshots(folder: String = SNAPSHOTS) -> Array[String]:
	var files: Array[String] = []
	if not DirAccess.dir_exists_absolute(folder):
		return files
	for file: String in DirAccess.get_files_at(folder):
		if file.ends_with(SNAPSHOT_SUFFIX):
			files.append(folder.path_join(file))
	for child: String in DirAccess.get_directories_at(folder):
		files += snapshots(folder.path_join(child))
	return files


## Replaces a file below [constant SNAPSHOTS] in one step. Returns [constant ERR_SKIP] if it has those bytes already.
static func save(path: String, bytes: PackedByteArray) -> Error:
	if FileAccess.file_exists(path) and FileAccess.get_file_as_bytes(path) == bytes:
		return ERR_SKIP
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	# Godot would import the snapshots as models of the game's.
	FileAccess.open(SNAPSHOTS.path_join(".gdignore"), FileAccess.WRITE)
	var temporary: String = "%s.%d.tmp" % [path, OS.get_process_id()]
	var file: FileAccess = FileAccess.open(temporary, FileAccess.WRITE)
	var is_written: bool = file != null and file.store_buffer(bytes)
	if file != null:
		file.close()
	if is_written and DirAccess.rename_absolute(temporary, path) == OK:
		return OK
	DirAccess.remove_absolute(temporary)
	return ERR_FILE_CANT_WRITE


## Whether the editor passes over a folder of the project.
static func is_ignored(folder: String) -> bool:
	return (
		folder.get_file().begins_with(".")
		or FileAccess.file_exists(folder.path_join(".gdignore"))
		or FileAccess.file_exists(folder.path_join("project.godot"))
	)


## Where the addon's release keeps the baker for a system and a processor, as Godot names them.
static func bundled_program(system: String, processor: String) -> String:
	var folder: String = "%s-%s" % [GO_SYSTEMS.get(system, system), GO_PROCESSORS.get(processor, processor)]
	return absolute("res://addons/bakeatlas/bin".path_join(folder).path_join(program_name(system)))


## The baker's file name. A game for two processors has the processor's name in the second one's.
static func program_name(system: String, processor: String = "") -> String:
	var suffix: String = "" if processor.is_empty() else "-" + processor
	return "bakeatlas" + suffix + (".exe" if system == "Windows" else "")


## The operating system's name for a path. A relative one starts at the game's folder.
static func absolute(path: String) -> String:
	var global: String = ProjectSettings.globalize_path(path)
	if global.is_relative_path() and is_exported():
		global = game_folder().path_join(global)
	elif global.is_relative_path():
		global = ProjectSettings.globalize_path("res://").path_join(global)
	# Godot quotes arguments for Windows without escaping: a final backslash would swallow the quote.
	if OS.get_name() == "Windows":
		global = global.replace("\\", "/")
	return global


## Sets a file's executable bits, which Godot's asset installer loses when it unpacks a ZIP.
## An export from Windows cannot set them, so the game tries again before it starts the baker.
static func make_executable(path: String) -> Error:
	const EXECUTE: int = FileAccess.UNIX_EXECUTE_OWNER | FileAccess.UNIX_EXECUTE_GROUP | FileAccess.UNIX_EXECUTE_OTHER
	if OS.get_name() == "Windows":
		return OK
	var permissions: int = FileAccess.get_unix_permissions(path)
	if permissions & FileAccess.UNIX_EXECUTE_OWNER:
		return OK
	return FileAccess.set_unix_permissions(path, permissions | EXECUTE)
