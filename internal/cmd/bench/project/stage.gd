## A world of bare hills under the default sky and a sun with shadows. It is drawn only when asked.
extends SubViewport

const _GROUND_SUBDIVISIONS := 120

var camera := Camera3D.new()


static func height_at(spot: Vector2) -> float:
	return 14 * (1 - cos(spot.x / 130)) + 11 * (1 - cos(spot.y / 170)) + 0.03 * spot.length()


func _init(radius: float) -> void:
	own_world_3d = true
	size = Vector2i(1920, 1080)
	render_target_update_mode = UPDATE_DISABLED
	# At their defaults, the limiter and the sky's light are slow on a software renderer, and would hide the trees' cost.
	RenderingServer.screen_space_roughness_limiter_set_active(false, 0, 0)
	var sky := Sky.new()
	sky.radiance_size = Sky.RADIANCE_SIZE_32
	sky.process_mode = Sky.PROCESS_MODE_QUALITY
	sky.sky_material = ProceduralSkyMaterial.new()
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_SKY
	camera.environment.sky = sky
	camera.far = 10000
	var sun := DirectionalLight3D.new()
	sun.shadow_enabled = true
	sun.sky_mode = DirectionalLight3D.SKY_MODE_LIGHT_ONLY
	sun.rotation_degrees = Vector3(-50, 30, 0)
	for node: Node in [camera, sun, _make_ground(radius)]:
		add_child(node)


## Draws one frame, and returns the milliseconds until it is finished. Call it just after a frame was drawn.
func time_frame() -> float:
	var start := Time.get_ticks_usec()
	render_target_update_mode = UPDATE_ONCE
	await RenderingServer.frame_post_draw
	# Reading the small window, which is drawn last, waits for the graphics device and copies little.
	get_window().get_texture().get_image()
	return (Time.get_ticks_usec() - start) / 1000.0


static func _make_ground(radius: float) -> MeshInstance3D:
	var plane := PlaneMesh.new()
	plane.size = Vector2.ONE * 2.2 * radius
	plane.subdivide_width = _GROUND_SUBDIVISIONS
	plane.subdivide_depth = _GROUND_SUBDIVISIONS
	var arrays := plane.get_mesh_arrays()
	var points: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	for i in points.size():
		points[i].y = height_at(Vector2(points[i].x, points[i].z))
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	mesh.surface_set_material(0, StandardMaterial3D.new())
	var ground := MeshInstance3D.new()
	ground.mesh = mesh
	ground.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	return ground
