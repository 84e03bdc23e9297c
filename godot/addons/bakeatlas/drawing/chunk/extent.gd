## The bounds and the largest scale of a kind's objects. They are exact after every edit, so that an edited chunk
## switches where a new one would.
extends RefCounted

## Objects are measured in blocks of this many, so that an edit does not measure them all.
const _BLOCK := 32

## Around the models and their billboards, and around the models alone.
var box: AABB
var models: AABB
## Around their origins.
var origins: AABB
var largest_scale: float

var _model_box: AABB
var _reach: AABB
var _boxes: Array[AABB] = []
var _models: Array[AABB] = []
var _origins: Array[AABB] = []
var _scales := PackedFloat32Array()


## [param reach] holds the model and its billboard.
func _init(model_box: AABB, reach: AABB) -> void:
	_model_box = model_box
	_reach = reach


## Updates for added, changed or removed transforms, from row [param first] to before [param end].
## Returns whether the bounds may have changed.
func update(transforms: Array[Transform3D], first: int, end: int) -> bool:
	var blocks := ceili(float(transforms.size()) / _BLOCK)
	var has_changed := blocks != _boxes.size()
	_boxes.resize(blocks)
	_models.resize(blocks)
	_origins.resize(blocks)
	_scales.resize(blocks)
	@warning_ignore("integer_division")
	for block: int in range(first / _BLOCK, mini(ceili(float(end) / _BLOCK), blocks)):
		has_changed = _measure_block(transforms, block) or has_changed
	return has_changed and (blocks == 0 or _join_blocks())


func _measure_block(transforms: Array[Transform3D], block: int) -> bool:
	var first := block * _BLOCK
	var around := transforms[first] * _reach
	var tight := transforms[first] * _model_box
	var positions := AABB(transforms[first].origin, Vector3.ZERO)
	var scales := Vector3.ZERO
	for row: int in range(first, mini(first + _BLOCK, transforms.size())):
		var transform := transforms[row]
		around = around.merge(transform * _reach)
		tight = tight.merge(transform * _model_box)
		positions = positions.expand(transform.origin)
		scales = scales.max(transform.basis.get_scale().abs())
	var largest := scales[scales.max_axis_index()]
	var has_changed := [around, tight, positions, largest] != [_boxes[block], _models[block], _origins[block], _scales[block]]
	_boxes[block] = around
	_models[block] = tight
	_origins[block] = positions
	_scales[block] = largest
	return has_changed


func _join_blocks() -> bool:
	var before: Array = [box, models, origins, largest_scale]
	box = _boxes[0]
	models = _models[0]
	origins = _origins[0]
	largest_scale = 0
	for block in _boxes.size():
		box = box.merge(_boxes[block])
		models = models.merge(_models[block])
		origins = origins.merge(_origins[block])
		largest_scale = maxf(largest_scale, _scales[block])
	return before != [box, models, origins, largest_scale]
