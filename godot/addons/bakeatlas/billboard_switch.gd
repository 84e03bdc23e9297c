## Shows a billboard in place of a model from a distance on. That distance grows with the node's scale.
##
## The model names the billboard as its [member Node3D.visibility_parent]. One range then decides for
## both, so that there is no distance at which neither is drawn.
@tool
class_name BillboardSwitch
extends Node3D

const MeshLevels := preload("internal/mesh_levels.gd")

const _NEVER_METRES := 1e9
## Every switch is in this group, so that a zoom can reach them all.
const GROUP := &"billboard_switches"

@export var billboard: GeometryInstance3D:
	set(value):
		billboard = value
		_set_range()
## In metres, at a scale of 1. With 0, a [BillboardInstance3D] switches where its cache says.
@export var distance := 0.0:
	set(value):
		distance = value
		_set_range()
## Multiplies the distance. See [method BillboardChunk.get_distance_scale].
@export var distance_scale := 1.0:
	set(value):
		distance_scale = value
		_set_range()


func _init() -> void:
	add_to_group(GROUP)
	set_notify_transform(true)
	set_notify_local_transform(true)


func _notification(what: int) -> void:
	if what in [NOTIFICATION_READY, NOTIFICATION_TRANSFORM_CHANGED, NOTIFICATION_LOCAL_TRANSFORM_CHANGED]:
		_set_range()


func _set_range() -> void:
	if not is_instance_valid(billboard):
		return
	var metres := distance
	var instance := billboard as BillboardInstance3D
	if metres <= 0 and instance != null:
		var mesh := instance.get_billboard_mesh()
		if not mesh.changed.is_connected(_set_range):
			mesh.changed.connect(_set_range)
		# Without a billboard the model stays.
		metres = mesh.get_entry().distance if mesh.get_entry() != null else _NEVER_METRES
	var size := MeshLevels.largest_scale(global_basis if is_inside_tree() else basis)
	billboard.visibility_range_begin = metres * size * distance_scale
