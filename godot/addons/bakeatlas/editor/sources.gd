@tool
extends RefCounted
## Lists the project's files that a bake reads and that Godot would leave out of a pack.

const Locations := preload("../baking/locations.gd")

## The baker runs the Lua in this folder by default, whether Godot ignores it or not.
const _DEFINITIONS: String = "res://defs/"
const _GLB_MAGIC: int = 0x46546C67
const _GLB_JSON_LENGTH_OFFSET: int = 12
const _GLB_JSON_OFFSET: int = 20


static func is_model(path: String) -> bool:
	return path.get_extension().to_lower() in ["glb", "gltf"]


## Every Lua file, except in folders that Godot ignores and those that a preset's exclude filter names.
static func lua_files(exclude_filter: String, folder: String = "res://") -> Array[String]:
	var files: Array[String] = []
	for file: String in DirAccess.get_files_at(folder):
		var path: String = folder.path_join(file)
		if file.get_extension().to_lower() == "lua" and not _is_excluded(path, exclude_filter):
			files.append(path)
	for child: String in DirAccess.get_directories_at(folder):
		if not _is_ignored(folder.path_join(child)):
			files += lua_files(exclude_filter, folder.path_join(child))
	return files


## Every snapshot, also of a scene that got no billboard or that only a mod will use.
static func snapshots(folder: String = Locations.SNAPSHOTS) -> Array[String]:
	var files: Array[String] = []
	if not DirAccess.dir_exists_absolute(folder):
		return files
	for file: String in DirAccess.get_files_at(folder):
		if file.ends_with(Locations.SNAPSHOT_SUFFIX):
			files.append(folder.path_join(file))
	for child: String in DirAccess.get_directories_at(folder):
		files += snapshots(folder.path_join(child))
	return files


## The models, buffers and textures that shape a cache's entries.
static func in_cache(cache: String) -> Array[String]:
	var files: Array[String] = []
	var archive: ZIPReader = ZIPReader.new()
	if archive.open(cache) != OK:
		return files
	var manifest: Dictionary = _parse(archive.read_file("manifest.json"))
	for kind: String in ["billboards", "icons"]:
		var entries: Dictionary = manifest.get(kind, {})
		for entry: Dictionary in entries.values():
			for source: String in entry["sources"]:
				if source.begins_with("res://") and source.get_extension() != "import":
					files.append(source)
	return files


## The buffers and textures that a model keeps in files of their own, or that the importer took out.
static func in_model(model: String) -> Array[String]:
	var bytes: PackedByteArray = FileAccess.get_file_as_bytes(model)
	if bytes.size() >= _GLB_JSON_OFFSET and bytes.decode_u32(0) == _GLB_MAGIC:
		var length: int = bytes.decode_u32(_GLB_JSON_LENGTH_OFFSET)
		bytes = bytes.slice(_GLB_JSON_OFFSET, _GLB_JSON_OFFSET + length)
	var document: Dictionary = _parse(bytes)
	var files: Array[String] = _extracted_from(model)
	for holder: Dictionary in document.get("buffers", []) + document.get("images", []):
		var uri: String = holder.get("uri", "")
		if uri.is_empty() or uri.begins_with("data:"):
			continue
		var path: String = model.get_base_dir().path_join(uri.uri_file_decode()).simplify_path()
		if not path.begins_with("res://.."):
			files.append(path)
	return files


## The importer names those images after their model, and takes an extension off twice for that.
static func _extracted_from(model: String) -> Array[String]:
	var prefix: String = model.get_file().get_basename().get_basename() + "_"
	var files: Array[String] = []
	for file: String in DirAccess.get_files_at(model.get_base_dir()):
		if file.begins_with(prefix) and file.get_extension() in ["png", "jpg", "webp"]:
			files.append(model.get_base_dir().path_join(file))
	return files


static func _parse(bytes: PackedByteArray) -> Dictionary:
	var json: JSON = JSON.new()
	var is_object: bool = json.parse(bytes.get_string_from_utf8()) == OK and json.data is Dictionary
	return json.data if is_object else {}


static func _is_ignored(folder: String) -> bool:
	return (
		folder.get_file().begins_with(".")
		or (FileAccess.file_exists(folder.path_join(".gdignore")) and not (folder + "/").begins_with(_DEFINITIONS))
		or FileAccess.file_exists(folder.path_join("project.godot"))
	)


static func _is_excluded(path: String, exclude_filter: String) -> bool:
	for item: String in exclude_filter.split(",", false):
		var pattern: String = item.strip_edges()
		if path.matchn(pattern) or path.trim_prefix("res://").matchn(pattern):
			return true
	return false
