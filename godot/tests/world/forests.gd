## Compares pictures of forests with those of scenes and of chunks, and counts what they draw.
extends "stage.gd"

const _DATA_SHADER := """shader_type spatial;
render_mode unshaded;
varying vec3 data;
void vertex() { data = INSTANCE_CUSTOM.rgb; }
void fragment() { ALBEDO = data; }"""

var _forest: BillboardForest


func run() -> void:
	mesh_lod_threshold = 0
	await _looks()
	await _life_of_the_node()
	await _materials()
	await _lenses()
	await _small_things()
	await _merging()
	await _bad_input()


## Replaces the forest by a new one, and returns the handles of its objects.
func _plant(model_name: String, places := ORIGIN) -> PackedInt32Array:
	if _forest != null:
		_forest.free()
	_forest = BillboardForest.new()
	var handles := _forest.add("object." + model_name, model(model_name), places)
	add_child(_forest)
	return handles


func _shoot_settled() -> Image:
	await settle(_forest)
	return await shoot()


func _count_settled() -> int:
	await settle(_forest)
	return await count_triangles()


## Hides the forest for a picture of what it should look like.
func _shoot_instead(node: Node) -> Image:
	_forest.hide()
	var image := await shoot_node(node)
	_forest.show()
	return image


## Looks at the origin from where a hut of this scale is as large as at this share of its switch distance.
func _aim_at_share(share: float, scale := 1.0) -> void:
	camera.set_perspective(10, 0.5, 4000)
	var zoom := size.y / 1080.0 * tan(deg_to_rad(37.5)) / tan(deg_to_rad(5))
	camera.position = Vector3(0, 0, share * zoom * atlas.get_entry("object.hut").get_switch_distance(scale))


func _looks() -> void:
	var places: Array[Transform3D] = [Transform3D.FLIP_X.translated(Vector3(-4, 0, 0)), Transform3D.IDENTITY.translated(Vector3(4, 0, 0))]
	var huts := _plant("hut", places)
	_forest.distance_scale = 10
	aim(20, 18)
	report("a forest's near huts, one mirrored", difference(await _shoot_settled(), await _shoot_instead(scenes("hut", places))))
	places[0] = places[0].translated(Vector3.UP * 3)
	_forest.work_msec = 0
	_forest.move_object(huts[0], places[0])
	_forest.remove_object(huts[1])
	places.pop_back()
	report("the frame after a forest's edits", difference(await shoot(), await _shoot_instead(scenes("hut", places))))
	_forest.set_object_color(huts[0], Color.ORANGE)
	for mode: BillboardChunk.Mode in [BillboardChunk.Mode.MODELS, BillboardChunk.Mode.BILLBOARDS]:
		_forest.mode = mode
		var image := await _shoot_settled()
		var chunk := chunk_of("hut", mode, NOWHERE)
		chunk.set_object_color(chunk.add("object.hut", model("hut"), places)[0], Color.ORANGE)
		report("a forest's coloured %s, against a chunk's" % BillboardChunk.Mode.find_key(mode), difference(image, await _shoot_instead(Node.new())))
		chunk.clear()
	_forest.layers = 2
	camera.cull_mask = 1
	report("pixels of a forest on another layer", area(await _shoot_settled()))
	camera.cull_mask = 3


func _life_of_the_node() -> void:
	_plant("hut")
	_forest.distance_scale = 10
	aim(20)
	var standing := await _shoot_settled()
	var parent := Node3D.new()
	add_child(parent)
	_forest.reparent(parent)
	parent.hide()
	report("pixels of a forest under a hidden parent", area(await _shoot_settled()))
	parent.show()
	report("a forest that is shown again", difference(await shoot(), standing))
	parent.transform = Transform3D(Basis(Vector3.UP, 1) * 1.5, Vector3(2, 1, 0))
	report("the frame after a forest has moved", difference(await shoot(), await _shoot_instead(scenes("hut", [parent.transform]))))
	parent.remove_child(_forest)
	parent.free()
	report("pixels of a forest outside the tree", area(await shoot()))
	add_child(_forest)
	await shoot()
	# The engine reports an error if a viewport's last world is freed while it changes to the next.
	var _kept := find_world_3d()
	own_world_3d = false
	report("a forest in another world", difference(await shoot(), standing))
	own_world_3d = true
	_forest.clear()
	report("pixels of a cleared forest", area(await shoot()))
	get_tree().paused = true
	_forest.add("object.hut", model("hut"), ORIGIN)
	report("a forest that is planted during a pause", difference(await shoot(), standing))
	get_tree().paused = false


func _materials() -> void:
	_plant("pine", NOWHERE)
	_forest.add("object.pine", null, ORIGIN)
	_forest.distance_scale = 100
	aim(40, 20)
	# In the mod's cache the pine is a hut.
	for cache: String in ["res://modded.cache", CACHE]:
		BillboardMesh.use_cache(cache)
		var wanted := await _shoot_instead(BillboardAtlas.open(cache).create_instance("object.pine"))
		report("a forest without models, after a swap to " + cache, difference(await _shoot_settled(), wanted))
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = _DATA_SHADER
	var cube := BoxMesh.new()
	cube.material = material
	_forest.clear()
	_forest.set_object_custom_data(_forest.add_object("", BillboardModel.from_mesh(cube), Transform3D.IDENTITY), Color.BLUE)
	var image := await _shoot_settled()
	report("blue that custom data gives a forest's model", mean(image, 2) - mean(image, 0))


func _lenses() -> void:
	_plant("hut")
	_aim_at_share(0.98)
	report("triangles of a forest's hut before its switch", await _count_settled())
	_aim_at_share(1.02)
	report("triangles of it on the way out, just beyond", await _count_settled())
	_aim_at_share(1.05)
	report("triangles of it farther out", await _count_settled())
	_aim_at_share(1.02)
	report("triangles of it on the way in, just before", await _count_settled())
	_forest.scale = Vector3.ONE * 2
	_aim_at_share(0.98, 2)
	report("triangles of it in a doubled forest, before its switch", await _count_settled())
	_forest.scale = Vector3.ONE
	_forest.atlas = BillboardAtlas.open("res://missing.cache")
	report("triangles of a far hut without a cache", await _count_settled())
	_forest.atlas = null
	report("triangles of it with the project's cache again", await _count_settled())
	_forest.add_object("object.hut", model("hut"), Transform3D.IDENTITY.translated(Vector3.RIGHT * 500))
	camera.set_orthogonal(2, 0.5, 4000)
	report("triangles of a forest, zoomed in from afar", await _count_settled())
	var in_picture := last_triangles()
	# The forest does not see what is set through the server.
	RenderingServer.camera_set_orthogonal(camera.get_camera_rid(), 1200, 0.5, 4000)
	report("triangles of a hut beside that picture", await count_triangles() - in_picture)
	camera.position.z = 10
	camera.size = 200
	report("triangles of a forest, zoomed out from close by", await _count_settled())


func _small_things() -> void:
	for model_name: String in ["rock1", "axe"]:
		_plant(model_name)
		aim(60, 3 if model_name == "rock1" else 1, Vector3.ZERO)
		var zoom := BillboardChunk.get_distance_scale(camera)
		_forest.mode = BillboardChunk.Mode.BILLBOARDS
		var whole := area(await _shoot_settled())
		# The fade from 54 m is 10.8 m long.
		_forest.far_distance = 53.5 / zoom
		report("share of a forest's %s half way out" % model_name, area(await _shoot_settled()) / whole)
		_forest.far_distance = 40 / zoom
		report("triangles of a forest's %s beyond that" % model_name, await _count_settled())
		_forest.small_size = 0.1
		report("share of a forest's %s that is not small" % model_name, area(await _shoot_settled()) / whole)


## Plants a disc of huts around the camera, and then one of four times the area. The octree needs one more level for it.
func _merging() -> void:
	camera.set_perspective(75, 0.5, 4000)
	camera.position = Vector3(0, 10, 0)
	var draws: Array[float] = []
	for radius: int in [110, 220]:
		var places: Array[Transform3D] = []
		for x: int in range(-radius, radius):
			for z: int in range(-radius, radius):
				if Vector2(x, z).length() < radius:
					places.append(Transform3D.IDENTITY.translated(Vector3(x, 0, z) * 6))
		_plant("hut", places)
		_forest.work_msec = 100
		await _count_settled()
		draws.append(get_render_info(RENDER_INFO_TYPE_VISIBLE, RENDER_INFO_DRAW_CALLS_IN_FRAME))
	report("draw calls of four times the forest, over those before", draws[1] / draws[0])


## Five edits of each of two stale handles, and three transforms that are not finite, report an error each.
func _bad_input() -> void:
	var huts := _plant("hut", [Transform3D.IDENTITY, Transform3D.IDENTITY])
	var other := BillboardForest.new()
	var foreign := other.add_object("object.hut", model("hut"), Transform3D.IDENTITY)
	other.free()
	_forest.remove_object(huts[1])
	aim(20)
	var before := await _shoot_settled()
	for handle: int in [huts[1], foreign]:
		_forest.set_object_color(handle, Color.RED)
		_forest.set_object_custom_data(handle, Color.RED)
		_forest.move_object(handle, Transform3D.IDENTITY.translated(Vector3.UP))
		_forest.remove_object(handle)
		_forest.get_object_transform(handle)
	_forest.move_object(huts[0], Transform3D(Basis(), Vector3(NAN, 0, 0)))
	var behind := Transform3D.IDENTITY.translated(Vector3.BACK * 100)
	var mixed := _forest.add("object.hut", model("hut"), [Transform3D(Basis(), Vector3.INF), behind, Transform3D(Basis() * NAN)])
	report("change in a forest by bad input", difference(await _shoot_settled(), before))
	report("handles that are right after bad input", int(mixed[0] == 0) + int(_forest.has_object(mixed[1])) + int(mixed[2] == 0))
