extends RefCounted
## Lists the files that a scene comes from, with the checksums by which the baker sees that one has
## changed. The baker's package `snapshot` computes those, and reads this record.
## So the addon and the baker must be of the same release.
##
## The scene counts, with each scene, mesh, material, shader, include and texture that it uses, their import
## settings, and the project's shader globals if it reads any. Scripts and line ends do not count.

const GltfFiles := preload("../gltf_files.gd")
const Locations := preload("../locations.gd")
const Process := preload("../process.gd")
const Imports := preload("imports.gd")

## Raised when the same files give another snapshot. The baker has the same number.
const REVISION: int = 2

const _PROJECT: String = "res://project.godot"
const _SCRIPT_EXTENSIONS: Array[String] = ["gd", "cs"]
const _TEXT_EXTENSIONS: Array[String] = ["tscn", "escn", "tres"]
const _SHADER_HOLDERS: Array[String] = ["gdshader", "gdshaderinc", "tscn", "escn", "tres"]
## In a scene, a shader's code is a string with its quotes escaped.
const _INCLUDE: String = r'#include\s+\\?"([^"\\]+)\\?"'
## No file has this section, so it only counts that the file exists.
const _NO_SECTION: String = "-"

## The files that the engine imports, and those that it needs and does not find.
var imported: Array[String] = []
var missing: Array[String] = []
## The files that Git LFS has not fetched.
var pointers: Array[String] = []

var _sources: Dictionary[String, Dictionary] = {}
var _seen: Dictionary[Resource, bool] = {}


## With a [param variant], which is some nodes of the scene, only what those draw with counts. So the rest of a
## level can be edited, and their snapshot stays fresh.
func _init(scene: String, variant: Node = null) -> void:
	if variant == null:
		add_resource(scene)
		return
	_add_file(scene, _NO_SECTION)
	for node: Node in [variant] + variant.find_children("*", "", true, false):
		if node is GeometryInstance3D:
			_add_properties(node)


## Adds the project's shader globals, if any are named, and the textures of those that are.
func add_globals(names: Array[String]) -> void:
	for name: String in names:
		_add_file(_PROJECT, "shader_globals")
		var setting: Dictionary = ProjectSettings.get_setting("shader_globals/" + name, {})
		if setting.get("value") is String:
			var texture: String = setting["value"]
			add_resource(resolve(texture))


## Asks the baker for the checksums that are still missing, through a scratch file. Returns why it failed, or nothing.
func add_checksums(baker: String, scratch: String) -> String:
	var waiting: Array = _sources.values().filter(func(source: Dictionary) -> bool: return not source.has("sum"))
	if waiting.is_empty():
		return ""
	var list: Array[Dictionary] = []
	for source: Dictionary in waiting:
		list.append(source.merged({"path": Locations.absolute(str(source["path"]))}, true))
	FileAccess.open(scratch, FileAccess.WRITE).store_string(JSON.stringify(list))
	var process: Process = Process.new()
	var failure: String = process.start_baker(["snapshot-sums", scratch], baker)
	if not failure.is_empty() or process.wait() != 0:
		return "the baker gave no checksums: " + failure + " ".join(process.stderr)
	var sums: Array = JSON.parse_string(process.stdout[0])
	for i: int in waiting.size():
		waiting[i]["sum"] = sums[i]
	return ""


func paths() -> Array[String]:
	var sorted: Array[String] = _sources.keys()
	sorted.sort()
	return sorted


func to_json() -> Array:
	return paths().map(func(path: String) -> Dictionary: return _sources[path])


## With a section, only that part of an INI file or a text scene counts. Returns whether the file was added.
func _add_file(path: String, section: String = "") -> bool:
	var key: String = path + "::" + section if section else path
	if _sources.has(key) or not path.begins_with("res://") or path.begins_with("res://.godot/"):
		return false
	_sources[key] = {"path": path} if section.is_empty() else {"path": path, "section": section}
	if section.is_empty() and Imports.is_pointer(path):
		pointers.append(path)
	return true


## Adds a file that the engine loads, and all that it loads in turn.
func add_resource(path: String) -> void:
	if path.get_extension().to_lower() in _SCRIPT_EXTENSIONS or not _add_file(path) or path in pointers:
		return
	if not FileAccess.file_exists(path):
		missing.append(path)
		return
	if FileAccess.file_exists(path + ".import") or not ResourceLoader.exists(path):
		_add_import(path)
	if ResourceLoader.exists(path):
		for dependency: String in ResourceLoader.get_dependencies(path):
			add_resource(resolve(dependency))
	if path.get_extension().to_lower() in _SHADER_HOLDERS:
		for include: String in _named_files(path, _INCLUDE):
			add_resource(include)


## Adds the resources that an object holds. Of a text file that one is built into, only its own section counts.
func _add_properties(object: Object) -> void:
	for property: Dictionary in object.get_property_list():
		var value: Variant = object.get(str(property["name"])) if property["type"] == TYPE_OBJECT else null
		if value is not Resource or value is Script or _seen.has(value):
			continue
		var resource: Resource = value
		var file: String = resource.resource_path.get_slice("::", 0)
		_seen[resource] = true
		if file and (file == resource.resource_path or file.get_extension().to_lower() not in _TEXT_EXTENSIONS):
			add_resource(file)
			continue
		_add_file(file, resource.resource_path.get_slice("::", 1))
		_add_properties(resource)
		if resource is Shader and file:
			_named_files(file, _INCLUDE).map(add_resource)


## Adds what the importer reads besides the file itself. The rest of an .import file only says where
## this machine keeps the result.
func _add_import(path: String) -> void:
	imported.append(path)
	_add_file(path + ".import", "params")
	var others: Array[String] = []
	if GltfFiles.is_model(path):
		others = GltfFiles.in_model(path)
	elif path.get_extension().to_lower() == "obj":
		others = _named_files(path, r"(?m)^mtllib\s+(.*\S)")
	for other: String in others:
		if FileAccess.file_exists(other + ".import"):
			add_resource(other)
		else:
			_add_file(other)
	var settings: ConfigFile = ConfigFile.new()
	if settings.load(path + ".import") == OK:
		var script: String = settings.get_value("params", "import_script/path", "")
		if not script.is_empty():
			_add_file(resolve(script))


## The engine names a dependency as "path", or as "uid::type::path" with the path as a fallback.
static func resolve(dependency: String) -> String:
	var names: PackedStringArray = dependency.split("::")
	var id: int = ResourceUID.text_to_id(names[0])
	if id == ResourceUID.INVALID_ID:
		return names[0]
	return ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else names[-1]


static func _named_files(path: String, pattern: String) -> Array[String]:
	var files: Array[String] = []
	for found: RegExMatch in RegEx.create_from_string(pattern).search_all(FileAccess.get_file_as_string(path)):
		var name: String = resolve(found.get_string(1))
		files.append(name if name.is_absolute_path() else path.get_base_dir().path_join(name).simplify_path())
	return files
