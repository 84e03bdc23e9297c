## Billboards stay out of global illumination, which would take their cards as they lie before the shader turns them.
extends "stage.gd"


## The camera sees only a floor, and a hut behind it keeps the sky off that.
func run() -> void:
	sun.hide()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.background_color = Color.WHITE
	camera.environment.sdfgi_cascades = 1
	camera.environment.sdfgi_min_cell_size = 0.4
	camera.look_at_from_position(Vector3(0, 2, 0), Vector3(0, 0, -0.1))
	var ground := MeshInstance3D.new()
	ground.mesh = BoxMesh.new()
	ground.scale = Vector3(40, 0.5, 40)
	add_child(ground)
	var bare := await _settled()
	for mode: BillboardChunk.Mode in [BillboardChunk.Mode.MODELS, BillboardChunk.Mode.BILLBOARDS]:
		var chunk := BillboardChunk.new()
		chunk.mode = mode
		chunk.add("object.hut", model("hut"), [Transform3D(Basis.IDENTITY * 1.5, Vector3(0, 2.5, 0))])
		build(chunk)
		report("floor that GI changes under a chunk of %s" % BillboardChunk.Mode.find_key(mode), difference(await _settled(), bare))
		chunk.clear()
	var forest := BillboardForest.new()
	forest.add("object.hut", null, [Transform3D(Basis.IDENTITY * 1.5, Vector3(0, 2.5, 0))])
	add_child(forest)
	await settle(forest)
	report("floor that GI changes under a forest's billboard", difference(await _settled(), bare))


func _settled() -> Image:
	camera.environment.sdfgi_enabled = false
	await shoot()
	camera.environment.sdfgi_enabled = true
	for frame in 30:
		await shoot()
	return await shoot()
