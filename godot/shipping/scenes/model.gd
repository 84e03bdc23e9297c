## Prints what a chunk would draw of some scenes.
extends SceneTree


func _initialize() -> void:
	var parts := _model_of("res://parts.tscn")
	print("box ", parts.get_bounds())
	var colors: PackedStringArray = []
	for mesh in parts.meshes:
		colors.append((mesh.surface_get_material(0) as BaseMaterial3D).albedo_color.to_html(false))
	print("colors ", " ".join(colors))

	var material: ShaderMaterial = _model_of("res://shader.tscn").meshes[0].surface_get_material(0)
	var own: Color = material.get_shader_parameter("own")
	print("own colour ", own.to_html(false))

	var posed := MeshInstance3D.new()
	posed.mesh = _triangle()
	posed.set_blend_shape_value(0, 0.5)
	print("shaped ", BillboardModel.from_scene(posed).get_bounds())
	var skeleton := Skeleton3D.new()
	skeleton.add_bone("only")
	skeleton.set_bone_pose_position(0, Vector3(0, 5, 0))
	skeleton.add_child(posed)
	posed.skeleton = ^".."
	print("bent ", BillboardModel.from_scene(skeleton).get_bounds())
	skeleton.free()

	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_mesh(0, _triangle(false))
	grid.set_cell_item(Vector3i.ZERO, 0)
	grid.set_cell_item(Vector3i(3, 0, 0), 0)
	print("grid ", BillboardModel.from_scene(grid).get_bounds())
	grid.free()
	quit()


static func _model_of(path: String) -> BillboardModel:
	var scene: PackedScene = load(path)
	var node := scene.instantiate()
	var model := BillboardModel.from_scene(node)
	node.free()
	return model


## Its sides are 1 m long. It can hang on a bone, and have a blend shape that makes them 3 m.
static func _triangle(can_move := true) -> Mesh:
	var corners := PackedVector3Array([Vector3.ZERO, Vector3.UP, Vector3.RIGHT])
	var arrays: Array = []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = corners
	var mesh := ArrayMesh.new()
	var shapes: Array[Array] = []
	if can_move:
		shapes.append(arrays.duplicate())
		shapes[0][Mesh.ARRAY_VERTEX] = Transform3D.IDENTITY.scaled(Vector3.ONE * 3) * corners
		arrays[Mesh.ARRAY_BONES] = PackedInt32Array([0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0])
		arrays[Mesh.ARRAY_WEIGHTS] = PackedFloat32Array([1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0])
		mesh.blend_shape_mode = Mesh.BLEND_SHAPE_MODE_NORMALIZED
		mesh.add_blend_shape("large")
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, shapes)
	return mesh
