extends ResourceFormatLoader
## While it is the engine's first loader, every script loads as an empty one. Taking scripts off the
## nodes afterwards would be too late: loading a script runs its static initializers.

const _SCRIPT_EXTENSIONS: PackedStringArray = ["gd", "cs"]
const _TEXT_EXTENSIONS: PackedStringArray = ["tscn", "escn", "tres"]
const _BUILT_IN_SOURCE: String = "\nscript/source = "

var _copies: DirAccess = DirAccess.create_temp("bakeatlas")
var _built_in: RegEx = RegEx.create_from_string(r'(?m)^\[sub_resource .* id="(.*)"\]')


## Empties the scripts that are built into a binary scene, and into the scenes that it holds.
## Their static initializers have run by then, which is the only code of the game's that taking a snapshot runs.
static func strip_built_in_scripts(scene: PackedScene) -> void:
	var bundle: Dictionary = scene.get("_bundled")
	for value: Variant in bundle["variants"]:
		if value is PackedScene:
			var inner: PackedScene = value
			strip_built_in_scripts(inner)
		elif value is GDScript:
			var script: GDScript = value
			if script.has_source_code():
				_empty(script)


## It is compiled, because only then does a node keep it, and the search for forests goes by a node's script.
static func _empty(script: GDScript) -> GDScript:
	script.source_code = "extends Object"
	script.reload()
	return script


func _recognize_path(path: String, _type: StringName) -> bool:
	var extension: String = path.get_extension().to_lower()
	if extension in _TEXT_EXTENSIONS and FileAccess.file_exists(path):
		return FileAccess.get_file_as_string(path).contains(_BUILT_IN_SOURCE)
	return extension in _SCRIPT_EXTENSIONS


func _load(path: String, _original_path: String, _use_sub_threads: bool, _cache_mode: int) -> Variant:
	if path.get_extension().to_lower() in _SCRIPT_EXTENSIONS:
		return _empty(GDScript.new())
	var copy: String = _copies.get_current_dir().path_join(path.md5_text() + "." + path.get_extension())
	var file: FileAccess = FileAccess.open(copy, FileAccess.WRITE)
	if file == null:
		return FileAccess.get_open_error()
	file.store_string(FileAccess.get_file_as_string(path).replace(_BUILT_IN_SOURCE, "\nmetadata/source = "))
	file.close()
	var loaded: Resource = ResourceLoader.load(copy, "", ResourceLoader.CACHE_MODE_REPLACE)
	# Placed models are told apart by the paths of their built-in resources, which must not be the copy's.
	for tag: RegExMatch in _built_in.search_all(FileAccess.get_file_as_string(copy)):
		var inner: Resource = ResourceLoader.get_cached_ref(copy + "::" + tag.get_string(1))
		if inner != null:
			inner.resource_path = ""
			inner.set_path_cache(path + "::" + tag.get_string(1))
	if loaded != null:
		loaded.resource_path = ""
	return loaded
