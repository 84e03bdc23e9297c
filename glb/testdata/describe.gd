## Loads each model of the project both ways, and writes what the engine would draw as JSON.
extends SceneTree


func _initialize() -> void:
	_describe_all.call_deferred()


func _describe_all() -> void:
	var models := {}
	for file: String in DirAccess.get_files_at("res://"):
		if file.get_extension() != "glb":
			continue
		var document := GLTFDocument.new()
		var state := GLTFState.new()
		if document.append_from_file(ProjectSettings.globalize_path("res://" + file), state) == OK:
			models[file + " at run time"] = _describe(document.generate_scene(state))
		var imported: PackedScene = load("res://" + file)
		if imported != null:
			models[file + " imported"] = _describe(imported.instantiate())
	FileAccess.open("res://drawn.json", FileAccess.WRITE).store_string(JSON.stringify(models))
	quit()


## Returns one dictionary for each corner of each visible triangle.
func _describe(model: Node) -> Array[Dictionary]:
	root.add_child(model)
	var corners: Array[Dictionary] = []
	for instance: MeshInstance3D in root.find_children("*", "MeshInstance3D", true, false):
		if instance.is_visible_in_tree():
			for surface: int in instance.mesh.get_surface_count():
				corners.append_array(_corners(instance, surface))
	model.free()
	return corners


func _corners(instance: MeshInstance3D, surface: int) -> Array[Dictionary]:
	var arrays := instance.mesh.surface_get_arrays(surface)
	var material: BaseMaterial3D = instance.get_active_material(surface)
	var shared := _material(material)
	var shapes := instance.mesh.surface_get_blend_shape_arrays(surface)
	var corners: Array[Dictionary] = []
	for i: int in arrays[Mesh.ARRAY_INDEX]:
		var corner := shared.duplicate()
		var place := instance.global_transform * _skinning(instance, arrays, i)
		var basic: Vector3 = arrays[Mesh.ARRAY_VERTEX][i]
		var position := basic
		for shape: int in shapes.size():
			var target: Vector3 = shapes[shape][Mesh.ARRAY_VERTEX][i]
			position += (target - basic) * instance.get_blend_shape_value(shape)
		var normal: Vector3 = arrays[Mesh.ARRAY_NORMAL][i]
		corner.position = _vector(place * position)
		corner.normal = _vector((place.basis * normal).normalized())
		var color := Color.WHITE
		if arrays[Mesh.ARRAY_COLOR] != null and material.vertex_color_use_as_albedo:
			color = arrays[Mesh.ARRAY_COLOR][i]
		corner.color = _channels(color.srgb_to_linear() if material.vertex_color_is_srgb else color)
		if shared.has("sampling"):
			var uv: Vector2 = arrays[Mesh.ARRAY_TEX_UV][i]
			corner.uv = _vector(Vector3(uv.x, uv.y, 0) * material.uv1_scale + material.uv1_offset)
		if shared.has("normal map"):
			var t: PackedFloat32Array = arrays[Mesh.ARRAY_TANGENT]
			var tangent := place.basis * Vector3(t[4 * i], t[4 * i + 1], t[4 * i + 2])
			corner.tangent = _vector(tangent.normalized()) + [t[4 * i + 3]]
		corners.append(corner)
	return corners


func _skinning(instance: MeshInstance3D, arrays: Array, vertex: int) -> Transform3D:
	if instance.skin == null:
		return Transform3D.IDENTITY
	var skeleton: Skeleton3D = instance.get_node(instance.skeleton)
	var sum := Transform3D(Vector3.ZERO, Vector3.ZERO, Vector3.ZERO, Vector3.ZERO)
	for i: int in range(4 * vertex, 4 * vertex + 4):
		var bind: int = arrays[Mesh.ARRAY_BONES][i]
		var weight: float = arrays[Mesh.ARRAY_WEIGHTS][i]
		var bone := instance.skin.get_bind_bone(bind)
		if bone < 0:
			bone = skeleton.find_bone(instance.skin.get_bind_name(bind))
		var part := skeleton.get_bone_global_pose(bone) * instance.skin.get_bind_pose(bind) * weight
		for axis: int in 3:
			sum.basis[axis] += part.basis[axis]
		sum.origin += part.origin
	return sum


## Each map is described by its factor times its first texel.
func _material(m: BaseMaterial3D) -> Dictionary:
	var unlit := m.shading_mode == BaseMaterial3D.SHADING_MODE_UNSHADED
	var masked := m.transparency == BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
	var blended := m.transparency != BaseMaterial3D.TRANSPARENCY_DISABLED and not masked
	var d := {
		"base": _channels(m.albedo_color.srgb_to_linear() * _texel(m.albedo_texture).srgb_to_linear()),
		"alpha": [int(masked), int(blended), m.alpha_scissor_threshold if masked else 0.0],
		"switches": [int(unlit), int(m.cull_mode == BaseMaterial3D.CULL_DISABLED)],
	}
	var maps: Array[Texture2D] = [m.albedo_texture]
	if not unlit:
		maps.append_array([m.roughness_texture, m.metallic_texture, m.normal_texture, m.ao_texture, m.emission_texture])
		d.metallic = [m.metallic * _texel(m.metallic_texture).b]
		d.roughness = [m.roughness * _texel(m.roughness_texture).g]
		d.occlusion = [_texel(m.ao_texture).r]
		var glow := _texel(m.emission_texture, Color.BLACK).srgb_to_linear()
		var factor := m.emission.srgb_to_linear()
		glow = factor * glow if m.emission_operator == BaseMaterial3D.EMISSION_OP_MULTIPLY else factor + glow
		d.emission = _channels(glow * m.emission_energy_multiplier * int(m.emission_enabled)).slice(0, 3)
		if m.normal_texture != null:
			d["normal map"] = [m.normal_scale]
	if maps.any(func(map: Texture2D) -> bool: return map != null):
		var nearest := m.texture_filter in [BaseMaterial3D.TEXTURE_FILTER_NEAREST, BaseMaterial3D.TEXTURE_FILTER_NEAREST_WITH_MIPMAPS]
		d.sampling = [int(nearest), int(not m.texture_repeat), int(m.ao_on_uv2 or m.emission_on_uv2)]
	return d


func _texel(texture: Texture2D, missing: Color = Color.WHITE) -> Color:
	return missing if texture == null else texture.get_image().get_pixel(0, 0)


func _vector(v: Vector3) -> Array:
	return [v.x, v.y, v.z]


func _channels(c: Color) -> Array:
	return [c.r, c.g, c.b, c.a]
