extends RefCounted
## Bakes one side of a surface to textures, by running its shader in texture space. A coarse pass measures the
## area that needs texels, and the final pass draws at the texel density that the whole scene can afford.

const Layer := preload("layer.gd")
const ShaderCode := preload("shader_code.gd")
const CaptureViewport := preload("capture_viewport.gd")
const QuadSurface := preload("quad_surface.gd")
const Samples := preload("samples.gd")
const Page := preload("page.gd")
const GltfMaterial := preload("../gltf_material.gd")
const Primitive := preload("../glb_writer.gd").Primitive

const Channel := ShaderCode.Channel

const _SAMPLE_CELL: Vector2i = Vector2i(6, 6)
const _MIN_SIDE: int = 3
const _LONGEST_SIDE: int = 1024
## A cell that this many quads share, as leaves do, gets twice the density.
const _MANY_USERS: int = 4

var is_double_sided: bool
## The features in ShaderCode.UNSUPPORTED that the material uses.
var unsupported: Array[String] = []
## False if the renderer drew nothing, or changed what was drawn.
var is_valid: bool

var _viewport: CaptureViewport
var _quads: QuadSurface
var _view: Basis
var _is_back: bool
## In the world, for each vertex of each copy.
var _positions: PackedVector3Array
var _samples: Samples
var _maps: Array[Channel]
var _cutoff: float = 0.5
var _emission_strength: float = 1.0
var _specular: float
## For each quad that gets a cell: the quads that use it, and its size in metres.
var _users: Dictionary[int, Array] = {}
var _metres: Dictionary[int, Vector2] = {}


func _init(viewport: CaptureViewport, quads: QuadSurface, positions: PackedVector3Array, view: Basis, is_back: bool) -> void:
	_viewport = viewport
	_quads = quads
	_positions = positions
	_view = view
	_is_back = is_back
	_maps = quads.capture.maps()
	_probe_material()
	var channels: Array[Channel] = [Channel.NORMAL, Channel.UV]
	if Channel.NORMAL_MAP in _maps:
		channels.append_array([Channel.TANGENT, Channel.BINORMAL])
	channels.append_array(_maps)
	_samples = _sample(channels)
	_share_cells()


## Whether the back looks the same, so that one double-sided glTF material can show both.
func matches(back: Layer) -> bool:
	for channel: Channel in _maps + [Channel.NORMAL]:
		if not Samples.alike(_samples.images(channel), back._samples.images(channel)):
			return false
	return true


## What its cells cover, in square metres.
func area() -> float:
	var sum: float = 0.0
	for metres: Vector2 in _metres.values():
		sum += metres.x * metres.y
	return sum


## The layer in its node's space, with [param density] texels to a metre.
func bake(density: float, opacity: float) -> Array[Primitive]:
	var sizes: Dictionary[int, Vector2i] = {}
	for quad: int in _metres:
		sizes[quad] = (Vector2i((_metres[quad] * density).ceil()) + Vector2i.ONE).clampi(_MIN_SIDE, _LONGEST_SIDE)
	var orm: PackedByteArray = _samples.constant(Channel.ORM) if Channel.ORM in _maps else PackedByteArray()
	var maps: Array[Channel] = _maps.duplicate()
	if not orm.is_empty() and orm[0] == 255:
		maps.erase(Channel.ORM)
	var backlight: PackedByteArray = _samples.constant(Channel.BACKLIGHT) if Channel.BACKLIGHT in _maps else PackedByteArray()
	if not backlight.is_empty():
		maps.erase(Channel.BACKLIGHT)
	_set_uniforms()
	var primitives: Array[Primitive] = []
	for page: Page in Page.shelves(sizes):
		var result: GltfMaterial = _to_material(_viewport.draw(_quads, page, maps, _view, _is_back), opacity)
		if result.orm_image == null and not orm.is_empty():
			result.roughness = orm[1] / 255.0
			result.metallic = orm[2] / 255.0
		if not backlight.is_empty():
			result.backlight = Color.from_rgba8(backlight[0], backlight[1], backlight[2])
		primitives.append(Primitive.new(_arrays(page), result))
	return primitives


func _sample(channels: Array[Channel]) -> Samples:
	_set_uniforms()
	return Samples.new(_viewport, _quads, _SAMPLE_CELL, channels, _view, _is_back)


func _set_uniforms() -> void:
	_quads.capture.material.set_shader_parameter(&"bakeatlas_cutoff", _cutoff)
	_quads.capture.material.set_shader_parameter(&"bakeatlas_emission_scale", 1 / _emission_strength)


func _probe_material() -> void:
	var samples: Samples = _sample([Channel.FACTS, Channel.SPECULAR, Channel.CHECK])
	is_valid = samples.constant(Channel.CHECK) == ShaderCode.CHECK_BYTES
	# With a cutoff of 0, what the shader discards would show.
	_cutoff = maxi(samples.bytes(Channel.FACTS, 0)[0], 1) / 255.0
	_specular = samples.mean(Channel.SPECULAR)
	var brightest: int = 0
	var bits: int = 0
	for image: Image in samples.images(Channel.FACTS):
		var pixels: PackedByteArray = image.get_data()
		for at: int in range(0, pixels.size(), 3):
			brightest = maxi(brightest, pixels[at + 1])
			bits |= pixels[at + 2]
	_emission_strength = maxf(ShaderCode.MAX_EMISSION * brightest / 255, 1)
	for bit: int in ShaderCode.UNSUPPORTED.size():
		if bits & (1 << bit) and not _quads.capture.is_unlit():
			unsupported.append(ShaderCode.UNSUPPORTED[bit])


## Quads that look the same, as the cards of a crown mostly do, use one cell.
func _share_cells() -> void:
	var may_share: bool = not _quads.capture.code.reads_position()
	var owners: Dictionary[PackedByteArray, int] = {}
	for quad: int in _quads.count():
		var owner: int = quad
		if may_share:
			var look: PackedByteArray = _samples.bytes(Channel.UV, quad)
			for channel: Channel in _maps:
				look.append_array(_samples.bytes(channel, quad))
			owner = owners.get_or_add(look, quad)
		var at: Array[Vector3] = _corners(quad)
		var metres: Vector2 = Vector2(at[0].distance_to(at[1]), at[0].distance_to(at[2]))
		if not _is_triangle(quad):
			metres = metres.max(Vector2(at[3].distance_to(at[2]), at[3].distance_to(at[1])))
		if owner == quad:
			_users[quad] = []
			_metres[quad] = metres
		_users[owner].append(quad)
		_metres[owner] = _metres[owner].max(metres)
	for owner: int in _users:
		if _users[owner].size() >= _MANY_USERS:
			_metres[owner] *= 2


func _is_triangle(quad: int) -> bool:
	var first: int = 4 * (quad % _quads.quads_per_copy())
	return _quads.corners[first] == _quads.corners[first + 3]


@warning_ignore_start("integer_division")
func _corners(quad: int) -> Array[Vector3]:
	var copy_start: int = quad / _quads.quads_per_copy() * (_positions.size() / _quads.part.copies.size())
	var first: int = 4 * (quad % _quads.quads_per_copy())
	var corners: Array[Vector3] = []
	for i: int in 4:
		corners.append(_positions[copy_start + _quads.corners[first + i]])
	return corners
@warning_ignore_restore("integer_division")


func _arrays(page: Page) -> Array:
	var to_world: Basis = _quads.part.transform.basis
	var to_node: Transform3D = _quads.part.transform.affine_inverse()
	var has_tangents: bool = Channel.NORMAL_MAP in _maps
	var positions: PackedVector3Array = []
	var normals: PackedVector3Array = []
	var tangents: PackedFloat32Array = []
	var uvs: PackedVector2Array = []
	var indices: PackedInt32Array = []
	for owner: int in page.cells:
		var cell: Rect2 = Rect2(page.cells[owner]).grow(-0.5)
		for quad: int in _users[owner]:
			var count: int = 3 if _is_triangle(quad) else 4
			for corner: int in QuadSurface.TRIANGLES.slice(0, 3 * (count - 2)):
				indices.append(positions.size() + corner)
			var corners: Array[Vector3] = _corners(quad)
			var directions: Array[Vector3] = _samples.directions(Channel.NORMAL, quad)
			for i: int in count:
				positions.append(to_node * corners[i])
				normals.append((directions[i] * to_world).normalized() * (-1 if _is_back else 1))
				uvs.append((cell.position + cell.size * Vector2(i & 1, i >> 1)) / Vector2(page.size))
			if has_tangents:
				tangents.append_array(_tangents(quad, normals.slice(-count), to_node.basis))
	if _is_back:
		indices.reverse()
	var arrays: Array = []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = positions
	arrays[Mesh.ARRAY_NORMAL] = normals
	arrays[Mesh.ARRAY_TEX_UV] = uvs
	arrays[Mesh.ARRAY_INDEX] = indices
	if has_tangents:
		arrays[Mesh.ARRAY_TANGENT] = tangents
	return arrays


func _tangents(quad: int, normals: PackedVector3Array, to_node: Basis) -> PackedFloat32Array:
	var along: Array[Vector3] = _samples.directions(Channel.TANGENT, quad)
	var across: Array[Vector3] = _samples.directions(Channel.BINORMAL, quad)
	var floats: PackedFloat32Array = []
	for i: int in normals.size():
		var tangent: Vector3 = (to_node * along[i]).normalized()
		var is_mirrored: bool = normals[i].cross(tangent).dot(to_node * across[i]) < 0
		floats.append_array([tangent.x, tangent.y, tangent.z, -1.0 if is_mirrored else 1.0])
	return floats


func _to_material(images: Dictionary[Channel, Image], opacity: float) -> GltfMaterial:
	var result: GltfMaterial = GltfMaterial.new()
	result.name = _quads.capture.name
	result.alpha = _quads.capture.alpha() if opacity == 1 else GltfMaterial.Alpha.BLEND
	result.cutoff = _cutoff
	result.color.a = opacity
	result.is_double_sided = is_double_sided
	result.is_unlit = _quads.capture.is_unlit()
	result.color_image = images[Channel.COLOR]
	if images.has(Channel.ALPHA):
		result.color_image = _with_alpha(images[Channel.COLOR], images[Channel.ALPHA])
		# Mip levels decide how dense alpha-tested leaves look from afar. Elsewhere they would only bleed between cells.
		result.has_mipmaps = true
	result.normal_image = images.get(Channel.NORMAL_MAP)
	result.backlight_image = images.get(Channel.BACKLIGHT)
	result.specular = _specular
	if images.has(Channel.ORM):
		result.orm_image = images[Channel.ORM]
		result.has_occlusion = true
		result.metallic = 1.0
	if images.has(Channel.EMISSION):
		result.emission_image = images[Channel.EMISSION]
		result.emission = Color.WHITE * _emission_strength
	return result


static func _with_alpha(color: Image, alpha: Image) -> Image:
	color.convert(Image.FORMAT_RGBA8)
	alpha.convert(Image.FORMAT_R8)
	var pixels: PackedByteArray = color.get_data()
	var alphas: PackedByteArray = alpha.get_data()
	for i: int in alphas.size():
		pixels[4 * i + 3] = alphas[i]
	return Image.create_from_data(color.get_width(), color.get_height(), false, Image.FORMAT_RGBA8, pixels)
