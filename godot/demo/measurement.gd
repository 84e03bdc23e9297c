extends RefCounted
## What a frame costs in each mode, from one camera in one run.

const Forest := preload("forest.gd")

## Shaders compile and buffers upload in these, and the engine's counts arrive a frame late.
const _SETTLING_FRAMES := 2
const _TIMED_USEC := 2_000_000


static func describe_frame() -> String:
	return (
		"%d triangles, %d draw calls"
		% [
			RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TOTAL_PRIMITIVES_IN_FRAME),
			RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TOTAL_DRAW_CALLS_IN_FRAME),
		]
	)


static func settle(forest: Forest, mode: BillboardChunk.Mode) -> void:
	forest.mode = mode
	forest.work_msec = INF
	while not forest.is_settled():
		await RenderingServer.frame_post_draw
	for frame in _SETTLING_FRAMES:
		await RenderingServer.frame_post_draw


static func compare(forest: Forest, viewport: Viewport) -> void:
	print(RenderingServer.get_current_rendering_method(), " on ", RenderingServer.get_video_adapter_name())
	var msec: Dictionary[BillboardChunk.Mode, float] = {}
	for mode: BillboardChunk.Mode in BillboardChunk.Mode.values():
		await settle(forest, mode)
		msec[mode] = await _frame_msec(viewport)
		print("%s: %.1f ms, %s" % [forest.mode_name(), msec[mode], describe_frame()])
	var ratio := msec[BillboardChunk.Mode.BILLBOARDS] / msec[BillboardChunk.Mode.MODELS]
	print("billboards / models: %.3f" % ratio)


## Times a frame of the forest's billboards, and one of billboards that are baked at the lowest quality.
static func compare_with_low(forest: Forest, viewport: Viewport) -> void:
	var own := forest.atlas
	var baker := BillboardBaker.new()
	baker.settings = "res://demo/low.lua"
	baker.cache = "user://low.cache"
	viewport.add_child(baker)
	baker.start.call_deferred()
	var result: BillboardBakeResult = await baker.finished
	if result.error:
		printerr(result.error)
		return
	var msec := PackedFloat64Array()
	for atlas: BillboardAtlas in [BillboardAtlas.open(result.cache_path), own]:
		forest.atlas = atlas
		await settle(forest, BillboardChunk.Mode.BILLBOARDS)
		msec.append(await _frame_msec(viewport))
	print("billboards / low: %.1f ms / %.1f ms = %.2f" % [msec[1], msec[0], msec[1] / msec[0]])


## The engine has frames in flight. Reading the picture back waits for them, before and after.
static func _frame_msec(viewport: Viewport) -> float:
	viewport.get_texture().get_image()
	var start := Time.get_ticks_usec()
	var frames := 0
	while Time.get_ticks_usec() - start < _TIMED_USEC:
		await RenderingServer.frame_post_draw
		frames += 1
	viewport.get_texture().get_image()
	return (Time.get_ticks_usec() - start) / 1000.0 / frames
