## Workers build chunks at once from an atlas that has made nothing yet, while frames are drawn.
extends "stage.gd"

const _ROUNDS := 12
const _WORKERS := 4
const _KINDS: Array[String] = ["object.oak", "relit.oak", "object.hut"]


func run() -> void:
	mesh_lod_threshold = 0
	aim(46, 50)
	var chunks: Array[BillboardChunk] = []
	for number in _WORKERS:
		chunks.append(_build_one(number, find_world_3d().scenario))
	var wanted := await shoot()
	var worst := 0.0
	for number in _ROUNDS:
		chunks.clear()
		atlas = BillboardAtlas.open(CACHE)
		chunks = await _build_at_once()
		worst = maxf(worst, difference(await shoot(), wanted))
	report("chunks that workers built", worst)


func _build_at_once() -> Array[BillboardChunk]:
	var workers: Array[Thread] = []
	for number in _WORKERS:
		workers.append(Thread.new())
		workers[-1].start(_build_one.bind(number, find_world_3d().scenario))
	var chunks: Array[BillboardChunk] = []
	for worker in workers:
		while worker.is_alive():
			await shoot()
		var chunk: BillboardChunk = worker.wait_to_finish()
		chunks.append(chunk)
	return chunks


## Half of them are in their cross-fade, and coloured, for which meshes are copied.
func _build_one(number: int, scenario: RID) -> BillboardChunk:
	var chunk := BillboardChunk.new()
	chunk.fade_length = 20 * (number % 2)
	for kind in _KINDS.size():
		var place := Transform3D(Basis.IDENTITY, Vector3(12 * number - 18, 12 * kind - 14, 0))
		var handle := chunk.add_object(_KINDS[kind], model(_KINDS[kind].get_extension()), place)
		if number % 2 == 1:
			chunk.set_object_color(handle, Color.YELLOW)
	chunk.build(atlas, scenario)
	return chunk
