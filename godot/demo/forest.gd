@warning_ignore("missing_tool")
extends BillboardForest
## The island's objects.

const Island := preload("island.gd")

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
## A ray is searched in pieces of this length, for trees that stand within this distance of them.
const _TREE_METRES := 20.0

## The kind of each standing tree, by its handle.
var _trees: Dictionary[int, int] = {}
var _models: Array[BillboardModel] = []
var _random := RandomNumberGenerator.new()


## One of the island's trees.
class Plant:
	var handle: int
	var kind: int
	var transform: Transform3D


func _init(island: Island, count: int) -> void:
	far_distance = _ROCKS_END_METRES
	for kind in _KINDS.size():
		var scene := (load("res://models/%s.glb" % _KINDS[kind]) as PackedScene).instantiate()
		_models.append(BillboardModel.from_scene(scene))
		scene.free()
	_random.seed = 1
	var places: Array = _KINDS.map(func(_kind: String) -> Array[Transform3D]: return [])
	for object in count:
		var ground := island.random_spot(_random)
		var own: Array[Transform3D] = places[_KINDS.find(_choose_kind(ground.y, island.peak))]
		own.append(Transform3D(Basis(Vector3.UP, _random.randf() * TAU) * _random.randf_range(0.9, 1.3), ground))
	for kind in _KINDS.size():
		var own: Array[Transform3D] = places[kind]
		for handle in add("object." + _KINDS[kind], _models[kind], own):
			if kind < _FIRST_ROCK:
				_trees[handle] = kind


## The first standing tree whose box a ray meets within [param reach] metres, or null. It no longer
## counts as standing.
func take_tree(from: Vector3, direction: Vector3, reach: float) -> Plant:
	var nearest := Plant.new()
	var metres := 0.0
	while metres < reach:
		for handle in get_objects_in(AABB(from + direction * metres, direction * _TREE_METRES).abs().grow(_TREE_METRES)):
			var place := get_object_transform(handle)
			if not _trees.has(handle) or from.distance_to(place.origin) >= reach:
				continue
			var inverse := place.affine_inverse()
			if _models[_trees[handle]].get_bounds().intersects_ray(inverse * from, inverse.basis * direction) != null:
				reach = from.distance_to(place.origin)
				nearest.handle = handle
				nearest.kind = _trees[handle]
				nearest.transform = place
		metres += _TREE_METRES
	return nearest if _trees.erase(nearest.handle) else null


## Adds a tree that was removed, with a new handle.
func replant(plant: Plant, place: Transform3D) -> void:
	plant.handle = add_object("object." + _KINDS[plant.kind], _models[plant.kind], place)


## Lets [method take_tree] find a tree again.
func put_back(plant: Plant) -> void:
	_trees[plant.handle] = plant.kind


func mode_name() -> String:
	return str(BillboardChunk.Mode.find_key(mode)).to_lower()


func _choose_kind(height: float, peak: float) -> String:
	if _random.randf() < _ROCK_SHARE:
		return "rock%d" % _random.randi_range(1, 3)
	var felt_height := height * _random.randf_range(0.6, 1.4)
	if felt_height > _BEACH_TOP_METRES:
		return "pine" if felt_height > peak * _PINE_LINE else "oak"
	return "hut" if _random.randf() < _HUT_SHARE else "palm%d" % _random.randi_range(1, 3)
