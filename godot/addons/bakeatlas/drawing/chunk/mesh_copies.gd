## Copies of a game's meshes whose standard materials fade out, show an instance's colour, or lean in the wind. The
## game's own are never changed, and a [ShaderMaterial] only leans.
@tool
extends RefCounted

const FlattenedPart := preload("../scene/flattened_part.gd")
const MeshLevels := preload("../mesh_levels.gd")


## The mesh dithers out over [param length] metres from [param begin], unless the length is 0. A new copy starts to
## lean with the next deferred calls. For the main thread only.
static func find(mesh: Mesh, begin: float, length: float, is_colored: bool, lean: Vector4) -> Mesh:
	if length == 0 and not is_colored and lean.w == 0:
		return mesh
	var key: Array = [mesh.get_instance_id(), begin, length, is_colored, lean]
	var copy := BillboardWorld._state.mesh_copies.find(key) as Mesh
	if copy == null:
		copy = _copy(mesh, begin, length, is_colored) if length > 0 or is_colored else mesh.duplicate()
		if lean.w != 0:
			for surface in copy.get_surface_count():
				var show := func(material: Material) -> void: FlattenedPart.set_material(copy, surface, material)
				BillboardWorld._state.leaning.convert(copy.surface_get_material(surface), lean, show)
		BillboardWorld._state.mesh_copies.put(key, copy)
	return copy


## Whether the mesh's materials read vertex colours, and so an instance's colour, as sRGB.
static func has_srgb_colors(mesh: Mesh) -> bool:
	for surface in mesh.get_surface_count():
		var material := mesh.surface_get_material(surface) as BaseMaterial3D
		if material != null and material.vertex_color_use_as_albedo and material.vertex_color_is_srgb:
			return true
	return false


static func _copy(mesh: Mesh, begin: float, length: float, is_colored: bool) -> Mesh:
	var copy: Mesh = _without_hidden_colors(mesh as ArrayMesh) if is_colored and mesh is ArrayMesh else mesh.duplicate()
	for surface in mesh.get_surface_count():
		var original := mesh.surface_get_material(surface)
		if original is ShaderMaterial:
			continue
		var material: BaseMaterial3D = original.duplicate() if original != null else StandardMaterial3D.new()
		if length > 0:
			material.distance_fade_mode = BaseMaterial3D.DISTANCE_FADE_PIXEL_DITHER
			# The engine fades out when the two distances are swapped.
			material.distance_fade_min_distance = begin + length
			material.distance_fade_max_distance = begin
		if is_colored and not material.vertex_color_use_as_albedo:
			material.vertex_color_use_as_albedo = true
			material.vertex_color_is_srgb = has_srgb_colors(mesh)
		FlattenedPart.set_material(copy, surface, material)
	return copy


## COLOR is the instance's colour times the vertex's. So vertex colours that a material did not show, such
## as weights for wind, must be removed.
static func _without_hidden_colors(mesh: ArrayMesh) -> ArrayMesh:
	var hiding: Array[int] = []
	for surface in mesh.get_surface_count():
		var material := mesh.surface_get_material(surface)
		var shows := material is ShaderMaterial or (material != null and (material as BaseMaterial3D).vertex_color_use_as_albedo)
		if not shows and mesh.surface_get_format(surface) & Mesh.ARRAY_FORMAT_COLOR:
			hiding.append(surface)
	if hiding.is_empty():
		return mesh.duplicate()
	var copy := ArrayMesh.new()
	for surface in mesh.get_surface_count():
		var arrays := mesh.surface_get_arrays(surface)
		var format := mesh.surface_get_format(surface)
		if surface in hiding:
			arrays[Mesh.ARRAY_COLOR] = null
			format &= ~Mesh.ARRAY_FORMAT_COLOR
		copy.add_surface_from_arrays(mesh.surface_get_primitive_type(surface), arrays, [], MeshLevels.read(mesh, surface), format)
		copy.surface_set_material(surface, mesh.surface_get_material(surface))
	return copy
