## An impostor atlas: the billboards and icons of one cache.
##
## A billboard is an impostor, a card with baked pictures that stands in for a distant model. It has one view, or
## several that are blended, as in Brucks's "Octahedral Impostors" (2018).
## Fog and tone mapping apply to it as they do to any material.
## [codeblock]
## var atlas := BillboardAtlas.open("res://billboards.cache")
## if atlas.error == OK:
##     add_child(atlas.create_instance("object.palm"))
## [/codeblock]
## The file is read at once and closed, so a bake can replace it. Its manifest and pages are then loaded in the background,
## and a member that needs one of them sooner waits for just that. What an atlas has made stays valid
## for as long as it is in use, except for RIDs, which live as long as the atlas.
##
## Loading goes on only while the scene tree's frames do, and stops if the atlas is dropped. The file stays in memory until
## its last page has loaded. Compressed pages are decoded if the graphics card cannot read them.
class_name BillboardAtlas
extends RefCounted

## Sent once, in a later frame than the one that opened the atlas, when no member waits any more. Also after a failure.
## Await it in the frame that opened the atlas. If nothing awaits it and the game draws a page at once, shaders are no longer
## compiled ahead. A [BillboardForest] needs no waiting: its objects appear as their pages become ready.
signal loaded

const CacheFile := preload("drawing/cache/cache_file.gd")
const Contents := preload("drawing/contents.gd")
const Loader := preload("drawing/loader.gd")
const Sprite := preload("drawing/cache/sprite.gd")
const InstanceBuffer := preload("drawing/instance_buffer.gd")

## The newest cache format that the addon reads.
const FORMAT := CacheFile.FORMAT
## The length of one instance in a MultiMesh's buffer. See [method make_buffer].
const FLOATS_PER_INSTANCE := 16
## The cache that the editor bakes. An exported game has it in its pack.
const PROJECT_CACHE := "res://billboards.cache"

## The file that it was read from. One in the project starts with res://.
var path := ""
## [constant OK], or why the atlas is empty: [constant ERR_FILE_NOT_FOUND],
## [constant ERR_FILE_CANT_OPEN], [constant ERR_FILE_UNRECOGNIZED] for some other kind of file,
## [constant ERR_FILE_CORRUPT], or [constant ERR_UNAVAILABLE] for a newer format or an older Godot.
var error: Error:
	get: return _contents.get_file().error
## The same in words, with the file's name.
var error_message: String:
	get: return _contents.get_file().error_message
## Whether billboards with baked light take their brightness and colour from the scene's lights. If
## not, they are as they were baked, times [member tint]. Relit ones always follow the scene.
## With fixed light, a billboard casts a shadow but receives none. In a cache that is too old to hold the
## models' sides, billboards with baked light always have fixed light.
## Set it right after opening, because a later change compiles shaders in the next frame.
var follows_light := true:
	set(value):
		follows_light = value
		_contents.set_light(tint, value)
## Multiplies billboards with fixed light, for the time of day. Setting it turns [member follows_light]
## off, so that a night is not darkened twice.
var tint := Color.WHITE:
	set(value):
		tint = value
		follows_light = false

var _contents: Contents
var _loader: Loader
var _entries: Dictionary[String, BillboardEntry]:
	get: return _contents.get_entries()
var _icons: Dictionary[String, Sprite]:
	get: return _contents.get_file().icons


func _init(cache_path := "") -> void:
	path = ProjectSettings.localize_path(cache_path)
	_contents = Contents.new(CacheFile.new(cache_path), BillboardWorld._state.materials)
	_loader = Loader.new(_contents, BillboardWorld._state.background, BillboardWorld._state.pipelines)
	_loader.finished.connect(_on_loaded)


## Reads a cache. The result is never null: after a failure it is empty, and [member error] says why.
static func open(cache_path: String) -> BillboardAtlas:
	var atlas := open_in_background(cache_path)
	atlas._contents.fetch()
	return atlas


## As [method open], but even the file is read later. Await [signal loaded], or ask [method is_ready].
## If a bake replaces the file before it is read, the atlas is that of the new file.
static func open_in_background(cache_path: String) -> BillboardAtlas:
	var atlas := BillboardAtlas.new(cache_path)
	BillboardWorld._state.atlases.put(CacheFile.identify(cache_path), atlas)
	# The meshes that follow the file take the atlas once it has loaded, even if the caller has dropped it.
	atlas._loader.start.call_deferred(atlas if BillboardWorld._state.has_followers() else null)
	return atlas


## Await this before you give a viewport another MSAA, and no frame waits for the pipelines that it needs. It
## changes the project setting for MSAA, for which Forward+ compiles ahead, so the scene's other materials gain too.
## Also await it at start-up if a viewport's MSAA differs from the project's.
static func prepare_msaa(mode: Viewport.MSAA) -> Signal:
	BillboardWorld._state.pipelines.prepare_msaa(mode)
	return BillboardWorld._state.pipelines.msaa_prepared


## The atlas of a file as it is now. The file is opened only if nobody holds that atlas.
static func _share(cache_path: String) -> BillboardAtlas:
	var atlas := BillboardWorld._state.atlases.find(CacheFile.identify(cache_path)) as BillboardAtlas
	# A damaged file ends with the same checksum as the one that a bake puts in its place.
	var is_usable := atlas != null and not (atlas.is_ready() and atlas.error != OK)
	return atlas if is_usable else open_in_background(ProjectSettings.localize_path(cache_path))


## Whether [member error], the ids and the entries can be had without waiting for the manifest.
func is_ready() -> bool:
	return _contents.is_read


## The names of the definitions that have a billboard.
func get_ids() -> PackedStringArray:
	return PackedStringArray(_entries.keys())


## The names of the definitions that have an icon.
func get_icon_ids() -> PackedStringArray:
	return PackedStringArray(_icons.keys())


## Whether a definition has a billboard.
func has_billboard(id: String) -> bool:
	return _entries.has(id)


## Whether a definition has an icon.
func has_icon(id: String) -> bool:
	return _icons.has(id)


## A billboard's page, size and distance. Null, with a message, if [param id] has none.
func get_entry(id: String) -> BillboardEntry:
	if not _entries.has(id):
		_report_missing("billboard", id)
		return null
	return _entries[id]


## A node to put where the model would stand, drawn at any distance. Null, with a message, if
## [param id] has no billboard.
func create_instance(id: String) -> GeometryInstance3D:
	var entry := get_entry(id)
	if entry == null:
		return null
	var instance := MultiMeshInstance3D.new()
	instance.multimesh = create_multimesh(entry.page, make_buffer(id, [Transform3D.IDENTITY]))
	instance.custom_aabb = entry.reach
	instance.gi_mode = GeometryInstance3D.GI_MODE_DISABLED
	return instance


## A [BillboardSwitch] that holds [param model], which has no parent yet, and shows its billboard instead
## from the entry's distance on, times the node's scale. The billboard is on the model's render layers, and casts a
## shadow if the model does. The model's LOD bias is raised if a level would lose parts of it before then. Without a billboard
## the model stays. For many objects, see [BillboardChunk].
func create_switch(id: String, model: Node3D) -> Node3D:
	var both := BillboardSwitch.new()
	if has_billboard(id):
		both.distance = _entries[id].get_switch_distance(_entries[id].scale)
		both._entry = _entries[id]
		both.billboard = create_instance(id)
		both.billboard.name = "Billboard"
		both.add_child(both.billboard)
		BillboardSwitch.copy_layers_and_shadows(both.billboard, model)
		model.visibility_parent = ^"../Billboard"
		BillboardWorld._state.mesh_levels.raise_bias(model, both.distance)
	both.add_child(model)
	return both


## A [BillboardMesh], which draws one billboard without custom data: in a [MeshInstance3D], a [GridMap]
## or any [MultiMesh]. Null, with a message, if [param id] has no billboard.
func get_billboard_mesh(id: String) -> Mesh:
	return BillboardMesh.find(path, id, self) if get_entry(id) != null else null


## A definition's icon. Null, with a message, if it has none.
func get_icon(id: String) -> Texture2D:
	if not _icons.has(id):
		_report_missing("icon", id)
		return null
	var icon := AtlasTexture.new()
	icon.atlas = _contents.get_page(_icons[id].page).textures["color"]
	icon.region = _icons[id].frames[0].rect
	icon.filter_clip = true
	return icon


## The number of pages. One MultiMesh draws the billboards of one page.
func get_page_count() -> int:
	return _contents.get_file().pages.size()


## Whether [method get_mesh] would return without waiting for the page to load. It never waits itself, and a
## page that is asked about is loaded before the others.
func is_page_ready(page: int) -> bool:
	return _loader.ask_for(page)


## The mesh that draws any billboard of a page in a MultiMesh, by its custom data. It carries the page's
## material. Elsewhere use [method get_billboard_mesh]. Null, with a message, for a page without billboards.
## Without custom data, this mesh draws the page's first billboard.
func get_mesh(page: int) -> Mesh:
	if not _contents.has_billboards(page):
		_report_missing("billboards on page", str(page))
		return null
	var mesh := _contents.get_page(page).get_mesh()
	_loader.set_ready(page, loaded.has_connections())
	return mesh


## The material of [method get_mesh].
func get_material(page: int) -> ShaderMaterial:
	var mesh := get_mesh(page)
	return mesh.surface_get_material(0) as ShaderMaterial if mesh != null else null


## A cheaper material for the same mesh, to override its own with from [method BillboardEntry.get_far_distance] on. It draws
## only cards, in one draw call. Null if the page's own material does that already.
## It casts the billboards' shadows too, so they need no other instance for that.
func get_far_material(page: int) -> ShaderMaterial:
	return _contents.get_page(page).get_far_material() if get_mesh(page) != null else null


## [method get_mesh] for the RenderingServer, valid for as long as this atlas is kept.
func get_mesh_rid(page: int) -> RID:
	var mesh := get_mesh(page)
	return mesh.get_rid() if mesh != null else RID()


## [method get_material] for the RenderingServer, valid for as long as this atlas is kept.
func get_material_rid(page: int) -> RID:
	var material := get_material(page)
	return material.get_rid() if material != null else RID()


## The buffer of a MultiMesh with 3D transforms, no colours and custom data. Buffers of billboards on
## one page can be joined, and are then one draw call. Each instance is 16 floats:
## [codeblock lang=text]
## basis.x.x  basis.y.x  basis.z.x  origin.x
## basis.x.y  basis.y.y  basis.z.y  origin.y
## basis.x.z  basis.y.z  basis.z.z  origin.z
## index % 1024  index / 1024  fade_begin  fade_length
## [/codeblock]
## The index is [member BillboardEntry.index], split because Compatibility keeps custom data as
## 16-bit floats. With a [param fade_length] above 0, the billboard dithers in over that many metres
## from [param fade_begin]. Empty, with a message, if [param id] has no billboard.
func make_buffer(
	id: String, transforms: Array[Transform3D], fade_begin := 0.0, fade_length := 0.0
) -> PackedFloat32Array:
	var entry := get_entry(id)
	if entry == null:
		return PackedFloat32Array()
	return InstanceBuffer.of_billboards(transforms, entry.index, fade_begin, fade_length)


## A MultiMesh that draws [param buffer], from [method make_buffer], with a page's mesh.
func create_multimesh(page: int, buffer: PackedFloat32Array) -> MultiMesh:
	var multimesh := MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_custom_data = true
	multimesh.mesh = get_mesh(page)
	@warning_ignore("integer_division")
	multimesh.instance_count = buffer.size() / FLOATS_PER_INSTANCE
	if not buffer.is_empty():
		multimesh.buffer = buffer
	return multimesh


## Why the baker gave a definition no billboard. Empty if it does not know the definition.
func _get_reason(id: String) -> String:
	return _contents.get_file().reasons.get(id, "")


func _on_loaded() -> void:
	if error == OK:
		BillboardWorld._state.caches_changed.emit()
	loaded.emit()


func _report_missing(what: String, name: String) -> void:
	var cause := "" if error == OK else " (%s)" % error_message
	push_error('bakeatlas: the cache has no %s "%s"%s' % [what, name.c_escape(), cause])
