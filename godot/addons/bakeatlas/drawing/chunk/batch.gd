## One MultiMesh of a chunk, and the instance that draws it for as long as this is kept.
extends RefCounted

const Kind := preload("kind.gd")

## Spare capacity, as a fraction, so that most additions need no new buffer.
const _SPARE := 0.125

var _multimesh := MultiMesh.new()
var _scenario: RID
var _instance: RID
var _caster: BillboardCaster
var _place := Transform3D.IDENTITY


## Where a chunk is drawn, and how.
class Target:
	var scenario: RID
	var layers: int
	var cast_shadows: bool
	var fade_length: float
	var models_only: bool
	var billboards_only: bool
	## Compatibility multiplies colours while they are still sRGB.
	var is_linear := RenderingServer.get_current_rendering_method() != "gl_compatibility"


func _init(target: Target) -> void:
	_multimesh.transform_format = MultiMesh.TRANSFORM_3D
	_multimesh.use_colors = true
	_multimesh.use_custom_data = true
	_scenario = target.scenario
	_instance = _make_instance(target)
	_caster = BillboardCaster.new(_instance)
	if not target.cast_shadows:
		_caster.setting = RenderingServer.SHADOW_CASTING_SETTING_OFF


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		RenderingServer.free_rid(_instance)


## The kind has gained rows, from [param _first] on.
func add_rows(_kind: Kind, _first: int) -> void:
	pass


func update_row(_kind: Kind, _row: int) -> void:
	pass


## Call it after [method Kind.remove].
func remove_row(_kind: Kind, _row: int) -> void:
	pass


## Draws from [param begin] to [param end] metres, which the engine measures to the box's centre.
func show_between(box: AABB, begin: float, end: float) -> void:
	# The MultiMesh has the box too, or the engine would recompute it after every edit.
	_multimesh.custom_aabb = _place * box
	_set_range(_instance, box, begin, end)
	_caster.set_range(_scenario, box.get_center(), begin, end)


## Moves it to another scenario, or out of any with an empty one. Its objects are then relative to [param transform].
func place(scenario: RID, transform: Transform3D) -> void:
	if scenario != _scenario:
		_scenario = scenario
		RenderingServer.instance_set_scenario(_instance, scenario)
	RenderingServer.instance_set_transform(_instance, transform * _place)


func get_mesh() -> Mesh:
	return _multimesh.mesh


func _make_instance(target: Target) -> RID:
	var instance := RenderingServer.instance_create2(_multimesh.get_rid(), target.scenario)
	RenderingServer.instance_set_layer_mask(instance, target.layers)
	return instance


func _set_range(instance: RID, box: AABB, begin: float, end: float) -> void:
	RenderingServer.instance_set_custom_aabb(instance, _place * box)
	RenderingServer.instance_set_visible(instance, begin < end)
	RenderingServer.instance_geometry_set_visibility_range(
		instance, begin, end if end < INF else 0.0, 0, 0, RenderingServer.VISIBILITY_RANGE_FADE_DISABLED
	)


## Returns true if that took a new buffer, in which every slot has to be written.
func _resize(count: int) -> bool:
	var is_new := count > _multimesh.instance_count
	if is_new:
		_multimesh.instance_count = ceili(count * (1 + _SPARE))
	_multimesh.visible_instance_count = count
	return is_new
