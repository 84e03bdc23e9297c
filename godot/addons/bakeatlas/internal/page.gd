## One page's textures, and the mesh and material that draw all its billboards.
@tool
extends RefCounted

const BakedLight := preload("baked_light.gd")
const Shaders := preload("shaders.gd")
const SideCells := preload("side_cells.gd")
const Sprite := preload("sprite.gd")
const Sun := preload("sun.gd")
const Surroundings := preload("surroundings.gd")
const Table := preload("table.gd")
const LobeAlbedo := preload("lobe_albedo.gd")
const MainView := preload("main_view.gd")
const MaterialCells := preload("material_cells.gd")
const SOURCE := preload("billboard.gdshaderinc")
const SINGLE_SOURCE := preload("single.gdshaderinc")
const FAR := "#define FAR\n"

var _textures: Dictionary[String, Texture2D]
var _size: Vector2i
var _levels: int
var _sprites: Array[Sprite] = []
var _light: BakedLight
var _ids := PackedStringArray()
var _tint := Color.WHITE
var _follows_light := true
var _mesh: ArrayMesh
var _material: ShaderMaterial
var _far_material: ShaderMaterial


func _init(textures: Dictionary[String, Texture2D], size: Vector2i, levels: int, light: BakedLight) -> void:
	_textures = textures
	_size = size
	_levels = levels
	_light = light


## Returns the index by which an instance names the billboard.
func add_billboard(id: String, sprite: Sprite) -> int:
	_ids.append(id)
	_sprites.append(sprite)
	return _sprites.size() - 1


func has_billboards() -> bool:
	return not _sprites.is_empty()


func get_texture(map: String) -> Texture2D:
	return _textures[map]


func set_tint(tint: Color) -> void:
	_tint = tint
	_set_parameter("tint", tint)


func set_follows_light(follows_light: bool) -> void:
	if follows_light == _follows_light:
		return
	_follows_light = follows_light
	if _material != null:
		_renew_shaders()


func get_mesh() -> ArrayMesh:
	if _mesh == null:
		_material = _make_material()
		_mesh = _make_fan()
		_mesh.surface_set_material(0, _material)
		set_tint(_tint)
		_set_sways()
		Surroundings.shared.follow(_material)
		Surroundings.shared.sways_changed.connect(_set_sways)
		Surroundings.shared.code_changed.connect(_renew_shaders)
		MainView.follow(_on_view_changed)
	return _mesh


## Null if the page's own material is as cheap.
func get_far_material() -> ShaderMaterial:
	if _far_material == null and _textures.has("depth"):
		_far_material = get_mesh().surface_get_material(0).duplicate()
		_far_material.shader = _shader(FAR)
		Surroundings.shared.follow(_far_material)
		if _has_sides():
			Sun.follow(_far_material)
	return _far_material


func _set_sways() -> void:
	_set_parameter("entry_sways", Surroundings.shared.build_sways(_ids))


func _set_parameter(name: String, value: Variant) -> void:
	for material: ShaderMaterial in [_material, _far_material]:
		if material != null:
			material.set_shader_parameter(name, value)


## A vertex's x is the number of its corner, whose place the shader looks up.
func _make_fan() -> ArrayMesh:
	var corners := PackedVector3Array()
	var indices := PackedInt32Array()
	for corner in Sprite.MAX_CORNERS:
		corners.append(Vector3(corner, 0, 0))
		if corner >= 2:
			indices.append_array([0, corner, corner - 1])
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = corners
	arrays[Mesh.ARRAY_INDEX] = indices
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	var reach := _sprites[0].reach()
	for sprite in _sprites:
		reach = reach.merge(sprite.reach())
	mesh.custom_aabb = reach
	return mesh


func _make_material() -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = _shader()
	for map in _textures:
		material.set_shader_parameter(map + "_map", _textures[map])
	var side_cells := SideCells.new(_sprites.filter(_uses_sides))
	material.set_shader_parameter("table", Table.build(_sprites, _size, side_cells))
	if side_cells.texture != null:
		material.set_shader_parameter("side_cells", side_cells.texture)
		_light.describe_to(material)
		Sun.follow(material)
	material.set_shader_parameter("page_size", Vector2(_size))
	material.set_shader_parameter("last_level", float(_levels - 1))
	material.set_shader_parameter("lobe_albedo", LobeAlbedo.build())
	if _textures.has("normal") and not _textures.has("material"):
		material.set_shader_parameter("material_map", MaterialCells.build(_sprites, _size))
	return material


func _has_sides() -> bool:
	return _sprites.any(_uses_sides)


## Several relit views have the shape and the light of every side, and only in Compatibility lack their own shadow.
func _uses_sides(sprite: Sprite) -> bool:
	var is_whole := sprite.views != Sprite.Views.SINGLE and _textures.has("normal")
	return not sprite.sides.is_empty() and (not is_whole or RenderingServer.get_current_rendering_method() == "gl_compatibility")


func _on_view_changed() -> void:
	if MainView.pixel != Vector2.ZERO:
		_material.set_shader_parameter("main_pixel", MainView.pixel)
	if _material.shader != _shader():
		_renew_shaders()


func _renew_shaders() -> void:
	_material.shader = _shader()
	if _far_material != null:
		_far_material.shader = _shader(FAR)


## Each page pays only for the maps that it has.
func _shader(defines := "") -> Shader:
	var code := "shader_type spatial;\n" + defines
	if MainView.is_multisampled:
		code += "#define MULTISAMPLED\n"
	for map in _textures:
		code += "#define HAS_%s\n" % map.to_upper()
	if _sprites.any(func(sprite: Sprite) -> bool: return sprite.views != Sprite.Views.SINGLE):
		code += "#define SEVERAL_VIEWS\n"
	var normals: ImageTexture = _textures.get("normal")
	if normals != null and normals.get_format() in [Image.FORMAT_DXT1, Image.FORMAT_DXT5]:
		code += "#define COARSE_NORMALS\n"
	if _has_sides():
		if _follows_light and not _textures.has("normal"):
			code += "#define HAS_SIDES\n#define FOLLOWS_LIGHT\n"
		elif _textures.has("normal") or not _textures.has("depth"):
			code += "#define HAS_SIDES\n"
	code += Surroundings.shared.code
	code += '#include "%s"\n' % (SOURCE if _textures.has("depth") else SINGLE_SOURCE).resource_path
	return Shaders.of(code)
