extends SceneTree
## Prints the light of a scene whose sky is red above the horizon, green above 30 degrees, and blue
## everywhere, at twice the energy.

const SceneLight := preload("res://addons/bakeatlas/editor/scene_light.gd")


func _initialize() -> void:
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = (
		"shader_type sky; void sky() { COLOR = vec3(step(0.0, EYEDIR.y), step(0.5, EYEDIR.y), 1.0); }"
	)
	var air := WorldEnvironment.new()
	air.environment = Environment.new()
	air.environment.background_mode = Environment.BG_SKY
	air.environment.background_energy_multiplier = 2
	air.environment.sky = Sky.new()
	air.environment.sky.sky_material = material
	air.environment.sky.radiance_size = Sky.RADIANCE_SIZE_64
	for node: Node in [air, DirectionalLight3D.new(), Camera3D.new()]:
		root.add_child(node)
	for frame in 3:
		await RenderingServer.frame_post_draw
	var light := SceneLight.new(root)
	print(light.error, light.to_lua())
	quit()
