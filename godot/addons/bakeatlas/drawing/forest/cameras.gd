## The cameras that see a forest, in the forest's own space, and how far they have travelled.
##
## A cell that is 20 m from needing another look gets none until [member travelled] has grown by that much.
@tool
extends RefCounted

const Zoom := preload("../zoom.gd")

## No cell waits longer than this for its next look, so a longer step makes every cell due.
const _LONGEST_WAIT := 1e5

var travelled := 0.0
## The forest's largest scale in the world.
var forest_scale := 1.0

var _positions := PackedVector3Array()
var _distance_scales := PackedFloat64Array()
var _least_scale := 1.0
var _multiplier := 1.0


## Those that show any of the [param layers] in a node's world, and [param named], which may be null.
static func find(node: Node3D, named: Camera3D, layers: int) -> Array[Camera3D]:
	var watch := BillboardWorld._state.tree
	watch.start()
	var found: Array[Camera3D] = watch.get_cameras().filter(
		func(camera: Camera3D) -> bool: return camera.get_world_3d() == node.get_world_3d() and camera.cull_mask & layers != 0
	)
	if named != null and named.is_inside_tree() and named not in found:
		found.append(named)
	return found


## [param multiplier] applies to all distances, as a camera's own distance scale does.
func follow(cameras: Array[Camera3D], forest: Transform3D, multiplier: float) -> void:
	var scales := forest.basis.get_scale().abs()
	if forest.basis.determinant() == 0 or not forest.is_finite():
		return
	var positions := PackedVector3Array()
	var distance_scales := PackedFloat64Array()
	for camera in cameras:
		positions.append(forest.affine_inverse() * camera.get_camera_transform().origin)
		distance_scales.append(BillboardChunk.get_distance_scale(camera))
	var largest := scales[scales.max_axis_index()]
	var least := scales[scales.min_axis_index()]
	# Turning the forest changes its scale by rounding.
	var has_same_scale := is_equal_approx(largest, forest_scale) and is_equal_approx(least, _least_scale)
	if has_same_scale and distance_scales == _distance_scales and multiplier == _multiplier:
		var step := 0.0
		for number in positions.size():
			step = maxf(step, positions[number].distance_to(_positions[number]))
		travelled += step if step < _LONGEST_WAIT else 2 * _LONGEST_WAIT
	else:
		forest_scale = largest
		_least_scale = least
		_distance_scales = distance_scales
		_multiplier = multiplier
		make_all_due()
	_positions = positions


func make_all_due() -> void:
	travelled += 2 * _LONGEST_WAIT


## What [member travelled] will be once a camera may have moved this far.
func after(distance: float) -> float:
	return travelled + minf(distance, _LONGEST_WAIT)


## The metres for a distance in the form of Species.far_distance, and an object's own scale.
func to_metres(distance: Vector2, scale := 1.0) -> float:
	return maxf(distance.x, distance.y * scale * forest_scale)


## Metres in the world, as the camera that sees farthest has them.
func zoomed(metres: float) -> float:
	var farthest := 0.0 if _distance_scales else metres * _multiplier
	for scale in _distance_scales:
		farthest = maxf(farthest, Zoom.apply(metres * _multiplier, scale))
	return farthest


## How far the cameras are from coming within some [param metres] of a box, with each one's zoom. It is negative if
## one is that near, and INF without a camera.
func gap_to(box: AABB, metres := 0.0) -> float:
	var gap := INF
	for number in _positions.size():
		var position := _positions[number]
		var reach := Zoom.apply(metres * _multiplier, _distance_scales[number]) / _least_scale
		gap = minf(gap, position.distance_to(position.clamp(box.position, box.end)) - reach)
	return gap
