## What a forest's objects of one definition and model have in common.
@tool
extends RefCounted

var id: String
## Null for a species that is only ever a billboard.
var model: BillboardModel
## Null while its objects are models at any distance.
var entry: BillboardEntry
## Holds the model, and the billboard however it turns.
var box: AABB
## The model's longest side.
var size: float
## Where an object of scale 1 gives up its model. With 0 it never is one.
var switch_distance: float
## Whether any object has ever had a colour.
var is_colored := false
## The copies of its meshes that were last drawn. They are kept so that they are not made again for each near object.
var mesh_copies: Dictionary[Vector2i, Mesh] = {}


func _init(definition: String, near: BillboardModel) -> void:
	id = definition
	model = near
	if model != null:
		# The first call measures a mesh's levels of detail, which must not wait until a camera flies by.
		for mesh in model.meshes:
			BillboardChunk.get_lod_bias(mesh, 1, 1)


func look_up(atlas: BillboardAtlas, mode: BillboardChunk.Mode) -> void:
	var has_billboard := atlas != null and mode != BillboardChunk.Mode.MODELS and atlas.has_billboard(id)
	entry = atlas.get_entry(id) if has_billboard else null
	box = model.get_bounds() if model != null else AABB()
	size = box.get_longest_axis_size()
	if entry == null:
		return
	box = box.merge(entry.reach)
	size = entry.bounds.get_longest_axis_size()
	switch_distance = entry.get_switch_distance() if model != null and mode == BillboardChunk.Mode.MIXED else 0.0
