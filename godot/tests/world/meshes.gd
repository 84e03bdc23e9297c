## The plain mesh: where it draws, how it is saved, and what it follows.
extends "stage.gd"

const BillboardScenes := preload("res://addons/bakeatlas/editor/billboard_scenes.gd")

const _ID := "object.pine"


func run() -> void:
	mesh_lod_threshold = 0
	aim(50)
	var wanted := await shoot_node(atlas.create_instance(_ID))
	await _users(wanted)
	await _saved(wanted)
	await _level_scenes()
	await _joined_parts()
	await _instance_colors()


func _users(wanted: Image) -> void:
	var mesh := atlas.get_billboard_mesh(_ID)
	report("plain mesh in a MeshInstance3D", difference(await shoot_node(_instance(mesh)), wanted))
	var worst := 0.0
	for layout in 4:
		var many := MultiMeshInstance3D.new()
		many.multimesh = MultiMesh.new()
		many.multimesh.transform_format = MultiMesh.TRANSFORM_3D
		many.multimesh.use_colors = layout & 1
		many.multimesh.use_custom_data = layout & 2
		many.multimesh.mesh = mesh
		many.multimesh.instance_count = 1
		var floats := PackedFloat32Array([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0])
		floats.append_array([1, 1, 1, 1] if layout & 1 else [])
		floats.append_array([3, 7, 500, 9] if layout & 2 else [])
		many.multimesh.buffer = floats
		worst = maxf(worst, difference(await shoot_node(many), wanted))
	report("plain mesh in any MultiMesh", worst)
	var grid := GridMap.new()
	grid.cell_center_x = false
	grid.cell_center_y = false
	grid.cell_center_z = false
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_mesh(0, mesh)
	grid.set_cell_item(Vector3i.ZERO, 0)
	report("plain mesh in a GridMap", difference(await shoot_node(grid), wanted))


func _saved(wanted: Image) -> void:
	var node := BillboardInstance3D.new()
	node.id = _ID
	var bytes := 0
	var loaded: Array[Node] = []
	for root: Node in [_instance(atlas.get_billboard_mesh(_ID)), node]:
		var packed := PackedScene.new()
		packed.pack(root)
		root.free()
		ResourceSaver.save(packed, "user://saved.tscn")
		bytes = maxi(bytes, FileAccess.get_file_as_bytes("user://saved.tscn").size())
		packed = ResourceLoader.load("user://saved.tscn", "", ResourceLoader.CACHE_MODE_IGNORE)
		loaded.append(packed.instantiate())
	report("bytes of a saved scene", bytes)
	report("loaded scenes", await _worst(loaded, wanted))

	# In the mod's cache the pine is a hut.
	var swapped := await shoot_node(BillboardAtlas.open("res://modded.cache").create_instance(_ID))
	report("difference that the mod makes", difference(swapped, wanted))
	DirAccess.copy_absolute("res://modded.cache", "user://billboards.cache")
	BillboardMesh.use_cache("user://billboards.cache")
	report("loaded scenes after a mod's swap", await _worst(loaded, swapped))
	DirAccess.copy_absolute(CACHE, "user://billboards.cache")
	await _open_and_drop("user://billboards.cache")
	report("loaded scenes after a rebake", await _worst(loaded, wanted))
	FileAccess.open("user://billboards.cache", FileAccess.WRITE).store_string("cut short")
	BillboardMesh.refresh_all()
	report("loaded scenes after damage", await _worst(loaded, wanted))
	BillboardMesh.use_cache(CACHE)
	for root in loaded:
		root.free()


static func _open_and_drop(path: String) -> Signal:
	return BillboardAtlas.open(path).loaded


## Terrain3D takes the meshes of the nodes named *LOD?, in that order, copies them, and ignores their places.
func _level_scenes() -> void:
	DirAccess.remove_absolute("res://billboards/object.hut.tscn")
	report("problems in making scenes", BillboardScenes.new(CACHE).problems.size())
	var path := "res://billboards/object.hut.tscn"
	report("bytes of a model-and-billboard scene", FileAccess.get_file_as_bytes(path).size())
	var both := (load(path) as PackedScene).instantiate()
	var levels := both.find_children("*LOD?", "MeshInstance3D")
	report("levels that Terrain3D finds", levels.size())
	var wanted: Array[Image] = [await shoot_node(scene("hut")), await shoot_node(atlas.create_instance("object.hut"))]
	var boxes: Array[AABB] = []
	for level: MeshInstance3D in levels:
		var copy: ArrayMesh = level.mesh.duplicate()
		for surface in level.get_surface_override_material_count():
			copy.surface_set_material(surface, level.get_active_material(surface))
		report("Terrain3D's copy of " + level.name, difference(await shoot_node(_instance(copy)), wanted[int(level.name.right(1))]))
		boxes.append(copy.custom_aabb if copy.custom_aabb.has_volume() else copy.get_aabb())
	report("metres between the levels' centres", boxes[0].get_center().distance_to(boxes[1].get_center()))
	add_child(both)
	var distance := atlas.get_entry("object.hut").distance
	aim(distance - 2)
	report("triangles of that scene before its switch", await count_triangles())
	aim(distance + 2)
	report("triangles of that scene after its switch", await count_triangles())
	both.free()


func _joined_parts() -> void:
	var root := Node3D.new()
	for place: Transform3D in [
		Transform3D(Basis.from_scale(Vector3(-0.5, 1, 0.5)), Vector3(-3, 0, 0)),
		Transform3D(Basis(Vector3.UP, 1).scaled(Vector3(0.5, 0.5, 0.5)), Vector3(3, 2, 0)),
	]:
		var part := scene("hut")
		part.transform = place
		root.add_child(part)
		part.owner = root
	var packed := PackedScene.new()
	packed.pack(root)
	var joined := BillboardModelMesh.new()
	joined.model = packed
	report("joined mesh of mirrored and turned parts", difference(await shoot_node(_instance(joined)), await shoot_node(root)))


## Terrain3D's brush darkens each instance. A model whose shader ignores that has a billboard that ignores it too.
func _instance_colors() -> void:
	aim(50)
	var deaf := ShaderMaterial.new()
	deaf.shader = Shader.new()
	deaf.shader.code = "shader_type spatial; void fragment() { ALBEDO = vec3(0.5); }"
	for kind: String in ["standard materials", "a shader"]:
		var root := scene("hut")
		for part: MeshInstance3D in root.find_children("*", "MeshInstance3D"):
			part.material_override = deaf if kind == "a shader" else null
		var packed := PackedScene.new()
		packed.pack(root)
		root.free()
		var both := BillboardScenes._make(BillboardMesh.find(CACHE, "object.hut"), packed)
		for level: MeshInstance3D in both.get_children():
			var dark := mean(await shoot_node(_colored(level.mesh, Color(0.5, 0.5, 0.5))), 1)
			report("share of green that grey leaves %s with %s" % [level.name, kind], dark / mean(await shoot_node(_colored(level.mesh, Color.WHITE)), 1))
		both.free()


static func _colored(mesh: Mesh, color: Color) -> MultiMeshInstance3D:
	var many := MultiMeshInstance3D.new()
	many.multimesh = MultiMesh.new()
	many.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	many.multimesh.use_colors = true
	many.multimesh.mesh = mesh
	many.multimesh.instance_count = 1
	many.multimesh.set_instance_transform(0, Transform3D.IDENTITY)
	var is_linear := RenderingServer.get_current_rendering_method() != "gl_compatibility"
	many.multimesh.set_instance_color(0, color.srgb_to_linear() if is_linear else color)
	return many


func _worst(nodes: Array[Node], wanted: Image) -> float:
	var worst := 0.0
	for node in nodes:
		add_child(node)
		worst = maxf(worst, difference(await shoot(), wanted))
		remove_child(node)
	return worst


static func _instance(mesh: Mesh) -> MeshInstance3D:
	var instance := MeshInstance3D.new()
	instance.mesh = mesh
	return instance
