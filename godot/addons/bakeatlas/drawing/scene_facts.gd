## Sets uniforms for what a shader cannot query: the sun's shadow settings, the main camera's pixel size during a shadow
## pass, and the viewports' mip bias and MSAA.
@tool
extends RefCounted

const TreeWatch := preload("tree_watch.gd")
const Uniforms := preload("uniforms.gd")

## A shadow distance that is never reached, in metres.
const _ENDLESS := 1e9


static func update(tree: TreeWatch, uniforms: Uniforms) -> void:
	var sun := tree.get_sun()
	var casts := sun != null and sun.shadow_enabled
	uniforms.set_if_changed(&"to_sun", sun.global_basis.z.normalized() if casts else Vector3.ZERO)
	uniforms.set_if_changed(&"sun_shadows", _shadows(sun, tree))
	# A material serves all viewports, and none may sample past the last baked mip level. Compatibility has no bias.
	var bias := 0.0
	if RenderingServer.get_current_rendering_method() != "gl_compatibility":
		for camera in tree.get_cameras():
			bias = maxf(bias, camera.get_viewport().texture_mipmap_bias)
	uniforms.set_if_changed(&"level_bias", bias)
	var has_msaa := tree.get_cameras().any(func(camera: Camera3D) -> bool: return camera.get_viewport().msaa_3d != Viewport.MSAA_DISABLED)
	uniforms.set_if_changed(&"msaa_margin", 0.5 if has_msaa else 0.0)
	var main := tree.get_main_camera()
	if main != null:
		uniforms.set_if_changed(&"main_pixel", _pixel_size(main))


## At a distance d from the camera, a pixel is x * d + y metres wide.
static func _pixel_size(camera: Camera3D) -> Vector2:
	var projection := camera.get_camera_projection()
	# The visible rect is smaller than this where a game stretches its canvas.
	var size: Vector2i = camera.get_viewport().get("size")
	var width := 2 / absf(projection.y.y * size.y)
	return Vector2(0, width) if projection.is_orthogonal() else Vector2(width, 0)


## The opacity of a billboard's self-shadowing, and the distances at which its fade begins and ends.
static func _shadows(sun: DirectionalLight3D, tree: TreeWatch) -> Vector3:
	# At night, omni and spot lights cause it instead.
	if sun == null and tree.has_positional_shadows():
		return Vector3(1, _ENDLESS, 2 * _ENDLESS)
	# The sun may have been made through the RenderingServer. With -1 the shader uses the bake's setting.
	if tree.directional_lights.is_empty():
		return Vector3(-1, _ENDLESS, 2 * _ENDLESS)
	if sun == null or not sun.shadow_enabled:
		return Vector3(0, 0, 1)
	var end := sun.directional_shadow_max_distance if sun.directional_shadow_max_distance > 0 else _ENDLESS
	return Vector3(sun.shadow_opacity, end * minf(sun.directional_shadow_fade_start, 0.999), end)
