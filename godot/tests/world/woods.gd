## Whole trees from every side, and woods from far away.
extends "stage.gd"


func run() -> void:
	mesh_lod_threshold = 0
	await _walk_round_a_palm()
	for id: String in ["object.hut", "relit.hut"]:
		await _far_wood(id)
	for id: String in ["object.hut", "relit.oak"]:
		await _scattered(id)


## The palm leans, and its trunk is a few pixels wide. It is passed closely where its picture is seen edge-on.
func _walk_round_a_palm() -> void:
	aim(45, 11, Vector3(0, 4, 0))
	var most := 0
	for degrees: float in [0, 45, 82, 85, 88, 90, 92, 95, 98, 180, 265, 272]:
		var palm := atlas.create_instance("object.palm3")
		palm.rotation_degrees.y = degrees
		most = maxi(most, _count_pieces(await shoot_node(palm)))
	report("pieces of a palm, from the worst side", most)


## Each is about a pixel high, and many stand behind each other. Huts stand for the trees, because the engine thins
## the cut-out leaves of a model that far away, and would not give the right area.
func _far_wood(id: String) -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var places: Array[Transform3D] = []
	for tree in 600:
		var spot := Vector3(random.randf_range(-50, 50), 0, random.randf_range(-200, 200))
		places.append(Transform3D(Basis(Vector3.UP, random.randf() * TAU), spot))
	aim(3000, 400, Vector3.ZERO)
	camera.look_at_from_position(Vector3(0, 500, 3000), Vector3.ZERO)
	var wanted := area(await shoot_node(scenes("hut", places)))
	var chunk := BillboardChunk.new()
	chunk.add(id, null, places)
	build(chunk)
	report("canopy of a far wood of %s, over its models'" % id, area(await shoot()) / wanted)


## No two touch, so together they have the area of one that is seen from close by, times their number.
func _scattered(id: String) -> void:
	const SIDE := 48
	camera.transform = Transform3D(Basis.IDENTITY, Vector3(0, 5, 100))
	camera.set_orthogonal(14, 1, 200)
	var square_metres := _covered_metres(await shoot_node(scene(id.get_extension())))
	var places: Array[Transform3D] = []
	for number in SIDE * SIDE:
		var cell := Vector3(number % SIDE + 0.5 - SIDE / 2.0, floori(number / float(SIDE)) + 0.5 - SIDE / 2.0, 0)
		places.append(Transform3D(Basis.IDENTITY, 20 * cell + 5 * Vector3(fmod(0.382 * number, 1), fmod(0.755 * number, 1), 0)))
	var chunk := BillboardChunk.new()
	chunk.add(id, null, places)
	build(chunk)
	camera.size = 20 * (SIDE + 1)
	size *= 2
	msaa_3d = MSAA_4X
	report("area of tiny scattered %s with MSAA, over the right one" % id, _covered_metres(await shoot()) / places.size() / square_metres)
	msaa_3d = MSAA_DISABLED
	size /= 2


func _covered_metres(image: Image) -> float:
	var pixels := 0.0
	for y in size.y:
		for x in size.x:
			pixels += image.get_pixel(x, y).a
	return pixels * (camera.size / size.y) ** 2


## Parts that touch nowhere, not counting specks.
static func _count_pieces(image: Image) -> int:
	var left: Dictionary[Vector2i, bool] = {}
	for y in image.get_height():
		for x in image.get_width():
			if image.get_pixel(x, y).a > 0.5:
				left[Vector2i(x, y)] = true
	var speck := left.size() / 30.0
	var pieces := 0
	while not left.is_empty():
		var piece: Array[Vector2i] = [left.keys()[0]]
		left.erase(piece[0])
		for at in piece:
			for neighbour in 9:
				var beside := at + Vector2i(neighbour % 3 - 1, floori(neighbour / 3.0) - 1)
				if left.erase(beside):
					piece.append(beside)
		pieces += int(piece.size() > speck)
	return pieces
