## Zoom, the fading of small things, and the scale of an object. A billboard has few triangles.
extends "stage.gd"


func run() -> void:
	mesh_lod_threshold = 0
	await _zoom()
	await _small_things()
	await _scaled_switch()
	await _scaled_chunk()
	await _orthographic()


func _zoom() -> void:
	aim(150)
	for fade_length: float in [0, 10]:
		var chunk := chunk_of("hut")
		chunk.fade_length = fade_length
		build(chunk)
		var counts: Array[int] = []
		for scale: float in [1, 8, 1]:
			chunk.distance_scale = scale
			counts.append(await count_triangles())
		report("triangles before and after a zoom, fade %d" % fade_length, maxi(counts[0], counts[2]))
		report("triangles during a zoom, fade %d" % fade_length, counts[1])
		chunk.clear()
	# The tangent of half of this is a quarter of that of 45 degrees.
	camera.fov = 28.0725
	report("distance scale of a camera", BillboardChunk.get_distance_scale(camera, size.y / 2.0, 90))


func _small_things() -> void:
	for case: Array in [["billboard", "object.rock2", 200.0], ["model", "object.absent", 200.0], ["model with a billboard", "object.rock2", 20.0]]:
		var far: float = case[2]
		var chunk := BillboardChunk.new()
		chunk.add(str(case[1]), model("rock2"), ORIGIN)
		chunk.small_size = 6
		chunk.far_distance = far
		build(chunk)
		var areas: Array[float] = []
		for share: float in [0.9, 1.12, 1.6]:
			aim(far * share, 6, Vector3.ZERO)
			areas.append(area(await shoot()))
		report("share of a small %s half way out" % case[0], areas[1] / areas[0])
		report("pixels and triangles of a small %s beyond that" % case[0], areas[2] + last_triangles())
		chunk.small_size = 1
		report("share of a %s that is not small" % case[0], area(await shoot()) / areas[0])
		chunk.clear()


func _scaled_switch() -> void:
	var parent := Node3D.new()
	parent.add_child(atlas.create_switch("object.hut", scene("hut")))
	add_child(parent)
	aim(2 * atlas.get_entry("object.hut").distance, 30)
	report("triangles of a switch at twice its distance", await count_triangles())
	parent.scale = Vector3.ONE * 3
	report("triangles of that switch at a scale of 3", await count_triangles())
	parent.free()


func _scaled_chunk() -> void:
	var huge := Transform3D(Basis.IDENTITY * 5, Vector3.ZERO)
	var distance := atlas.get_entry("object.hut").distance
	for fade_length: float in [0, 10]:
		var chunk := BillboardChunk.new()
		chunk.fade_length = fade_length
		var hut := chunk.add_object("object.hut", model("hut"), huge)
		build(chunk)
		var counts: Array[int] = []
		for step: Array in [[huge, 4], [huge, 7], [Transform3D.IDENTITY, 4], [huge, 4]]:
			var place: Transform3D = step[0]
			var times: float = step[1]
			chunk.move_object(hut, place)
			aim(times * distance, 60)
			counts.append(await count_triangles())
		report("triangles of a fivefold hut four times as far, fade %d" % fade_length, mini(counts[0], counts[3]))
		report("triangles of it seven times as far, or shrunk, fade %d" % fade_length, maxi(counts[1], counts[2]))
		chunk.clear()


## At the switch the baked lens shows 2 tan(37.5 degrees) = 1.53 metres for each metre of distance.
func _orthographic() -> void:
	var sharp_from := 1.53 * atlas.get_entry("object.hut").distance
	for form: String in ["chunk", "switch"]:
		var planted := plant("hut", form)
		for view: Array in [["zoomed in from afar", 0.9, 500], ["zoomed out from close by", 1.1, 10]]:
			var share: float = view[1]
			var distance: float = view[2]
			aim(distance)
			camera.set_orthogonal(share * sharp_from, 1, 1000)
			planted.set("distance_scale", BillboardChunk.get_distance_scale(camera, size.y))
			report("triangles of a %s, %s" % [form, view[0]], await count_triangles())
		take_away(planted)
