extends SceneTree
## Prints a chunk's box, and each kind's reach and distances. ChunkTests.cs prints the same.


func _initialize() -> void:
	var atlas := BillboardAtlas.open(OS.get_cmdline_user_args()[0])
	var kinds: Dictionary = JSON.parse_string(OS.get_cmdline_user_args()[1])
	var pole := BoxMesh.new()
	pole.size = Vector3(2, 30, 2)
	var model := BillboardModel.from_mesh(pole)
	var chunk := BillboardChunk.new()
	for id: String in kinds:
		for v: PackedFloat32Array in kinds[id]:
			var basis := Basis(Vector3(v[0], v[1], v[2]), Vector3(v[3], v[4], v[5]), Vector3(v[6], v[7], v[8]))
			chunk.add_object(id, model, Transform3D(basis, Vector3(v[9], v[10], v[11])))
	chunk.distance_scale = 2
	chunk.build(atlas, root.world_3d.scenario)
	var rows: Array[Array] = [_floats(chunk.get_box())]
	for id: String in kinds:
		if atlas.has_billboard(id):
			var entry := atlas.get_entry(id)
			var own := [entry.distance, entry.get_switch_distance(entry.scale), entry.get_far_distance(entry.scale)]
			rows.append(_floats(entry.reach) + own + [chunk.get_switch_distance(id), _far_distance(chunk, entry.page)])
	print("ranges: ", JSON.stringify(rows))
	quit()


## Where the page's last stage, which holds all its kinds, turns to the far material.
static func _far_distance(chunk: BillboardChunk, page: int) -> float:
	var last: BillboardChunk.Drawing.Stage = chunk._drawing._pages[page][-1]
	return maxf(last.batch.far_from, last.own[-1].end)


static func _floats(box: AABB) -> Array:
	return [box.position.x, box.position.y, box.position.z, box.end.x, box.end.y, box.end.z]
