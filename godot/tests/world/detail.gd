## Compares near models in a chunk with the same models as scenes.
extends "stage.gd"


func run() -> void:
	size = Vector2i(320, 180)
	report("least share of a scene's triangles", minf(await _share(16, 1), await _share(1, 16)))
	await _whole_at_the_switch()
	await _built_by_a_thread()


## The importer rates levels of detail in the mesh's own units, whatever scale stands above it.
func _share(node_scale: float, object_scale: float) -> float:
	var least := INF
	var place := Transform3D.IDENTITY.scaled(Vector3.ONE * object_scale)
	for model_name: String in ["palm1", "oak", "rock1"]:
		var node := Node3D.new()
		var inner := scene(model_name)
		inner.scale *= node_scale
		node.add_child(inner)
		var chunk := BillboardChunk.new()
		chunk.add("object.without_billboard", BillboardModel.from_scene(node), [place])
		node.transform = place
		aim(400, 600, Vector3(0, 80, 0))
		await shoot_node(node)
		var as_scene := last_triangles()
		build(chunk)
		least = minf(least, float(await count_triangles()) / as_scene)
		chunk.clear()
	return least


## The oak is seen from just before its switch, as a 540p screen at 75 degrees shows it.
func _whole_at_the_switch() -> void:
	var distance := atlas.get_entry("object.oak").distance - 1
	aim(distance, distance * size.y / 352)
	mesh_lod_threshold = 0
	var whole := area(await shoot_node(scene("oak")))
	mesh_lod_threshold = 1
	report("oak's area at the switch, as a scene", area(await shoot_node(scene("oak"))) / whole)
	var chunk := chunk_of("oak")
	report("oak's area at the switch, in a chunk", area(await shoot()) / whole)
	var triangles := last_triangles()
	chunk.lod_bias = 0.01
	report("share of triangles with a low lod_bias", float(await count_triangles()) / triangles)
	chunk.clear()
	report("oak's area at the switch, in a node", area(await shoot_node(atlas.create_switch("object.oak", scene("oak")))) / whole)


## The main thread waits, as at the end of a loading screen. The meshes are copies that nothing has measured.
func _built_by_a_thread() -> void:
	var chunk := chunk_of("oak")
	var wanted := await shoot()
	chunk.clear()
	var oak := BillboardModel.new()
	oak.transforms = model("oak").transforms
	for mesh in model("oak").meshes:
		oak.meshes.append(mesh.duplicate())
	chunk.add("object.oak", oak, ORIGIN)
	var task := WorkerThreadPool.add_task(chunk.build.bind(BillboardAtlas.open(CACHE), find_world_3d().scenario))
	WorkerThreadPool.wait_for_task_completion(task)
	report("oak's area at the switch, built by a thread", area(await shoot()) / area(wanted))
