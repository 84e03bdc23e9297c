## An off-screen world with a camera and a sun, and the sample game's imported models and cache.
extends SubViewport

const CACHE := "res://billboards.cache"
const NOWHERE: Array[Transform3D] = []
const ORIGIN: Array[Transform3D] = [Transform3D.IDENTITY]

## A model is kept from suite to suite, so that its shaders are compiled once.
static var _models: Dictionary[String, BillboardModel] = {}

var atlas := BillboardAtlas.open(CACHE)
var camera := Camera3D.new()
var sun := DirectionalLight3D.new()


func _init() -> void:
	size = Vector2i(96, 96)
	own_world_3d = true
	transparent_bg = true
	render_target_update_mode = UPDATE_DISABLED
	camera.environment = Environment.new()
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color(0.58, 0.58, 0.58)
	sun.rotation_degrees = Vector3(-50, 30, 0)
	sun.light_energy = 0.8
	sun.layers = 3
	add_child(camera)
	add_child(sun)


func run() -> void:
	await shoot()


static func report(what: String, value: float) -> void:
	print("figure: %s = %f" % [what, value])


static func scene(model_name: String) -> Node3D:
	var packed: PackedScene = load("res://models/%s.glb" % model_name)
	return packed.instantiate()


static func model(model_name: String) -> BillboardModel:
	if not _models.has(model_name):
		var node := scene(model_name)
		_models[model_name] = BillboardModel.from_scene(node)
		node.free()
	return _models[model_name]


## Scenes of a model under one node, which is the right picture of a chunk with the same transforms.
static func scenes(model_name: String, places: Array[Transform3D]) -> Node3D:
	var all := Node3D.new()
	for place in places:
		var one := scene(model_name)
		one.transform = place
		all.add_child(one)
	return all


## A built chunk of one of the sample game's objects.
func chunk_of(model_name: String, mode := BillboardChunk.Mode.MIXED, places := ORIGIN) -> BillboardChunk:
	var chunk := BillboardChunk.new()
	chunk.mode = mode
	chunk.add("object." + model_name, model(model_name), places)
	build(chunk)
	return chunk


func build(chunk: BillboardChunk) -> void:
	chunk.build(atlas, find_world_3d().scenario)


## Shows an object as a "chunk" or as a "switch". Give the result to [method take_away].
func plant(model_name: String, form: String) -> Object:
	if form == "chunk":
		return chunk_of(model_name)
	var both := atlas.create_switch("object." + model_name, scene(model_name))
	add_child(both)
	return both


static func take_away(planted: Object) -> void:
	planted.call("clear" if planted is BillboardChunk else "free")


func settle(forest: BillboardForest) -> void:
	while not forest.is_settled():
		await get_tree().process_frame


## Looks along -Z, with a field of view that holds [param metres] at the target.
func aim(distance: float, metres := 14.0, target := Vector3(0, 5, 0)) -> void:
	camera.position = target + Vector3(0, 0, distance)
	camera.set_perspective(rad_to_deg(2 * atan(metres / 2 / distance)), 0.5, 2 * distance + 100)


## Hides the sun, and lights the origin's tree by a lamp with shadows.
func light_by(lamp: Light3D) -> void:
	sun.hide()
	camera.environment.ambient_light_color = Color(0.1, 0.1, 0.1)
	positional_shadow_atlas_size = 512
	lamp.set_param(Light3D.PARAM_RANGE, 30)
	lamp.light_energy = 10
	lamp.shadow_enabled = true
	add_child(lamp)
	lamp.look_at_from_position(Vector3(7, 5, 8), Vector3(0, 4, 0))


func shoot() -> Image:
	render_target_update_mode = UPDATE_ONCE
	await RenderingServer.frame_post_draw
	return get_texture().get_image()


## A picture with a node that is freed afterwards.
func shoot_node(node: Node) -> Image:
	add_child(node)
	var image := await shoot()
	node.free()
	return image


func count_triangles() -> int:
	await shoot()
	return last_triangles()


func last_triangles() -> int:
	return get_render_info(RENDER_INFO_TYPE_VISIBLE, RENDER_INFO_PRIMITIVES_IN_FRAME)


## The covered pixels.
static func area(image: Image) -> float:
	return _sum(image, func(_at: Vector2i, _color: Color) -> float: return 1)


## The mean of one channel of the covered pixels, as the screen has it.
static func mean(image: Image, channel: int) -> float:
	return _sum(image, func(_at: Vector2i, color: Color) -> float: return color[channel]) / area(image)


## The mean column of the covered pixels.
static func middle(image: Image) -> float:
	return _sum(image, func(at: Vector2i, _color: Color) -> float: return at.x) / area(image)


## The pixels that differ, as a share of those that [param wanted] covers. Not a number if it is empty.
static func difference(image: Image, wanted: Image) -> float:
	var differing := 0.0
	for y in image.get_height():
		for x in image.get_width():
			var gap := image.get_pixel(x, y) - wanted.get_pixel(x, y)
			differing += float(Vector4(gap.r, gap.g, gap.b, gap.a).length() > 0.02)
	return differing / area(wanted)


static func _sum(image: Image, value: Callable) -> float:
	var sum := 0.0
	for y in image.get_height():
		for x in image.get_width():
			if image.get_pixel(x, y).a > 0.5:
				sum += value.call(Vector2i(x, y), image.get_pixel(x, y))
	return sum
