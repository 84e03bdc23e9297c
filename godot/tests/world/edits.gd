## Edits a chunk at random, and compares it with one that is built afresh from a plain list.
extends "stage.gd"

## The last has no billboard.
const _KINDS: Array[String] = ["hut", "rock1", "rock2", "palm1", "axe"]
const _ROUNDS := 3
const _EDITS := 60
const _HALF_SIDE := 20.0
## From all models, through the switches, to past the fading of small things.
const _DISTANCES: Array[float] = [30, 62, 75, 100, 180]

var _random := RandomNumberGenerator.new()
var _things: Dictionary[int, Thing] = {}


class Thing:
	var kind: String
	var transform: Transform3D
	var color := Color.WHITE


func run() -> void:
	_random.seed = 1
	report("edited chunk, switching", await _worst_difference(0))
	report("edited chunk, cross-fading", await _worst_difference(20))
	await _stale_handles()


func _worst_difference(fade_length: float) -> float:
	_things.clear()
	var edited := _new_chunk(fade_length)
	for object in 40:
		_add(edited, _KINDS[object % 2])
	build(edited)
	var worst := 0.0
	for number in _ROUNDS:
		for edit in _EDITS:
			_edit(edited)
		# A kind vanishes, which regroups the others.
		for handle: int in _things.keys():
			if _things[handle].kind == _KINDS[number]:
				_remove(edited, handle)
		edited.distance_scale = 1 + number / 8.0
		var fresh := _new_chunk(fade_length)
		fresh.layers = 2
		fresh.distance_scale = edited.distance_scale
		for thing: Thing in _things.values():
			var handle := fresh.add_object("object." + thing.kind, model(thing.kind), thing.transform)
			if thing.color != Color.WHITE:
				fresh.set_object_color(handle, thing.color)
		build(fresh)
		for distance in _DISTANCES:
			aim(distance, 2.5 * _HALF_SIDE, Vector3.ZERO)
			camera.cull_mask = 1
			var image := await shoot()
			var triangles := last_triangles()
			camera.cull_mask = 2
			var gap := difference(image, await shoot())
			# Equal counts show that both have switched alike.
			worst = maxf(worst, gap if triangles == last_triangles() and not is_nan(gap) else 1.0)
	camera.cull_mask = 1
	return worst


static func _new_chunk(fade_length: float) -> BillboardChunk:
	var chunk := BillboardChunk.new()
	chunk.fade_length = fade_length
	chunk.far_distance = 110
	return chunk


func _edit(chunk: BillboardChunk) -> void:
	var handle: int = _things.keys()[_random.randi() % _things.size()]
	match _random.randi() % 4:
		0:
			_add(chunk, _KINDS[_random.randi() % _KINDS.size()])
		1:
			_remove(chunk, handle)
		2:
			_things[handle].transform = _somewhere()
			chunk.move_object(handle, _things[handle].transform)
		3:
			_things[handle].color = Color.from_hsv(_random.randf(), 0.7, 1)
			chunk.set_object_color(handle, _things[handle].color)


func _add(chunk: BillboardChunk, kind: String) -> void:
	var thing := Thing.new()
	thing.kind = kind
	thing.transform = _somewhere()
	_things[chunk.add_object("object." + kind, model(kind), thing.transform)] = thing


func _remove(chunk: BillboardChunk, handle: int) -> void:
	chunk.remove_object(handle)
	_things.erase(handle)


func _somewhere() -> Transform3D:
	var basis := Basis(Vector3.UP, _random.randf() * TAU) * _random.randf_range(0.6, 1.3)
	var spot := Vector3(_random.randf(), _random.randf(), _random.randf()) * 2 - Vector3.ONE
	return Transform3D(basis, spot * _HALF_SIDE)


## Each of the eight edits reports an error.
func _stale_handles() -> void:
	aim(20)
	var chunk := BillboardChunk.new()
	var felled := chunk.add("object.hut", model("hut"), ORIGIN)[0]
	var foreign := BillboardChunk.new().add_object("object.hut", model("hut"), Transform3D.IDENTITY)
	build(chunk)
	chunk.remove_object(felled)
	report("pixels of a removed object", area(await shoot()))
	var standing := chunk.add_object("object.hut", model("hut"), Transform3D.IDENTITY)
	var before := await shoot()
	for handle: int in [felled, foreign]:
		chunk.set_object_color(handle, Color.RED)
		chunk.set_object_custom_data(handle, Color.RED)
		chunk.move_object(handle, Transform3D.IDENTITY.translated(Vector3.UP))
		chunk.remove_object(handle)
	report("change by stale handles", difference(await shoot(), before))
	build(chunk)
	chunk.remove_object(standing)
	report("pixels of an object removed after a second build", area(await shoot()))
