## What a chunk and a switch keep of their models: handedness, layers, and how lights and shadows meet them.
extends "stage.gd"

const _MIRRORED := Transform3D(Vector3.LEFT, Vector3.UP, Vector3.BACK, Vector3(-3, 3, 0))
const _PLAIN := Transform3D(Vector3.RIGHT, Vector3.UP, Vector3.BACK, Vector3(3, 3, 0))


func run() -> void:
	mesh_lod_threshold = 0
	await _mirrored()
	await _layers()
	await _cross_fade_in_the_sun()
	for lamp: Light3D in [OmniLight3D.new(), SpotLight3D.new()]:
		light_by(lamp)
		await _under_a_lamp(lamp.get_class())
		lamp.free()


func _mirrored() -> void:
	aim(20)
	var wanted := await shoot_node(scenes("hut", [_MIRRORED, _PLAIN]))
	var chunk := chunk_of("hut", BillboardChunk.Mode.MIXED, [_MIRRORED, _PLAIN])
	report("a mirrored hut beside a plain one", difference(await shoot(), wanted))
	chunk.clear()
	var huts := chunk.add("object.hut", model("hut"), [_MIRRORED, _PLAIN])
	build(chunk)
	chunk.move_object(huts[0], _PLAIN)
	chunk.move_object(huts[1], _MIRRORED)
	report("those huts after they changed places", difference(await shoot(), wanted))


func _layers() -> void:
	aim(100)
	var hut := scene("hut")
	for part: GeometryInstance3D in hut.find_children("*", "GeometryInstance3D"):
		part.layers = 2
		part.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	var both: BillboardSwitch = atlas.create_switch("object.hut", hut)
	add_child(both)
	for layer: int in [1, 2]:
		camera.cull_mask = layer
		report("triangles on layer %d of a far switch on layer 2" % layer, await count_triangles())
	report("casting of a billboard whose model casts nothing", both.billboard.cast_shadow)
	camera.cull_mask = 1
	both.free()


## A second oak near the camera, and out of its sight, keeps the chunk's models casting.
func _cross_fade_in_the_sun() -> void:
	aim(70)
	sun.shadow_enabled = true
	var alone := await shoot_node(atlas.create_instance("object.oak"))
	var chunk := BillboardChunk.new()
	chunk.fade_length = 5
	chunk.add("object.oak", model("oak"), [Transform3D.IDENTITY, Transform3D(Basis.IDENTITY, Vector3(-30, 0, 60))])
	build(chunk)
	report("green of a billboard whose faded model casts, over one alone", mean(await shoot(), 1) / mean(alone, 1))
	sun.shadow_enabled = false


## The camera goes out, back in, and out again.
func _under_a_lamp(lamp: String) -> void:
	aim(25)
	var near := await shoot_node(scene("oak"))
	aim(70)
	var far := await shoot_node(atlas.create_instance("object.oak"))
	for form: String in ["chunk", "switch"]:
		var planted := plant("oak", form)
		var worst := 0.0
		for distance: float in [70, 25, 70]:
			aim(distance)
			worst = maxf(worst, absf(mean(await shoot(), 1) / mean(far if distance > 40 else near, 1) - 1))
		report("change in green that the hidden half of a %s makes under %s" % [form, lamp], worst)
		take_away(planted)
