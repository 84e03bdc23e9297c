extends Node3D
## A game that bakes at start-up, once for each argument, and prints what came of it. An argument is
## JSON: the baker's properties, and "mods", "program", "always" and "cancel".

var _progress: Array[Array] = []


func _ready() -> void:
	get_tree().paused = true
	for argument in OS.get_cmdline_user_args():
		var request: Dictionary = JSON.parse_string(argument.uri_decode())
		print("report: ", JSON.stringify(await _bake(request)))
	get_tree().quit()


func _bake(request: Dictionary) -> Dictionary:
	var baker := BillboardBaker.new()
	for property: String in request:
		baker.set(property, request[property])
	for patch: String in baker.patches:
		ProjectSettings.load_resource_pack(patch)
	ProjectSettings.set_setting(BillboardBaker.FORCE_SETTING, request.get("always", false))
	var program: String = request.get("program", "")
	if program:
		OS.set_environment("BAKEATLAS", program)
	_progress = []
	baker.progress.connect(func(done: int, total: int) -> void: _progress.append([done, total]))
	add_child(baker)
	var before := BillboardAtlas.open(baker.current_cache())
	var mods: Array = request.get("mods", [])
	var starts := [baker.start(mods), baker.start(mods)]
	if request.get("cancel", false):
		await get_tree().create_timer(0.2).timeout
		baker.cancel()
	var result: BillboardBakeResult = await baker.finished
	baker.queue_free()
	await get_tree().process_frame
	return {
		"status": BillboardBakeResult.Status.find_key(result.status),
		"starts": starts,
		"progress": _progress,
		"error": result.error,
		"changed": result.changed,
		"baked": result.baked,
		"failed": result.failed,
		"messages": result.messages,
		"cache": ProjectSettings.globalize_path(result.cache_path),
		"before": before.get_ids(),
		"after": BillboardAtlas.open(result.cache_path).get_ids(),
		"hasScene": load("res://models/pine.glb") is PackedScene,
		"meshesFollow": BillboardMesh.new().get_atlas().path == result.cache_path,
	}
