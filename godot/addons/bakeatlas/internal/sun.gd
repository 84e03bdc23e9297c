## Tells materials where the scene's sun is, and how far its shadows reach. A shader is handed each
## light's colour and direction, but not whether it casts shadows, and so whether a model would shade itself.
@tool
extends RefCounted

## Stands for shadows that never end.
const ENDLESS := 1e9
## Stands for a sun that is no node. The shader then takes it to cast shadows if the baked one did.
const UNKNOWN := Vector3(-1, ENDLESS, 2 * ENDLESS)

static var _lights: Array[DirectionalLight3D] = []
static var _materials: Array[WeakRef] = []
## What the materials were last told.
static var _told: Array[Vector3] = []


## Keeps a material up to date for as long as it lives. It may be called from any thread.
static func follow(material: ShaderMaterial) -> void:
	_add_material.call_deferred(weakref(material))


static func _add_material(material: WeakRef) -> void:
	var tree := Engine.get_main_loop() as SceneTree
	if tree == null:
		return
	if not tree.node_added.is_connected(_add_node):
		for node in tree.root.find_children("*", "DirectionalLight3D", true, false):
			_add_node(node)
		tree.node_added.connect(_add_node)
		RenderingServer.frame_pre_draw.connect(_update)
	_materials.append(material)
	_told = []


static func _add_node(node: Node) -> void:
	var light := node as DirectionalLight3D
	if light != null:
		_lights.append(light)
		light.tree_exiting.connect(func() -> void: _lights.erase(light), CONNECT_ONE_SHOT)


static func _update() -> void:
	var values := _describe(_brightest())
	if values == _told:
		return
	_told = values
	_materials = _materials.filter(func(each: WeakRef) -> bool: return each.get_ref() != null)
	for each in _materials:
		var material: ShaderMaterial = each.get_ref()
		material.set_shader_parameter("to_sun", values[0])
		material.set_shader_parameter("sun_shadows", values[1])


## The shader's to_sun and sun_shadows.
static func _describe(sun: DirectionalLight3D) -> Array[Vector3]:
	if _lights.is_empty():
		return [Vector3.ZERO, UNKNOWN]
	if sun == null or not sun.shadow_enabled:
		return [Vector3.ZERO, Vector3(0, 0, 1)]
	var reach := sun.directional_shadow_max_distance if sun.directional_shadow_max_distance > 0 else ENDLESS
	var fade_start := reach * minf(sun.directional_shadow_fade_start, 0.999)
	return [sun.global_basis.z.normalized(), Vector3(sun.shadow_opacity, fade_start, reach)]


## A light of the game's own world wins against one of an inventory's or a portrait's.
static func _brightest() -> DirectionalLight3D:
	var sun: DirectionalLight3D
	var best := Vector2.ZERO
	for light in _lights:
		if not light.is_visible_in_tree() or light.sky_mode == DirectionalLight3D.SKY_MODE_SKY_ONLY:
			continue
		var is_main := light.get_world_3d() == light.get_tree().root.find_world_3d()
		var rank := Vector2(float(is_main), light.light_energy * light.light_color.get_luminance())
		if rank > best:
			sun = light
			best = rank
	return sun
