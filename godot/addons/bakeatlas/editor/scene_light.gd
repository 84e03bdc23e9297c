@tool
extends RefCounted
## A scene's sun, sky and shadow setting, in the terms of the bake's light.
## The sun is the scene's brightest, and the sky's colour is the environment's ambient light.

const TreeWatch := preload("../drawing/tree_watch.gd")

const _PANORAMA_SIZE: Vector2i = Vector2i(256, 128)

## Why the scene's light cannot be read, or empty.
var error: String

var _to_sun: Vector3 = Vector3.UP
var _sun_linear: Color = Color.BLACK
var _sky_linear: Color = Color.BLACK
var _has_shadows: bool


func _init(scene: Node) -> void:
	if scene == null:
		error = "open a scene first"
		return
	if ProjectSettings.get_setting("rendering/lights_and_shadows/use_physical_light_units", false):
		error = "with physical light units, brightness depends on the camera: set the light by hand"
		return
	var sun: DirectionalLight3D = TreeWatch.brightest_sun(_find(scene, "DirectionalLight3D"))
	if sun == null:
		error = "the scene has no visible DirectionalLight3D (the editor's preview sun is not in it)"
		return
	_to_sun = sun.global_basis.z.normalized()
	_sun_linear = sun.light_color.srgb_to_linear() * sun.light_energy
	_has_shadows = sun.shadow_enabled
	_sky_linear = _ambient(_environment(scene, sun))


## The line for the settings' table.
func to_lua() -> String:
	var yaw: float = rad_to_deg(atan2(_to_sun.x, _to_sun.z))
	var pitch: float = rad_to_deg(asin(_to_sun.y))
	return (
		"light = { yaw = %s, pitch = %s, sun = %s, sky = %s, shadows = %s },"
		% [_number(yaw, 2), _number(pitch, 2), _color(_sun_linear), _color(_sky_linear), _has_shadows]
	)


static func _find(scene: Node, type: String) -> Array[Node]:
	var nodes: Array[Node] = scene.find_children("*", type, true, false)
	if scene.is_class(type):
		nodes.push_front(scene)
	return nodes


static func _environment(scene: Node, sun: DirectionalLight3D) -> Environment:
	for holder: WorldEnvironment in _find(scene, "WorldEnvironment"):
		if holder.environment != null:
			return holder.environment
	return sun.get_world_3d().fallback_environment


func _ambient(environment: Environment) -> Color:
	var clear: Color = RenderingServer.get_default_clear_color().srgb_to_linear()
	if environment == null:
		return clear
	var chosen: Color = environment.ambient_light_color.srgb_to_linear() * environment.ambient_light_energy
	match [environment.ambient_light_source, environment.background_mode]:
		[Environment.AMBIENT_SOURCE_DISABLED, _]:
			return Color.BLACK
		[Environment.AMBIENT_SOURCE_BG, Environment.BG_CLEAR_COLOR]:
			return clear * environment.background_energy_multiplier
		[Environment.AMBIENT_SOURCE_BG, Environment.BG_COLOR]:
			var background: Color = environment.background_color.srgb_to_linear()
			return background * environment.background_energy_multiplier
		[Environment.AMBIENT_SOURCE_SKY, _], [Environment.AMBIENT_SOURCE_BG, Environment.BG_SKY]:
			return chosen.lerp(_mean_sky(environment), environment.ambient_light_sky_contribution)
	return chosen


## The sky's mean radiance over the sphere, with each texel weighted by its solid angle.
func _mean_sky(environment: Environment) -> Color:
	var panorama: Image = null
	if environment.sky != null:
		# The other renderers have drawn the sky with its energy already.
		var is_compatibility: bool = RenderingServer.get_current_rendering_method() == "gl_compatibility"
		var energy: float = environment.background_energy_multiplier if is_compatibility else 1.0
		panorama = RenderingServer.sky_bake_panorama(environment.sky.get_rid(), energy, false, _PANORAMA_SIZE)
	if panorama == null:
		error = "the sky has not been drawn: show the scene in the 3D view first"
		return Color.BLACK
	var sum: Color = Color.BLACK
	var area: float = 0.0
	for y: int in panorama.get_height():
		var solid_angle: float = sin(PI * (y + 0.5) / panorama.get_height())
		for x: int in panorama.get_width():
			sum += panorama.get_pixel(x, y) * solid_angle
			area += solid_angle
	return sum / area


static func _number(value: float, decimals: int) -> String:
	return String.num(value, decimals).trim_suffix(".0")


static func _color(linear: Color) -> String:
	return "{%s, %s, %s}" % [_number(linear.r, 4), _number(linear.g, 4), _number(linear.b, 4)]
