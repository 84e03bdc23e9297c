## Sorts any layout of views into rows: rings of evenly spaced frames, from the lowest up. The shaders know no other.
extends RefCounted

const Sprite := preload("cache/sprite.gd")

## Directions of an octahedral map that differ by less than this are the same.
const _SAME := 1e-3


class Row:
	var frames: Array[Sprite.Frame] = []
	## Of the first frame, and the mean of all, in radians.
	var yaw: float
	var pitch: float

	func _init(around: Array[Sprite.Frame]) -> void:
		frames = around
		yaw = frames[0].yaw
		for frame in frames:
			pitch += frame.pitch / frames.size()


static func of(sprite: Sprite) -> Array[Row]:
	if sprite.views in [Sprite.Views.HEMISPHERE, Sprite.Views.SPHERE]:
		return _of_octahedron(sprite.frames)
	var rows: Array[Row] = []
	var first := 0
	for size in sprite.rows if not sprite.rows.is_empty() else PackedInt32Array([1]):
		rows.append(Row.new(sprite.frames.slice(first, first + size)))
		first += size
	return rows


## The frames at one height of the octahedron are within a few degrees of a ring, and the search makes up for the rest.
## A sphere's map has some directions twice.
static func _of_octahedron(frames: Array[Sprite.Frame]) -> Array[Row]:
	var by_height: Dictionary[int, Dictionary] = {}
	for frame in frames:
		var direction := frame.basis().z
		var point := Vector3i((direction / direction.abs().dot(Vector3.ONE) / _SAME).round())
		var by_place: Dictionary = by_height.get_or_add(point.y, {})
		by_place[point] = frame
	by_height.sort()
	var rows: Array[Row] = []
	for by_place: Dictionary in by_height.values():
		var around: Array[Sprite.Frame] = []
		around.assign(by_place.values())
		around.sort_custom(func(a: Sprite.Frame, b: Sprite.Frame) -> bool: return fposmod(a.yaw, TAU) < fposmod(b.yaw, TAU))
		rows.append(Row.new(around))
	return rows
