## One page's textures, and the mesh and material that draw all its billboards. Any thread may ask for them.
@tool
extends RefCounted

const InstanceBuffer := preload("instance_buffer.gd")
const Materials := preload("materials.gd")
const PageReader := preload("cache/page_reader.gd")
const Sprite := preload("cache/sprite.gd")
const Table := preload("table.gd")
const Uniforms := preload("uniforms.gd")

const SOURCE := preload("billboard.gdshaderinc")
## It includes these only for some pages. A thread that had to load one would wait for the main thread, which may be waiting for it.
const OPTIONAL_SOURCES: Array[ShaderInclude] = [preload("impostor.gdshaderinc"), preload("following.gdshaderinc")]
## A quad's corners are numbered from the top left, in rows.
const QUAD_INDICES: Array[int] = [0, 1, 2, 2, 1, 3]
## What rounding can take off a unit normal's squared length: at most for eight bits, and three quarters
## of the most for the five bits of a block, whose errors are seldom all one way.
const ROUNDING_VARIANCE := 2 * sqrt(3) / 255
const COARSE_ROUNDING_VARIANCE := 0.08

var textures: Dictionary[String, Texture2D]

var _size: Vector2i
var _sprites: Array[Sprite] = []
var _shared: Materials
var _ids := PackedStringArray()
var _uniforms: Uniforms
var _follows_light := true
var _baked_light: Dictionary[StringName, Variant]
var _mesh: ArrayMesh
## The mesh's material draws cards. If the page has several views, its next pass draws the near ones as impostors.
var _material: ShaderMaterial
var _far_material: ShaderMaterial


## This is the slow part, and does not keep the lock that every frame takes. An instance names a billboard by its
## place in [param billboards].
func _init(
	maps: PageReader, billboards: Dictionary[String, Sprite], baked_light: Dictionary[StringName, Variant], shared: Materials
) -> void:
	textures = maps.textures
	_size = maps.size
	_ids = billboards.keys()
	_sprites = billboards.values()
	_baked_light = baked_light
	_shared = shared
	_uniforms = Uniforms.new(shared.lock)
	_uniforms.set_value(&"page_size", Vector2(_size))
	_uniforms.set_value(&"last_level", float(maps.levels - 1))
	if not _sprites.is_empty():
		_set_uniforms()


func set_tint(tint: Color) -> void:
	_uniforms.set_value(&"tint", tint)


func set_follows_light(follows_light: bool) -> void:
	_shared.lock.lock()
	if follows_light != _follows_light:
		_follows_light = follows_light
		_update_shaders()
	_shared.lock.unlock()


func get_mesh() -> ArrayMesh:
	_shared.lock.lock()
	if _mesh == null:
		_material = _make_material()
		if _has_impostors():
			_far_material = _make_material()
			_material.next_pass = _make_material()
		_apply_world_settings()
		_shared.changed.connect(_apply_world_settings)
		_mesh = _make_quad()
		_mesh.surface_set_material(0, _material)
	_shared.lock.unlock()
	return _mesh


## The cards alone, or null if the page has no impostors.
func get_far_material() -> ShaderMaterial:
	return _far_material if get_mesh() != null else null


## The card's shader, and the impostor's if the page has one. A page of icons has none.
func get_shaders() -> Array[Shader]:
	var shaders: Array[Shader] = []
	if not _sprites.is_empty():
		shaders.append(_shader(""))
	if _has_impostors():
		shaders.append(_shader("#define IMPOSTOR\n"))
	return shaders


func _has_impostors() -> bool:
	return textures.has("depth") and _sprites.any(func(sprite: Sprite) -> bool: return sprite.views != Sprite.Views.SINGLE)


func _get_sways() -> PackedFloat32Array:
	var sways := PackedFloat32Array()
	for index in _ids.size():
		sways.append(_shared.get_sway(_ids[index], _sprites[index].sway))
	return sways


func _apply_world_settings() -> void:
	var sways := _get_sways()
	var width := mini(sways.size(), InstanceBuffer.INDEX_BASE)
	var height := ceili(float(sways.size()) / width)
	var bytes := sways.to_byte_array()
	bytes.resize(4 * width * height)
	var image := Image.create_from_data(width, height, false, Image.FORMAT_RF, bytes)
	_uniforms.set_value(&"entry_sways", ImageTexture.create_from_image(image))
	_update_shaders()


func _make_quad() -> ArrayMesh:
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = PackedVector3Array([Vector3(0, 0, 0), Vector3(1, 0, 0), Vector3(0, 1, 0), Vector3(1, 1, 0)])
	# With the vertex format of a BillboardMesh, both draw with the same pipelines.
	arrays[Mesh.ARRAY_TEX_UV] = PackedVector2Array([Vector2.ZERO, Vector2.ZERO, Vector2.ZERO, Vector2.ZERO])
	arrays[Mesh.ARRAY_INDEX] = PackedInt32Array(QUAD_INDICES)
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	var reach := _sprites[0].reach()
	for sprite in _sprites:
		reach = reach.merge(sprite.reach())
	mesh.custom_aabb = reach
	return mesh


func _make_material() -> ShaderMaterial:
	var material := ShaderMaterial.new()
	_uniforms.add_material(material)
	_shared.add_material(material)
	return material


func _set_uniforms() -> void:
	var normals: ImageTexture = textures.get("normal")
	var is_coarse := normals != null and normals.get_format() in [Image.FORMAT_DXT1, Image.FORMAT_DXT5]
	var values := Table.new(_sprites, _size, _baked_light, normals != null).uniforms
	values.merge(_baked_light)
	values[&"rounding_variance"] = COARSE_ROUNDING_VARIANCE if is_coarse else ROUNDING_VARIANCE
	values[&"lobe_albedo"] = _shared.make_lobe_albedo()
	values[&"has_material_map"] = textures.has("material")
	values[&"has_emission_map"] = textures.has("emission")
	for map in textures:
		values[map + "_map"] = textures[map]
	for name in values:
		_uniforms.set_value(name, values[name])


func _update_shaders() -> void:
	if _material == null:
		return
	var shaders := get_shaders()
	_material.shader = shaders[0]
	if _far_material != null:
		var impostor: ShaderMaterial = _material.next_pass
		impostor.shader = shaders[1]
		_far_material.shader = _material.shader
		for material: ShaderMaterial in [_material, impostor]:
			material.set_shader_parameter(&"has_impostors", true)


func _shader(tier: String) -> Shader:
	var light := ""
	if textures.has("normal"):
		light = "#define RELIT\n#define BACKLIT\n" if textures.has("backlight") else "#define RELIT\n"
	elif _follows_light and _sprites.any(func(sprite: Sprite) -> bool: return not sprite.sides.is_empty()):
		light = "#define FOLLOWS_LIGHT\n"
	return _shared.get_shader('shader_type spatial;\n%s%s%s#include "%s"\n' % [tier, light, _shared.get_preamble(_get_sways()), SOURCE.resource_path])
