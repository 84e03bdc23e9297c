## Lays out instances as a MultiMesh keeps them.
extends RefCounted

const TRANSFORM_FLOATS := 12
const CUSTOM_FLOATS := 4
## A 16-bit float holds every whole number up to twice this.
const INDEX_BASE := 1024


static func of_billboards(
	transforms: Array[Transform3D], index: int, fade_begin: float, fade_length: float
) -> PackedFloat32Array:
	@warning_ignore("integer_division")
	var custom := PackedFloat32Array([index % INDEX_BASE, index / INDEX_BASE, fade_begin, fade_length])
	var buffer := PackedFloat32Array()
	for transform in transforms:
		buffer.append_array(_rows(transform))
		buffer.append_array(custom)
	return buffer


## Each instance is [param outer] * its transform * [param inner].
static func of_meshes(
	outer: Transform3D, transforms: Array[Transform3D], inner: Transform3D
) -> PackedFloat32Array:
	var buffer := PackedFloat32Array()
	for transform in transforms:
		buffer.append_array(_rows(outer * transform * inner))
	return buffer


static func to_multimesh(mesh: Mesh, buffer: PackedFloat32Array, has_custom: bool) -> MultiMesh:
	var multimesh := MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_custom_data = has_custom
	multimesh.mesh = mesh
	@warning_ignore("integer_division")
	multimesh.instance_count = buffer.size() / (TRANSFORM_FLOATS + (CUSTOM_FLOATS if has_custom else 0))
	if not buffer.is_empty():
		multimesh.buffer = buffer
	return multimesh


static func _rows(transform: Transform3D) -> PackedFloat32Array:
	var x := transform.basis.x
	var y := transform.basis.y
	var z := transform.basis.z
	var origin := transform.origin
	return [x.x, y.x, z.x, origin.x, x.y, y.y, z.y, origin.y, x.z, y.z, z.z, origin.z]
