extends RefCounted
## Builds a GLB file. Equal arrays, images, materials and meshes are stored once, and the same calls
## give the same bytes. GLTFDocument would convert materials by rules of its own, and has no place for
## the flag on an image that says whether the game reads it with mip levels.

const GltfMaterial := preload("gltf_material.gd")

const NO_PARENT: int = -1
## A specular strength this near to the usual one is not worth a map: it changes a reflection by less than a tenth.
const _SPECULAR_TOLERANCE: float = 0.02

# These numbers are from the glTF 2.0 specification.
const _MAGIC: int = 0x46546C67
const _JSON_CHUNK: int = 0x4E4F534A
const _BINARY_CHUNK: int = 0x004E4942
const _HEADER_BYTES: int = 12
const _ALIGNMENT: int = 4
const _UNSIGNED_BYTE: int = 5121
const _UNSIGNED_INT: int = 5125
const _FLOAT: int = 5126
const _NEAREST: int = 9728
const _LINEAR: int = 9729
const _NEAREST_MIPMAP_LINEAR: int = 9986
const _LINEAR_MIPMAP_LINEAR: int = 9987
const _CLAMP: int = 33071
const _REPEAT: int = 10497
const _ALPHA_MODES: Array[String] = ["OPAQUE", "MASK", "BLEND", "BLEND", "BLEND"]

var _lists: Dictionary[String, Array] = {}
var _indices: Dictionary[String, int] = {}
var _images: Dictionary[Image, int] = {}
var _nodes: Array[Dictionary] = []
var _roots: Array[int] = []
var _extensions: Dictionary[String, bool] = {}
var _binary: PackedByteArray


## Triangles with one material. The arrays are the engine's, so front faces wind clockwise.
class Primitive:
	var arrays: Array
	var material: GltfMaterial

	func _init(surface_arrays: Array, surface_material: GltfMaterial) -> void:
		arrays = surface_arrays
		material = surface_material


func add_node(name: String, transform: Transform3D, parent: int) -> int:
	var node: Dictionary = {"name": name}
	if transform != Transform3D.IDENTITY:
		var matrix: Array[float] = []
		for column: Vector3 in [transform.basis.x, transform.basis.y, transform.basis.z, transform.origin]:
			matrix.append_array([column.x, column.y, column.z, 0.0])
		matrix[-1] = 1.0
		node["matrix"] = matrix
	var siblings: Array = _roots if parent == NO_PARENT else _nodes[parent].get_or_add("children", [])
	siblings.append(_nodes.size())
	_nodes.append(node)
	return _nodes.size() - 1


## Gives a node a mesh that is shown between two distances.
func set_mesh(node: int, mesh: int, begin: float, end: float) -> void:
	_nodes[node]["mesh"] = mesh
	if begin > 0 or is_finite(end):
		_nodes[node]["extras"] = {"visibility_range": [begin, end if is_finite(end) else 0.0]}


func add_mesh(primitives: Array[Primitive], casts_shadow: bool) -> int:
	return _add("meshes", {"primitives": primitives.map(_primitive.bind(casts_shadow))})


## The file, with a record in its asset's extras.
func to_bytes(record: Dictionary) -> PackedByteArray:
	var document: Dictionary = {
		"asset": {"version": "2.0", "generator": "bakeatlas", "extras": {"snapshot": record}}
	}
	document.merge(_lists)
	if not _nodes.is_empty():
		document.merge({"nodes": _nodes, "scene": 0, "scenes": [{"nodes": _roots}]})
	if not _extensions.is_empty():
		document["extensionsUsed"] = _extensions.keys()
	if not _binary.is_empty():
		document["buffers"] = [{"byteLength": _binary.size()}]
	var text: PackedByteArray = JSON.stringify(document, "", true, true).to_utf8_buffer()
	text.append_array(" ".repeat(posmod(-text.size(), _ALIGNMENT)).to_ascii_buffer())
	var chunks: PackedByteArray = PackedInt32Array([text.size(), _JSON_CHUNK]).to_byte_array() + text
	if not _binary.is_empty():
		chunks += PackedInt32Array([_binary.size(), _BINARY_CHUNK]).to_byte_array() + _binary
	return PackedInt32Array([_MAGIC, 2, _HEADER_BYTES + chunks.size()]).to_byte_array() + chunks


## Whether a file that [method to_bytes] wrote has more than its record: a second chunk.
static func has_meshes(path: String) -> bool:
	var file: FileAccess = FileAccess.open(path, FileAccess.READ)
	if file == null or file.get_32() != _MAGIC:
		return false
	file.seek(_HEADER_BYTES)
	var text_bytes: int = file.get_32()
	return file.get_32() == _JSON_CHUNK and file.get_position() + text_bytes < file.get_length()


## The index of an entry in one of the document's lists.
func _add(list: String, entry: Dictionary) -> int:
	var key: String = list + JSON.stringify(entry, "", true, true)
	if not _indices.has(key):
		var entries: Array = _lists.get_or_add(list, [])
		_indices[key] = entries.size()
		entries.append(entry)
	return _indices[key]


func _view(bytes: PackedByteArray) -> int:
	var hasher: HashingContext = HashingContext.new()
	hasher.start(HashingContext.HASH_SHA256)
	hasher.update(bytes)
	var key: String = hasher.finish().hex_encode()
	if not _indices.has(key):
		_indices[key] = _add("bufferViews", {"buffer": 0, "byteOffset": _binary.size(), "byteLength": bytes.size()})
		_binary.append_array(bytes)
		for i: int in posmod(-_binary.size(), _ALIGNMENT):
			_binary.append(0)
	return _indices[key]


func _accessor(bytes: PackedByteArray, count: int, type: String, component: int, more: Dictionary = {}) -> int:
	return _add(
		"accessors", more.merged({"bufferView": _view(bytes), "count": count, "type": type, "componentType": component})
	)


func _primitive(primitive: Primitive, casts_shadow: bool) -> Dictionary:
	var arrays: Array = primitive.arrays
	var positions: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	var count: int = positions.size()
	var attributes: Dictionary = {
		"POSITION": _accessor(_vector3_bytes(positions), count, "VEC3", _FLOAT, _limits(positions))
	}
	if arrays[Mesh.ARRAY_NORMAL] != null:
		var normals: PackedVector3Array = arrays[Mesh.ARRAY_NORMAL]
		attributes["NORMAL"] = _accessor(_vector3_bytes(normals), count, "VEC3", _FLOAT)
	if arrays[Mesh.ARRAY_TANGENT] != null and primitive.material.normal_image != null:
		var tangents: PackedFloat32Array = arrays[Mesh.ARRAY_TANGENT]
		attributes["TANGENT"] = _accessor(tangents.to_byte_array(), count, "VEC4", _FLOAT)
	var floats: PackedFloat32Array = []
	floats.resize(2 * count)
	if arrays[Mesh.ARRAY_TEX_UV] != null:
		var uvs: PackedVector2Array = arrays[Mesh.ARRAY_TEX_UV]
		for i: int in count:
			floats[2 * i] = uvs[i].x
			floats[2 * i + 1] = uvs[i].y
	attributes["TEXCOORD_0"] = _accessor(floats.to_byte_array(), count, "VEC2", _FLOAT)
	if arrays[Mesh.ARRAY_COLOR] != null:
		var colors: PackedInt32Array = []
		for color: Color in arrays[Mesh.ARRAY_COLOR]:
			colors.append(color.clamp().to_abgr32())
		attributes["COLOR_0"] = _accessor(colors.to_byte_array(), count, "VEC4", _UNSIGNED_BYTE, {"normalized": true})
	var clockwise: PackedInt32Array = arrays[Mesh.ARRAY_INDEX]
	var indices: PackedInt32Array = []
	for i: int in range(0, clockwise.size() - 2, 3):
		indices.append_array([clockwise[i], clockwise[i + 2], clockwise[i + 1]])
	return {
		"attributes": attributes,
		"indices": _accessor(indices.to_byte_array(), indices.size(), "SCALAR", _UNSIGNED_INT),
		"material": _material(primitive.material, casts_shadow),
	}


## Converts each component, because a vector has doubles in some builds of the engine.
static func _vector3_bytes(vectors: PackedVector3Array) -> PackedByteArray:
	var floats: PackedFloat32Array = []
	for vector: Vector3 in vectors:
		floats.append_array([vector.x, vector.y, vector.z])
	return floats.to_byte_array()


static func _limits(positions: PackedVector3Array) -> Dictionary:
	var low: Vector3 = positions[0]
	var high: Vector3 = low
	for position: Vector3 in positions:
		low = low.min(position)
		high = high.max(position)
	return {"min": [low.x, low.y, low.z], "max": [high.x, high.y, high.z]}


func _material(source: GltfMaterial, casts_shadow: bool) -> int:
	var pbr: Dictionary = {
		"baseColorFactor": [source.color.r, source.color.g, source.color.b, source.color.a],
		"roughnessFactor": source.roughness,
		"metallicFactor": source.metallic,
	}
	var material: Dictionary = {
		"name": source.name,
		"pbrMetallicRoughness": pbr,
		"alphaMode": _ALPHA_MODES[source.alpha],
		"doubleSided": source.is_double_sided,
	}
	if source.alpha == GltfMaterial.Alpha.MASK:
		material["alphaCutoff"] = source.cutoff
	if source.color_image != null:
		pbr["baseColorTexture"] = _texture(source.color_image, source)
	if source.orm_image != null:
		pbr["metallicRoughnessTexture"] = _texture(source.orm_image, source)
		if source.has_occlusion:
			material["occlusionTexture"] = pbr["metallicRoughnessTexture"]
	if source.normal_image != null:
		material["normalTexture"] = _texture(source.normal_image, source).merged({"scale": source.normal_scale})
	var brightest: float = maxf(source.emission.r, maxf(source.emission.g, source.emission.b))
	if brightest > 0:
		var factor: Color = source.emission / maxf(brightest, 1)
		material["emissiveFactor"] = [factor.r, factor.g, factor.b]
		if source.emission_image != null:
			material["emissiveTexture"] = _texture(source.emission_image, source)
	if brightest > 1:
		_extend(material, "KHR_materials_emissive_strength", {"emissiveStrength": brightest})
	if source.is_unlit:
		_extend(material, "KHR_materials_unlit", {})
	var own: Dictionary = _beyond_gltf(source, casts_shadow)
	if not own.is_empty():
		_extend(material, "BAKEATLAS_material", own)
	return _add("materials", material)


## What glTF has no words for. The baker's glb/snapshot.go reads it.
func _beyond_gltf(source: GltfMaterial, casts_shadow: bool) -> Dictionary:
	var own: Dictionary = {}
	if absf(source.specular - GltfMaterial.USUAL_SPECULAR) > _SPECULAR_TOLERANCE:
		own["specular"] = source.specular
	if source.backlight.v > 0:
		own["backlight"] = [source.backlight.r, source.backlight.g, source.backlight.b]
	if source.backlight_image != null:
		own["backlightTexture"] = _texture(source.backlight_image, source)
	if source.alpha == GltfMaterial.Alpha.HASH:
		own["hash"] = true
	if source.alpha == GltfMaterial.Alpha.BLEND_WITHOUT_PREPASS:
		own["noPrepass"] = true
	if own.has("noPrepass") or not casts_shadow:
		own["noShadow"] = true
	return own


func _extend(material: Dictionary, extension: String, value: Dictionary) -> void:
	_extensions[extension] = true
	material.get_or_add("extensions", {})[extension] = value


func _texture(image: Image, source: GltfMaterial) -> Dictionary:
	if not _images.has(image):
		_images[image] = _view(image.save_png_to_buffer())
	var index: int = _add(
		"images", {"bufferView": _images[image], "mimeType": "image/png", "extras": {"mipmaps": source.has_mipmaps}}
	)
	var near: int = _NEAREST if source.is_nearest else _LINEAR
	var far: int = _NEAREST_MIPMAP_LINEAR if source.is_nearest else _LINEAR_MIPMAP_LINEAR
	var edge: int = _REPEAT if source.repeats else _CLAMP
	var sampler: Dictionary = {
		"magFilter": near, "minFilter": far if source.has_mipmaps else near, "wrapS": edge, "wrapT": edge
	}
	return {"index": _add("textures", {"source": index, "sampler": _add("samplers", sampler)})}
