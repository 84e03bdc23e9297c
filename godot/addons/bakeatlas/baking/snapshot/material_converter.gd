extends RefCounted
## Converts the standard materials that glTF can represent. That needs no renderer, and keeps their textures.

const GltfMaterial := preload("gltf_material.gd")
const Primitive := preload("glb_writer.gd").Primitive
const Surfaces := preload("../../drawing/scene/surfaces.gd")

## Larger images are halved until they fit: no billboard shows their detail, and snapshots are committed.
const _LONGEST_COLOR_SIDE: int = 2048
const _LONGEST_MAP_SIDE: int = 1024
const _ALPHAS: Dictionary[BaseMaterial3D.Transparency, GltfMaterial.Alpha] = {
	BaseMaterial3D.TRANSPARENCY_DISABLED: GltfMaterial.Alpha.OPAQUE,
	BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR: GltfMaterial.Alpha.MASK,
	BaseMaterial3D.TRANSPARENCY_ALPHA_HASH: GltfMaterial.Alpha.HASH,
	BaseMaterial3D.TRANSPARENCY_ALPHA: GltfMaterial.Alpha.BLEND_WITHOUT_PREPASS,
}
const _NEAREST_FILTERS: Array[BaseMaterial3D.TextureFilter] = [
	BaseMaterial3D.TEXTURE_FILTER_NEAREST,
	BaseMaterial3D.TEXTURE_FILTER_NEAREST_WITH_MIPMAPS,
	BaseMaterial3D.TEXTURE_FILTER_NEAREST_WITH_MIPMAPS_ANISOTROPIC,
]

var _materials: Dictionary[Array, GltfMaterial] = {}
var _images: Dictionary[Array, Image] = {}


static func can_convert(material: Material) -> bool:
	var standard := material as BaseMaterial3D
	if standard == null:
		return false
	var adds_to_texture: bool = (
		standard.emission_operator == BaseMaterial3D.EMISSION_OP_ADD
		and standard.emission_texture != null
		and standard.emission.v > 0
	)
	return not (
		standard.uv1_triplanar
		or standard.detail_enabled
		or standard.grow
		or standard.billboard_mode != BaseMaterial3D.BILLBOARD_DISABLED
		or standard.albedo_texture_force_srgb
		or standard.albedo_texture_msdf
		or standard.albedo_color.v > 1
		or (standard.ao_enabled and standard.ao_on_uv2)
		or (standard.emission_enabled and (standard.emission_on_uv2 or adds_to_texture))
	)


## The engine's material for a surface that has none.
static func default_material() -> BaseMaterial3D:
	var material: StandardMaterial3D = StandardMaterial3D.new()
	material.albedo_color = Color(0.6, 0.6, 0.6).linear_to_srgb()
	material.roughness = 0.8
	material.metallic = 0.2
	return material


## [param tint] is the colour of a MultiMesh's copy, and [param opacity] is the node's.
func primitive(surface: Array, material: BaseMaterial3D, tint: Color, opacity: float) -> Primitive:
	var arrays: Array = surface.duplicate()
	if arrays[Mesh.ARRAY_TEX_UV] != null:
		var uvs: PackedVector2Array = arrays[Mesh.ARRAY_TEX_UV]
		var scale: Vector2 = Vector2(material.uv1_scale.x, material.uv1_scale.y)
		var offset: Vector2 = Vector2(material.uv1_offset.x, material.uv1_offset.y)
		arrays[Mesh.ARRAY_TEX_UV] = Transform2D(Vector2(scale.x, 0), Vector2(0, scale.y), offset) * uvs
	arrays[Mesh.ARRAY_COLOR] = null
	if material.vertex_color_use_as_albedo:
		var colors: PackedColorArray = []
		for color: Color in Surfaces.colors_of(surface):
			colors.append((color * tint).srgb_to_linear() if material.vertex_color_is_srgb else color * tint)
		arrays[Mesh.ARRAY_COLOR] = colors
	if material.cull_mode == BaseMaterial3D.CULL_FRONT:
		_flip_faces(arrays)
	if not _materials.has([material, opacity]):
		_materials[[material, opacity]] = _convert(material, opacity)
	return Primitive.new(arrays, _materials[[material, opacity]])


static func _flip_faces(arrays: Array) -> void:
	var indices: PackedInt32Array = arrays[Mesh.ARRAY_INDEX]
	indices = indices.duplicate()
	indices.reverse()
	arrays[Mesh.ARRAY_INDEX] = indices
	if arrays[Mesh.ARRAY_NORMAL] != null:
		var normals: PackedVector3Array = arrays[Mesh.ARRAY_NORMAL]
		arrays[Mesh.ARRAY_NORMAL] = Transform3D.IDENTITY.scaled(-Vector3.ONE) * normals


func _convert(material: BaseMaterial3D, opacity: float) -> GltfMaterial:
	var gltf: GltfMaterial = GltfMaterial.new()
	gltf.name = material.resource_name
	gltf.alpha = _ALPHAS.get(material.transparency, GltfMaterial.Alpha.BLEND)
	gltf.cutoff = material.alpha_scissor_threshold
	gltf.is_double_sided = material.cull_mode == BaseMaterial3D.CULL_DISABLED
	gltf.is_unlit = material.shading_mode == BaseMaterial3D.SHADING_MODE_UNSHADED
	gltf.color = material.albedo_color.srgb_to_linear().clamp()
	if opacity < 1:
		gltf.color.a = opacity * (1.0 if gltf.alpha == GltfMaterial.Alpha.OPAQUE else gltf.color.a)
		gltf.alpha = GltfMaterial.Alpha.BLEND
	gltf.color_image = _image(material.albedo_texture, _LONGEST_COLOR_SIDE)
	gltf.is_nearest = material.texture_filter in _NEAREST_FILTERS
	gltf.repeats = material.texture_repeat
	if gltf.color_image != null and material.texture_filter > BaseMaterial3D.TEXTURE_FILTER_LINEAR:
		gltf.has_mipmaps = gltf.color_image.get_meta(&"had_mipmaps")
	if gltf.is_unlit:
		return gltf
	_set_orm(gltf, material)
	gltf.specular = material.metallic_specular
	if material.backlight_enabled:
		gltf.backlight = material.backlight.srgb_to_linear()
		gltf.backlight_image = _image(material.backlight_texture, _LONGEST_MAP_SIDE)
	if material.normal_enabled:
		gltf.normal_image = _image(material.normal_texture, _LONGEST_MAP_SIDE)
		gltf.normal_scale = material.normal_scale
	if material.emission_enabled:
		gltf.emission_image = _image(material.emission_texture, _LONGEST_MAP_SIDE)
		var is_added: bool = material.emission_operator == BaseMaterial3D.EMISSION_OP_ADD
		if is_added and gltf.emission_image != null:
			gltf.emission = Color.WHITE
		elif is_added or gltf.emission_image != null:
			gltf.emission = material.emission.srgb_to_linear()
		gltf.emission *= material.emission_energy_multiplier
	return gltf


func _set_orm(gltf: GltfMaterial, material: BaseMaterial3D) -> void:
	if material is ORMMaterial3D:
		gltf.orm_image = _image(material.orm_texture, _LONGEST_MAP_SIDE)
		gltf.has_occlusion = material.ao_enabled
		gltf.metallic = 1.0
		return
	gltf.roughness = material.roughness
	gltf.metallic = material.metallic
	var maps: Array[Image] = [
		_image(material.ao_texture if material.ao_enabled else null, _LONGEST_MAP_SIDE),
		_image(material.roughness_texture, _LONGEST_MAP_SIDE),
		_image(material.metallic_texture if material.metallic > 0 else null, _LONGEST_MAP_SIDE),
	]
	var channels: Array[BaseMaterial3D.TextureChannel] = [
		material.ao_texture_channel, material.roughness_texture_channel, material.metallic_texture_channel
	]
	gltf.has_occlusion = maps[0] != null
	if not _images.has([maps, channels]):
		_images[[maps, channels]] = _pack(maps, channels)
	gltf.orm_image = _images[[maps, channels]]


## An image with one channel of each map as its red, green and blue. Null if there are no maps.
static func _pack(maps: Array[Image], channels: Array[BaseMaterial3D.TextureChannel]) -> Image:
	var size: Vector2i = Vector2i.ZERO
	for map: Image in maps:
		size = size if map == null else size.max(map.get_size())
	if size == Vector2i.ZERO:
		return null
	var packed: PackedByteArray = []
	packed.resize(size.x * size.y * maps.size())
	packed.fill(255)
	for target: int in maps.size():
		if maps[target] == null:
			continue
		var map: Image = maps[target].duplicate()
		map.resize(size.x, size.y)
		var channel: int = channels[target]
		if channel == BaseMaterial3D.TEXTURE_CHANNEL_GRAYSCALE:
			map.convert(Image.FORMAT_L8)
			channel = 0
		map.convert(Image.FORMAT_RGBA8)
		var texels: PackedByteArray = map.get_data()
		for i: int in size.x * size.y:
			packed[3 * i + target] = texels[4 * i + channel]
	return Image.create_from_data(size.x, size.y, false, Image.FORMAT_RGB8, packed)


## The texels that the game draws, after the import. Null if the texture has none.
func _image(texture: Texture2D, longest_side: int) -> Image:
	# In 3D the engine draws the whole of an atlas.
	while texture is AtlasTexture:
		texture = (texture as AtlasTexture).atlas
	if texture == null or texture is ViewportTexture:
		return null
	if _images.has([texture, longest_side]):
		return _images[[texture, longest_side]]
	var image: Image = texture.get_image()
	if image == null or image.is_empty():
		return null
	image = image.duplicate()
	image.set_meta(&"had_mipmaps", image.has_mipmaps())
	image.clear_mipmaps()
	image.decompress()
	# The engine takes a texture of floats as linear.
	var is_linear: bool = image.get_format() >= Image.FORMAT_RF
	image.convert(Image.FORMAT_RGB8 if image.detect_alpha() == Image.ALPHA_NONE else Image.FORMAT_RGBA8)
	if is_linear and longest_side == _LONGEST_COLOR_SIDE:
		image.linear_to_srgb()
	while maxi(image.get_width(), image.get_height()) > longest_side:
		image.shrink_x2()
	_images[[texture, longest_side]] = image
	return image
