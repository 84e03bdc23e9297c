## One billboard (impostor) as a plain mesh, for a [MeshInstance3D], a [GridMap], any [MultiMesh] or a scatter tool.
##
## It is saved as the cache's path and the id, and made again when it is loaded. It follows the newest
## atlas of that file, so a rebake or a mod's swap shows without any change to the scene.
## It changes when the game opens that file again, when a [BillboardBaker] finishes, and when the editor gets the focus back.
## It keeps its old atlas until the new one has loaded, and for good if the new file cannot be opened.
##
## A material override replaces the billboard's own material, so leave that empty. A [GridMap] has no visibility ranges,
## so a cell with this mesh is a billboard at any distance.
@tool
class_name BillboardMesh
extends ArrayMesh

const Page := preload("drawing/page.gd")

@export_file("*.cache") var cache := BillboardAtlas.PROJECT_CACHE:
	set(value):
		cache = value
		_reload()
## The definition's name, such as "object.palm". The mesh is empty while the cache has no such billboard.
@export var id := "":
	set(value):
		id = value
		_reload()
## Whether a MultiMesh's colour multiplies it. Turn it off beside a model that ignores that colour.
## The colour is linear in Forward+. In Compatibility it is sRGB, and must have an alpha of 1.
@export var takes_color := true:
	set(value):
		takes_color = value
		_build()

var _atlas: BillboardAtlas


## The mesh that all callers share for a cache and an id. [param atlas] saves looking one up.
static func find(cache_path: String, billboard_id: String, atlas: BillboardAtlas = null, colored := true) -> BillboardMesh:
	var key: Array = [cache_path, billboard_id, colored]
	var mesh := BillboardWorld._state.billboard_meshes.find(key) as BillboardMesh
	if mesh == null or [mesh.cache, mesh.id, mesh.takes_color] != key:
		mesh = BillboardMesh.new()
		mesh.cache = cache_path
		mesh.takes_color = colored
		mesh._atlas = atlas
		mesh.id = billboard_id
		BillboardWorld._state.billboard_meshes.put(key, mesh)
	return mesh


## Shows this file in every mesh that names res://billboards.cache. [BillboardBaker] calls it with the
## cache that it has baked, which holds the mods.
static func use_cache(path: String) -> void:
	BillboardWorld._state.cache_override = path
	refresh_all()


## Makes every mesh check whether its file has changed.
static func refresh_all() -> void:
	BillboardWorld._state.caches_changed.emit()


func _init() -> void:
	BillboardWorld._state.caches_changed.connect(_on_caches_changed)


func _validate_property(property: Dictionary) -> void:
	var name: String = property.name
	if name in ["_surfaces", "shadow_mesh"] or name.begins_with("surface_"):
		property.usage = PROPERTY_USAGE_NONE
	elif name == "id" and Engine.is_editor_hint():
		property.hint = PROPERTY_HINT_ENUM_SUGGESTION
		property.hint_string = ",".join(get_atlas().get_ids())


## The atlas that it is drawn from. If that has an error, the cache could not be opened.
func get_atlas() -> BillboardAtlas:
	if _atlas == null:
		_atlas = _find_atlas()
	return _atlas


## Null while the mesh is empty.
func get_entry() -> BillboardEntry:
	return get_atlas().get_entry(id) if id and get_atlas().has_billboard(id) else null


## Why the mesh is empty, or nothing.
func get_problem() -> String:
	if get_atlas().error != OK:
		return get_atlas().error_message
	return '%s has no billboard "%s"' % [cache, id.c_escape()] if get_entry() == null else ""


## The atlas of the file as it is now. The file is opened only if nobody holds that atlas.
func _find_atlas() -> BillboardAtlas:
	var override := BillboardWorld._state.cache_override
	var path := override if override and cache == BillboardAtlas.PROJECT_CACHE else cache
	return BillboardAtlas._share(path)


func _reload() -> void:
	if _atlas != null and _atlas.path != cache:
		_atlas = null
	_build()
	notify_property_list_changed()


## A cache that cannot be opened leaves the billboard as it was.
func _on_caches_changed() -> void:
	if _atlas == null:
		return
	var newest := _find_atlas()
	if newest != _atlas and newest.error == OK:
		_atlas = newest
		_build()


## The shader places the corners, from the corner number and entry index in UV. The positions are only
## for picking and bounds: they outline the model's box, and two unused vertices extend the AABB for culling.
func _build() -> void:
	clear_surfaces()
	var entry := get_entry()
	if entry == null:
		emit_changed()
		if id and not Engine.is_editor_hint():
			push_warning("bakeatlas: " + get_problem())
		return
	var vertices := PackedVector3Array()
	var numbers := PackedVector2Array()
	for corner in 4:
		vertices.append(entry.bounds.get_center() + Vector3((corner & 1) - 0.5, 0.5 - (corner >> 1), 0) * entry.bounds.size)
		numbers.append(Vector2(corner, (entry.index + 1) * (1 if takes_color else -1)))
	var arrays := []
	arrays.resize(ARRAY_MAX)
	arrays[ARRAY_VERTEX] = vertices + PackedVector3Array([entry.reach.position, entry.reach.end])
	arrays[ARRAY_TEX_UV] = numbers + numbers.slice(0, 2)
	arrays[ARRAY_INDEX] = PackedInt32Array(Page.QUAD_INDICES)
	add_surface_from_arrays(PRIMITIVE_TRIANGLES, arrays)
	surface_set_material(0, _atlas.get_material(entry.page))
