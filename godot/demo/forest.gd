extends RefCounted
## The island's objects, in square chunks and without a node.

const Island := preload("island.gd")

const _CHUNK_METRES := 64.0
const _KINDS: Array[String] = [
	"palm1", "palm2", "palm3", "oak", "pine", "rock1", "rock2", "rock3", "hut"
]
## The screen that the sample game's sprites are sized for, in pixels.
const _BAKED_SCREEN_HEIGHT := 1080.0
const _ROCK_SHARE := 0.07
const _HUT_SHARE := 0.02
const _BEACH_TOP_METRES := 11.0
## Of the island's peak.
const _PINE_LINE := 0.33

## Null until the bake has ended.
var atlas: BillboardAtlas
var mode := BillboardChunk.Mode.MIXED

var _chunks: Dictionary[Vector2i, BillboardChunk] = {}
var _scenario: RID
var _random := RandomNumberGenerator.new()


func _init(island: Island, count: int, models_folder: String, scenario: RID) -> void:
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

	var models: Array[BillboardModel] = []
	for kind in _KINDS:
		models.append(_load_model(models_folder.path_join(kind + ".glb")))
	for key in groups:
		var chunk: BillboardChunk = _chunks.get_or_add(Vector2i(key.x, key.y), BillboardChunk.new())
		var transforms: Array[Transform3D] = []
		transforms.assign(groups[key])
		chunk.add("object." + _KINDS[key.z], models[key.z], transforms)


func draw(new_mode: BillboardChunk.Mode) -> void:
	mode = new_mode
	for chunk: BillboardChunk in _chunks.values():
		chunk.mode = mode
		chunk.distance_scale = DisplayServer.window_get_size().y / _BAKED_SCREEN_HEIGHT
		chunk.build(atlas, _scenario)


func mode_name() -> String:
	return str(BillboardChunk.Mode.find_key(mode)).to_lower()


func _choose_kind(height: float, peak: float) -> String:
	if _random.randf() < _ROCK_SHARE:
		return "rock%d" % _random.randi_range(1, 3)
	var felt_height := height * _random.randf_range(0.6, 1.4)
	if felt_height > _BEACH_TOP_METRES:
		return "pine" if felt_height > peak * _PINE_LINE else "oak"
	return "hut" if _random.randf() < _HUT_SHARE else "palm%d" % _random.randi_range(1, 3)


## The sample game is outside this project, so its models are loaded as a mod's would be.
static func _load_model(path: String) -> BillboardModel:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	if document.append_from_file(path, state) != OK:
		return null
	var scene := document.generate_scene(state)
	var model := BillboardModel.from_scene(scene)
	scene.free()
	return model
