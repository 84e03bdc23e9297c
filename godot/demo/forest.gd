extends RefCounted
## The island's objects, in square chunks and without a node.

const Island := preload("island.gd")
const Swaying := preload("swaying.gd")

const _CHUNK_METRES := 64.0
const _KINDS: Array[String] = [
	"palm1", "palm2", "palm3", "oak", "pine", "rock1", "rock2", "rock3", "hut"
]
## The kinds before this one are trees.
const _FIRST_ROCK := 5
const _ROCKS_END_METRES := 700.0
const _ROCK_SHARE := 0.07
const _HUT_SHARE := 0.02
const _BEACH_TOP_METRES := 11.0
## Of the island's peak.
const _PINE_LINE := 0.33

## Null until the bake has ended.
var atlas: BillboardAtlas
var mode := BillboardChunk.Mode.MIXED

var _chunks: Dictionary[Vector2i, BillboardChunk] = {}
## For each chunk, the kind of each standing tree, by its handle.
var _trees: Dictionary[BillboardChunk, Dictionary] = {}
var _swaying := Swaying.new()
var _models: Array[BillboardModel] = []
var _scenario: RID
var _random := RandomNumberGenerator.new()


## One of the island's trees.
class Plant:
	var chunk: BillboardChunk
	var handle: int
	var kind: int
	var transform: Transform3D


func _init(island: Island, count: int, scenario: RID) -> void:
	_scenario = scenario
	_random.seed = 1
	# Keyed by the chunk's column and row, and the kind.
	var groups: Dictionary[Vector3i, Array] = {}
	for object in count:
		var ground := island.random_spot(_random)
		var chunk := Vector2i((Vector2(ground.x, ground.z) / _CHUNK_METRES).floor())
		var key := Vector3i(chunk.x, chunk.y, _KINDS.find(_choose_kind(ground.y, island.peak)))
		var basis := Basis(Vector3.UP, _random.randf() * TAU) * _random.randf_range(0.9, 1.3)
		if not groups.has(key):
			groups[key] = []
		groups[key].append(Transform3D(basis, ground))

	for kind in _KINDS.size():
		var scene := (load("res://models/%s.glb" % _KINDS[kind]) as PackedScene).instantiate()
		var model := BillboardModel.from_scene(scene)
		_models.append(_swaying.copy(model) if kind < _FIRST_ROCK else model)
		scene.free()
	for key in groups:
		var chunk: BillboardChunk = _chunks.get_or_add(Vector2i(key.x, key.y), BillboardChunk.new())
		chunk.far_distance = _ROCKS_END_METRES
		var trees: Dictionary = _trees.get_or_add(chunk, {})
		var transforms: Array[Transform3D] = []
		transforms.assign(groups[key])
		for handle in chunk.add("object." + _KINDS[key.z], _models[key.z], transforms):
			if key.z < _FIRST_ROCK:
				trees[handle] = key.z


func draw(new_mode: BillboardChunk.Mode) -> void:
	mode = new_mode
	for chunk: BillboardChunk in _chunks.values():
		chunk.mode = mode
		chunk.build(atlas, _scenario)


func set_distance_scale(scale: float) -> void:
	for chunk: BillboardChunk in _chunks.values():
		chunk.distance_scale = scale


## The first standing tree whose box a ray meets within [param reach] metres, or null. It no longer
## counts as standing.
func take_tree(from: Vector3, direction: Vector3, reach: float) -> Plant:
	var nearest: Plant
	for chunk in _trees:
		if chunk.get_box().intersects_ray(from, direction) == null:
			continue
		for handle: int in _trees[chunk]:
			var kind: int = _trees[chunk][handle]
			var transform := chunk.get_object_transform(handle)
			var inverse := transform.affine_inverse()
			var is_met := _models[kind].get_bounds().intersects_ray(inverse * from, inverse.basis * direction) != null
			if is_met and from.distance_to(transform.origin) < reach:
				reach = from.distance_to(transform.origin)
				nearest = Plant.new()
				nearest.chunk = chunk
				nearest.handle = handle
				nearest.kind = kind
				nearest.transform = transform
	if nearest != null:
		_trees[nearest.chunk].erase(nearest.handle)
	return nearest


## Adds a tree that was removed, with a new handle.
func replant(plant: Plant, transform: Transform3D) -> void:
	plant.handle = plant.chunk.add_object("object." + _KINDS[plant.kind], _models[plant.kind], transform)


## Lets [method take_tree] find a tree again.
func put_back(plant: Plant) -> void:
	_trees[plant.chunk][plant.handle] = plant.kind


func mode_name() -> String:
	return str(BillboardChunk.Mode.find_key(mode)).to_lower()


func _choose_kind(height: float, peak: float) -> String:
	if _random.randf() < _ROCK_SHARE:
		return "rock%d" % _random.randi_range(1, 3)
	var felt_height := height * _random.randf_range(0.6, 1.4)
	if felt_height > _BEACH_TOP_METRES:
		return "pine" if felt_height > peak * _PINE_LINE else "oak"
	return "hut" if _random.randf() < _HUT_SHARE else "palm%d" % _random.randi_range(1, 3)
