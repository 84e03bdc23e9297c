## The meshes that a [BillboardChunk] draws for one definition when it is near. Make one for each
## definition, and share it between chunks. The game's meshes and materials are never changed.
class_name BillboardModel
extends RefCounted

## Each part's mesh.
var meshes: Array[Mesh] = []
## Each part's place in the model.
var transforms: Array[Transform3D] = []

var _fading: Dictionary[Vector3, Mesh] = {}


static func from_mesh(mesh: Mesh) -> BillboardModel:
	var model := BillboardModel.new()
	model.meshes.append(mesh)
	model.transforms.append(Transform3D.IDENTITY)
	return model


## Takes the visible meshes of [param root] and below it. The nodes can be freed afterwards.
static func from_scene(root: Node) -> BillboardModel:
	var model := BillboardModel.new()
	model._collect(root, Transform3D.IDENTITY)
	return model


## The box around all parts.
func get_bounds() -> AABB:
	var bounds := AABB()
	for part in meshes.size():
		var box := transforms[part] * meshes[part].get_aabb()
		bounds = box if part == 0 else bounds.merge(box)
	return bounds


## A copy of a part whose standard materials dither out over [param length] metres from [param begin].
func get_fading_mesh(part: int, begin: float, length: float) -> Mesh:
	var key := Vector3(part, begin, length)
	if not _fading.has(key):
		var mesh: Mesh = meshes[part].duplicate()
		for surface in mesh.get_surface_count():
			_set_material(mesh, surface, _fade(mesh.surface_get_material(surface), begin, length))
		_fading[key] = mesh
	return _fading[key]


func _collect(node: Node, place: Transform3D) -> void:
	var spatial := node as Node3D
	if spatial != null:
		if not spatial.visible:
			return
		place *= spatial.transform
	var instance := node as MeshInstance3D
	if instance != null and instance.mesh != null:
		meshes.append(_with_overrides(instance))
		transforms.append(place)
	for child in node.get_children():
		_collect(child, place)


## A MultiMesh knows only the mesh's own materials.
static func _with_overrides(instance: MeshInstance3D) -> Mesh:
	var mesh := instance.mesh
	for surface in mesh.get_surface_count():
		var material := instance.get_active_material(surface)
		if material != mesh.surface_get_material(surface):
			if mesh == instance.mesh:
				mesh = mesh.duplicate()
			_set_material(mesh, surface, material)
	return mesh


static func _set_material(mesh: Mesh, surface: int, material: Material) -> void:
	if mesh is PrimitiveMesh:
		(mesh as PrimitiveMesh).material = material
	else:
		mesh.surface_set_material(surface, material)


static func _fade(material: Material, begin: float, length: float) -> Material:
	if material is ShaderMaterial:
		return material
	var copy: BaseMaterial3D = material.duplicate() if material != null else StandardMaterial3D.new()
	copy.distance_fade_mode = BaseMaterial3D.DISTANCE_FADE_PIXEL_DITHER
	# The engine fades out when the two distances are swapped.
	copy.distance_fade_min_distance = begin + length
	copy.distance_fade_max_distance = begin
	return copy
