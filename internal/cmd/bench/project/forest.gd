## Prints what a BillboardForest costs, in milliseconds and bytes. The arguments are the number of runs, of
## the trees that are drawn, and of the objects that are planted.
extends SceneTree

const Stage := preload("stage.gd")
const Trees := preload("trees.gd")

## The camera's height over the clearing in metres, and its pitch and yaw in degrees.
const _VIEWS: Dictionary[String, Vector3] = {"ground": Vector3(1.7, 4, 20), "hill": Vector3(45, -12, 110)}
## A way that has been drawn for this long from one view sits out the other runs.
const _MOST_MSEC_A_WAY := 8000.0
## A flight goes one metre a frame, low enough for the trees below to become models.
const _FLIGHT_METRES := 2000
const _FLIGHT_HEIGHT_METRES := 15.0
## A level has this many nodes for each object that a script would plant.
const _PLACED_SHARE := 0.01
const _IDLE_FRAMES := 100

var _low := BillboardAtlas.open("res://low.cache")
var _medium := BillboardAtlas.open("res://medium.cache")


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	await RenderingServer.frame_post_draw
	await _time_frames(int(arguments[0]), int(arguments[1]))
	await _time_planting_and_flight(int(arguments[2]))
	await _time_placing(ceili(int(arguments[2]) * _PLACED_SHARE))
	await _time_opening(int(arguments[0]))
	quit()


func _time_frames(runs: int, count: int) -> void:
	var trees := Trees.new(_medium, count)
	var stages: Dictionary[String, Stage] = {}
	for way: String in ["low", "medium", "plain", "models"]:
		stages[way] = Stage.new(trees.radius)
		root.add_child(stages[way])
	var forests: Array[BillboardForest] = [trees.add_forest(stages["low"], _low), trees.add_forest(stages["medium"], _medium)]
	trees.add_plain_quads(stages["plain"])
	trees.add_models(stages["models"])
	for view in _VIEWS:
		for stage: Stage in stages.values():
			stage.camera.position.y = _VIEWS[view].x
			stage.camera.rotation_degrees = Vector3(_VIEWS[view].y, _VIEWS[view].z, 0)
		for forest in forests:
			await _time_scripts_until(forest.is_settled)
		var spent: Dictionary[String, float] = {}
		# The first frame also compiles shaders, and is not printed.
		for way in stages:
			await stages[way].time_frame()
			spent[way] = 0
		for run in runs:
			for way in stages:
				if spent[way] < _MOST_MSEC_A_WAY:
					var msec := await stages[way].time_frame()
					spent[way] += msec
					prints("figure", way + "-" + view, msec)
	for stage: Stage in stages.values():
		stage.free()


## The stage is never drawn here, so these are the times of the scripts alone.
func _time_planting_and_flight(count: int) -> void:
	var stage := Stage.new(1)
	stage.camera.position.y = _FLIGHT_HEIGHT_METRES
	root.add_child(stage)
	var trees := Trees.new(_medium, count)
	var metres := mini(_FLIGHT_METRES, int(trees.radius))
	await RenderingServer.frame_post_draw
	var memory := OS.get_static_memory_usage()
	var start := Time.get_ticks_usec()
	var forest := trees.add_forest(stage, _medium)
	var add_msec := _msec_since(start)
	var planting := await _time_scripts_until(forest.is_settled)
	prints("figure add", add_msec)
	prints("figure planting", add_msec + _sum(planting))
	prints("figure planting-frames", planting.size())
	prints("figure longest-planting", planting.max())
	prints("figure memory", OS.get_static_memory_usage() - memory)
	var flight := await _time_scripts_until(func() -> bool:
		var spot := Vector2(stage.camera.position.x, stage.camera.position.z) + Vector2.from_angle(1)
		stage.camera.position = Vector3(spot.x, Stage.height_at(spot) + _FLIGHT_HEIGHT_METRES, spot.y)
		return spot.length() >= metres)
	prints("figure longest-flight", flight.max())
	prints("figure mean-flight", _sum(flight) / flight.size())
	stage.free()


## Nodes below a forest, against what the engine takes to make them.
func _time_placing(count: int) -> void:
	var stage := Stage.new(1)
	root.add_child(stage)
	var trees := Trees.new(_medium, count)
	var forest := BillboardForest.new()
	forest.atlas = _medium
	forest.work_msec = 100
	await RenderingServer.frame_post_draw
	var start := Time.get_ticks_usec()
	var nodes := trees.make_nodes()
	stage.add_child(nodes)
	prints("figure nodes", count)
	prints("figure instantiating", _msec_since(start))
	stage.add_child(forest)
	nodes.reparent(forest)
	prints("figure placing", _sum(await _time_scripts_until(forest.is_settled)))
	var last_frame := Engine.get_process_frames() + _IDLE_FRAMES
	var idle := await _time_scripts_until(func() -> bool: return forest.is_settled() and Engine.get_process_frames() >= last_frame)
	prints("figure placed-frame", _sum(idle) / idle.size())
	stage.free()


func _time_opening(runs: int) -> void:
	for run in runs:
		var start := Time.get_ticks_usec()
		var atlas := BillboardAtlas.open("res://all.cache")
		prints("figure open", _msec_since(start))
		var frames := await _time_scripts_until(func() -> bool:
			return atlas.is_ready() and range(atlas.get_page_count()).all(atlas.is_page_ready))
		if atlas.error != OK:
			push_error("bakeatlas: " + atlas.error_message)
		prints("figure longest-loading", frames.max())


## Lets frames pass until [param is_done], and returns the milliseconds of each but for its drawing. Asking counts too,
## since a forest works when it is asked. Call it just after a frame was drawn.
func _time_scripts_until(is_done: Callable) -> Array[float]:
	var frames: Array[float] = []
	var is_last := false
	while not is_last:
		var start := Time.get_ticks_usec()
		is_last = is_done.call()
		await RenderingServer.frame_pre_draw
		frames.append(_msec_since(start))
		await RenderingServer.frame_post_draw
	return frames


static func _sum(values: Array[float]) -> float:
	return values.reduce(func(sum: float, value: float) -> float: return sum + value)


static func _msec_since(start_usec: int) -> float:
	return (Time.get_ticks_usec() - start_usec) / 1000.0
