## A lamp's shadows are drawn again only while something moves.
extends "stage.gd"


func run() -> void:
	light_by(OmniLight3D.new())
	for id: String in ["object.oak", "relit.oak"]:
		await _still_shadows(id)
	await _forest_shadows()


func _forest_shadows() -> void:
	var forest := BillboardForest.new()
	forest.add("object.oak", model("oak"), ORIGIN)
	add_child(forest)
	for casts: bool in [true, false]:
		forest.cast_shadows = casts
		await settle(forest)
		await shoot()
		var triangles := get_render_info(RENDER_INFO_TYPE_SHADOW, RENDER_INFO_PRIMITIVES_IN_FRAME)
		report("triangles in a lamp's shadow of a far forest, with cast_shadows %s" % casts, triangles)
	forest.free()
	var box := MeshInstance3D.new()
	box.mesh = BoxMesh.new()
	for setting: GeometryInstance3D.ShadowCastingSetting in [GeometryInstance3D.SHADOW_CASTING_SETTING_ON, GeometryInstance3D.SHADOW_CASTING_SETTING_OFF]:
		box.cast_shadow = setting
		forest = BillboardForest.new()
		forest.add("unbaked.box", BillboardModel.from_scene(box), ORIGIN)
		add_child(forest)
		await settle(forest)
		await shoot()
		report("shadow draws of a model whose node has cast_shadow %d" % setting, get_render_info(RENDER_INFO_TYPE_SHADOW, RENDER_INFO_DRAW_CALLS_IN_FRAME))
		forest.free()
	box.free()


func _still_shadows(id: String) -> void:
	aim(50)
	var oak := atlas.create_instance(id)
	add_child(oak)
	for weather: Array in [["a wind", Vector3(0.1, 0, 0)], ["the calm after it", Vector3.ZERO]]:
		BillboardWorld.wind = weather[1]
		BillboardWorld.wind_period = 4
		# The engine goes on for three frames after a change.
		for frame in 5:
			await shoot()
		var calls := get_render_info(RENDER_INFO_TYPE_SHADOW, RENDER_INFO_DRAW_CALLS_IN_FRAME)
		report("shadow draws for %s in %s" % [id, weather[0]], calls)
	oak.free()
