@tool
extends EditorExportPlugin
## Gives an exported game what it needs to bake its mods: a base cache, the baker and the Lua.

const GltfFiles := preload("../baking/gltf_files.gd")
const Locations := preload("../baking/locations.gd")
const PlacedList := preload("../baking/placed_list.gd")
const SidecarFiles := preload("sidecar_files.gd")
const Sources := preload("sources.gd")

## With this option of the preset, the pack also gets the .glb and .gltf files, their buffers and
## textures, the import settings of all those, and the snapshots.
const SHIP_SOURCES_OPTION: String = "bakeatlas/ship_source_models"

## Godot ships a .import file without its settings. The baker looks for them under this suffix.
const _IMPORT_SETTINGS_SUFFIX: String = ".import.source"

var _added: Dictionary[String, bool]
var _sidecars: SidecarFiles
var _export_folder: String


func _get_name() -> String:
	return "bakeatlas"


func _get_export_options(_platform: EditorExportPlatform) -> Array[Dictionary]:
	return [{"option": {"name": SHIP_SOURCES_OPTION, "type": TYPE_BOOL}, "default_value": false}]


func _export_begin(features: PackedStringArray, _is_debug: bool, path: String, _flags: int) -> void:
	_added.clear()
	_sidecars = null
	if not _bake():
		return
	_add(BillboardAtlas.PROJECT_CACHE)
	_add(PlacedList.PATH)
	for script: String in Sources.lua_files(get_export_preset().get_exclude_filter()):
		_add(script)
	if get_option(SHIP_SOURCES_OPTION):
		for source: String in Sources.in_cache(BillboardAtlas.PROJECT_CACHE) + Locations.snapshots():
			_add(source)
	_stage_sidecars(features, path)


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	if _added.has(path) and not FileAccess.file_exists(path + ".import"):
		skip()  # A filter of the preset names it too.
	elif get_option(SHIP_SOURCES_OPTION) and GltfFiles.is_model(path):
		# The cache does not list models that got no billboard, nor those that only a mod will use.
		_add(path)
		for source: String in GltfFiles.in_model(path):
			_add(source)


func _export_end() -> void:
	if _sidecars != null and not _export_folder.is_empty():
		_report(EditorExportPlatform.EXPORT_MESSAGE_ERROR, _sidecars.copy_to(_export_folder))
	_sidecars = null


func _bake() -> bool:
	var baker: BillboardBaker = BillboardBaker.new()
	baker.cache = BillboardAtlas.PROJECT_CACHE
	baker.renew_snapshots = true
	var result: BillboardBakeResult = baker.wait() if baker.start() else null
	baker.free()
	if result.status == BillboardBakeResult.Status.FAILED:
		_report(EditorExportPlatform.EXPORT_MESSAGE_ERROR, "the game has no billboards: " + result.error)
		return false
	for message: String in result.messages:
		_report(EditorExportPlatform.EXPORT_MESSAGE_WARNING, message)
	return true


func _add(path: String) -> void:
	if _added.has(path) or not FileAccess.file_exists(path):
		return
	_added[path] = true
	add_file(path, FileAccess.get_file_as_bytes(path), false)
	if FileAccess.file_exists(path + ".import"):
		var settings: PackedByteArray = FileAccess.get_file_as_bytes(path + ".import")
		add_file(path + _IMPORT_SETTINGS_SUFFIX, settings, false)


func _stage_sidecars(features: PackedStringArray, path: String) -> void:
	var system: String = get_export_platform().get_os_name()
	var extension: String = path.get_extension().to_lower()
	var is_bundle: bool = system == "macOS" and extension != "pck"
	var pack: String = path.get_file().get_basename() + ".pck"
	if is_bundle:
		pack = ""  # Godot names it, and the script finds it as the engine does.
	elif system == "Windows" and extension == "tmp":
		# With an embedded pack, Godot exports to a .tmp file and renames it afterwards.
		pack = path.get_file().get_basename() + ".exe"
	elif extension in ["pck", "zip"] or get_export_preset().get("binary_format/embed_pck"):
		pack = path.get_file()
	_sidecars = SidecarFiles.new(system, features, pack)
	_report(EditorExportPlatform.EXPORT_MESSAGE_WARNING, _sidecars.problem)
	_export_folder = "" if is_bundle else Locations.absolute(path).get_base_dir()
	# add_shared_object is the only way to get files into a bundle before it is signed.
	if is_bundle:
		for file: String in _sidecars.files():
			# Apple allows only code in Contents/MacOS, and counts a script as data.
			var is_code: bool = SidecarFiles.is_program(file)
			add_shared_object(file, [], "Contents/MacOS" if is_code else "Contents/Resources")


func _report(type: EditorExportPlatform.ExportMessageType, text: String) -> void:
	if not text.is_empty():
		get_export_platform().add_message(type, "bakeatlas", text)
