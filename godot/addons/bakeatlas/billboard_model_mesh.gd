## A billboard's model as one mesh, for tools that take one mesh for each level of detail.
##
## The parts of the scene are merged with their transforms applied, without the importer's levels of detail, which
## can strip a tree of its leaves. Only the two properties are saved, so it follows a new import.
## It takes a MultiMesh's colour as its billboard does, by copies of the standard materials that would ignore it,
## and leans in the wind as its billboard does.
@tool
class_name BillboardModelMesh
extends ArrayMesh

const JoinedSurface := preload("drawing/scene/joined_surface.gd")
const Leaning := preload("drawing/leaning/leaning.gd")

## The mesh uses this billboard's AABB. Visibility ranges are measured to a box's centre, and with two centres there
## is a distance at which neither is drawn.
@export var billboard: BillboardMesh:
	set(value):
		if billboard != null:
			billboard.changed.disconnect(_follow_billboard)
		billboard = value
		if billboard != null:
			billboard.changed.connect(_follow_billboard)
		_follow_billboard()
## A [PackedScene] or a [Mesh].
@export_custom(PROPERTY_HINT_RESOURCE_TYPE, "PackedScene,Mesh") var model: Resource:
	set(value):
		model = value
		_build()

var _takes_color := true


func _init() -> void:
	BillboardWorld._state.materials.sways_changed.connect(_lean)


func _validate_property(property: Dictionary) -> void:
	var name: String = property.name
	if name in ["_surfaces", "shadow_mesh", "custom_aabb"] or name.begins_with("surface_"):
		property.usage = PROPERTY_USAGE_NONE


## Whether a MultiMesh's colour multiplies it. It does unless a [ShaderMaterial] ignores COLOR in its fragment().
func takes_color() -> bool:
	return _takes_color


func _follow_billboard() -> void:
	custom_aabb = billboard.get_aabb() if billboard != null else AABB()
	# A resource can be loaded on any thread.
	_lean.call_deferred()


func _lean() -> void:
	var leaning := BillboardWorld._state.leaning
	var entry := billboard.get_entry() if billboard != null else null
	var amount := leaning.get_amount(entry.id, entry.sway) if entry != null else 0.0
	var leans := amount != 0 and leaning.can_lean_mesh(self)
	for surface in get_surface_count():
		var original := Leaning.get_original(surface_get_material(surface))
		if leans:
			leaning.convert(original, Leaning.of_part(Transform3D.IDENTITY, amount), _show.bind(surface, original))
		else:
			_show(original, surface, original)


## The mesh may have been built again since the surface had [param original].
func _show(material: Material, surface: int, original: Material) -> void:
	if surface < get_surface_count() and Leaning.get_original(surface_get_material(surface)) == original:
		surface_set_material(surface, material)


func _build() -> void:
	clear_surfaces()
	var parts := _read_parts()
	var surfaces: Dictionary[Array, JoinedSurface] = {}
	for part in parts.meshes.size():
		for surface in parts.meshes[part].get_surface_count():
			var piece := JoinedSurface.new(parts.meshes[part], surface, parts.transforms[part])
			if surfaces.has(piece.key):
				surfaces[piece.key].append(piece.arrays)
			elif not piece.arrays.is_empty():
				surfaces[piece.key] = piece
	_takes_color = surfaces.values().all(func(surface: JoinedSurface) -> bool: return surface.can_take_color())
	for surface: JoinedSurface in surfaces.values():
		if _takes_color:
			surface.take_color()
		surface.add_to(self)
	_follow_billboard()


func _read_parts() -> BillboardModel:
	if model is Mesh:
		return BillboardModel.from_mesh(model as Mesh)
	if model is not PackedScene:
		return BillboardModel.new()
	var scene := (model as PackedScene).instantiate()
	var entry := billboard.get_entry() if billboard != null else null
	var parts := BillboardModel.from_scene(scene, entry.distance) if entry != null else BillboardModel.from_scene(scene)
	scene.free()
	return parts
