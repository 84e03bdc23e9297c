## Prints the microseconds that it takes to build a chunk, to remove one of its objects, and to zoom.
extends SceneTree

const _OBJECTS := 2000
const _REMOVALS := 200
const _KINDS: Array[String] = ["palm1", "oak", "pine", "rock2", "hut"]
const _CHUNK_METRES := 256.0


func _initialize() -> void:
	seed(1)
	var atlas := BillboardAtlas.open("res://billboards.cache")
	var models: Array[BillboardModel] = []
	var places: Array[Array] = []
	for kind in _KINDS:
		var scene := (load("res://models/%s.glb" % kind) as PackedScene).instantiate()
		models.append(BillboardModel.from_scene(scene))
		scene.free()
		var transforms: Array[Transform3D] = []
		while transforms.size() * _KINDS.size() < _OBJECTS:
			var basis := Basis(Vector3.UP, randf() * TAU) * randf_range(0.9, 1.3)
			transforms.append(Transform3D(basis, Vector3(randf(), randf() / 10, randf()) * _CHUNK_METRES))
		places.append(transforms)
	# The first round also measures the meshes and makes the materials, and is not printed.
	for number in 1 + int(OS.get_cmdline_user_args()[0]):
		var chunk := BillboardChunk.new()
		var handles: Array[int] = []
		for kind in _KINDS.size():
			handles.append_array(chunk.add("object." + _KINDS[kind], models[kind], places[kind]))
		handles.shuffle()
		var start := Time.get_ticks_usec()
		chunk.build(atlas, root.world_3d.scenario)
		var built := Time.get_ticks_usec()
		for removal in _REMOVALS:
			chunk.remove_object(handles[removal])
		var removed := Time.get_ticks_usec()
		chunk.distance_scale = 4
		if number > 0:
			prints("figure zoom", Time.get_ticks_usec() - removed)
			prints("figure build", built - start)
			prints("figure removal", float(removed - built) / _REMOVALS)
	quit()
