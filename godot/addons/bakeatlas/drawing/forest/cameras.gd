## The cameras that see a forest, in the forest's own space, and how far they have travelled.
##
## A cell that is 20 m from needing another look gets none until [member travelled] has grown by that much.
@tool
extends RefCounted

const Eye := preload("eye.gd")

## No cell waits longer than this for its next look, so a longer step makes every cell due.
const _LONGEST_WAIT := 1e5

var travelled := 0.0

var _eyes: Array[Eye] = []
## The forest's least and largest scale in the world.
var _scales := Vector2.ONE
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
	if forest.basis.determinant() == 0 or not forest.is_finite():
		return
	var before := _eyes
	_eyes = []
	for camera in cameras:
		_eyes.append(Eye.new(camera, forest.affine_inverse()))
	var axes := forest.basis.get_scale().abs()
	var scales := Vector2(axes[axes.min_axis_index()], axes[axes.max_axis_index()])
	# Turning the forest changes its scale by rounding.
	var step := _longest_step(before) if scales.is_equal_approx(_scales) and multiplier == _multiplier else INF
	if step < _LONGEST_WAIT:
		travelled += step
	else:
		_scales = scales
		_multiplier = multiplier
		make_all_due()


func make_all_due() -> void:
	travelled += 2 * _LONGEST_WAIT


## What [member travelled] will be once a camera may have moved this far.
func after(distance: float) -> float:
	return travelled + minf(distance, _LONGEST_WAIT)


## The world's metres for a distance that grows with the forest's scale.
func to_metres(distance: float) -> float:
	return distance * _scales.y


## Metres in the world, as the camera that sees farthest has them.
func zoomed(metres: float) -> float:
	var farthest := 0.0 if _eyes else metres * _multiplier
	for eye in _eyes:
		farthest = maxf(farthest, eye.zoomed(metres * _multiplier))
	return farthest


## The least of the cameras' [method Eye.gap_to], or INF without a camera.
func gap_to(box: AABB, metres := 0.0) -> float:
	var gap := INF
	for eye in _eyes:
		gap = minf(gap, eye.gap_to(box, metres * _multiplier, _scales.x))
	return gap


## The farthest that a camera has moved, or INF if one has come, gone or zoomed.
func _longest_step(before: Array[Eye]) -> float:
	if before.size() != _eyes.size():
		return INF
	var step := 0.0
	for number in _eyes.size():
		if not _eyes[number].sees_as(before[number]):
			return INF
		step = maxf(step, _eyes[number].position.distance_to(before[number].position))
	return step
