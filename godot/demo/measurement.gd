extends RefCounted
## What a frame costs in each mode, from one camera in one run.

const Forest := preload("forest.gd")

## Shaders compile and buffers upload in these, and the engine's counts arrive a frame late.
const _SETTLING_FRAMES := 3
const _TIMED_FRAMES := 5


static func describe_frame() -> String:
	return (
		"%d triangles, %d draw calls"
		% [
			RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TOTAL_PRIMITIVES_IN_FRAME),
			RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TOTAL_DRAW_CALLS_IN_FRAME),
		]
	)


static func settle() -> void:
	for frame in _SETTLING_FRAMES:
		await RenderingServer.frame_post_draw


static func compare(forest: Forest) -> void:
	print(RenderingServer.get_current_rendering_method(), " on ", RenderingServer.get_video_adapter_name())
	var msec: Dictionary[BillboardChunk.Mode, float] = {}
	for mode: BillboardChunk.Mode in BillboardChunk.Mode.values():
		forest.draw(mode)
		await settle()
		msec[mode] = await _frame_msec()
		print("%s: %.1f ms, %s" % [forest.mode_name(), msec[mode], describe_frame()])
	var ratio := msec[BillboardChunk.Mode.BILLBOARDS] / msec[BillboardChunk.Mode.MODELS]
	print("billboards / models: %.3f" % ratio)


## A mean, because the engine has frames in flight and single ones say little.
static func _frame_msec() -> float:
	var start := Time.get_ticks_usec()
	for frame in _TIMED_FRAMES:
		await RenderingServer.frame_post_draw
	return (Time.get_ticks_usec() - start) / 1000.0 / _TIMED_FRAMES
