## One page's textures, and the mesh and material that draw all its billboards.
extends RefCounted

const Sprite := preload("sprite.gd")
const Table := preload("table.gd")
const LobeAlbedo := preload("lobe_albedo.gd")
const SOURCE := preload("billboard.gdshaderinc")

## Pages of one kind share a shader, which is slow to compile.
static var _shaders: Dictionary[String, Shader] = {}

var _textures: Dictionary[String, Texture2D]
var _size: Vector2i
var _levels: int
var _sprites: Array[Sprite] = []
var _tint := Color.WHITE
var _mesh: ArrayMesh
var _material: ShaderMaterial


func _init(textures: Dictionary[String, Texture2D], size: Vector2i, levels: int) -> void:
	_textures = textures
	_size = size
	_levels = levels


## Returns the index by which an instance names the billboard.
func add_billboard(sprite: Sprite) -> int:
	_sprites.append(sprite)
	return _sprites.size() - 1


func has_billboards() -> bool:
	return not _sprites.is_empty()


func get_texture(map: String) -> Texture2D:
	return _textures[map]


func set_tint(tint: Color) -> void:
	_tint = tint
	if _material != null:
		_material.set_shader_parameter("tint", tint)


func get_mesh() -> ArrayMesh:
	if _mesh == null:
		_material = _make_material()
		_mesh = _make_fan()
		_mesh.surface_set_material(0, _material)
		set_tint(_tint)
	return _mesh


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
	material.set_shader_parameter("table", Table.build(_sprites, _size))
	material.set_shader_parameter("page_size", Vector2(_size))
	material.set_shader_parameter("last_level", float(_levels - 1))
	if _textures.has("normal"):
		material.set_shader_parameter("lobe_albedo", LobeAlbedo.build())
	return material


## Each page pays only for the maps that it has.
func _shader() -> Shader:
	var code := "shader_type spatial;\n"
	for map in _textures:
		code += "#define HAS_%s\n" % map.to_upper()
	if _sprites.any(func(sprite: Sprite) -> bool: return sprite.views != Sprite.Views.SINGLE):
		code += "#define SEVERAL_VIEWS\n"
	code += '#include "%s"\n' % SOURCE.resource_path
	if not _shaders.has(code):
		_shaders[code] = Shader.new()
		_shaders[code].code = code
	return _shaders[code]
