extends Node
## A click fells the tree under the mouse, whether that is a model or a billboard. It grows back.

const Forest := preload("forest.gd")
const Island := preload("island.gd")

const _FALL_SECONDS := 1.5
const _GONE_SECONDS := 2.5
const _GROWTH_SECONDS := 4.0
const _SEEDLING_SCALE := 0.05
const _SEEDLING_COLOR := Color(1.1, 1.3, 0.6)
## A crown is met before the ray reaches the ground at its trunk.
const _CROWN_METRES := 15.0

var _forest: Forest
var _island: Island


func _init(forest: Forest, island: Island) -> void:
	_forest = forest
	_island = island


func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click == null or not click.pressed or click.button_index != MOUSE_BUTTON_LEFT:
		return
	var camera := get_viewport().get_camera_3d()
	var direction := camera.project_ray_normal(click.position)
	var reach := minf(_island.clear_metres(camera.global_position, direction) + _CROWN_METRES, camera.far)
	var plant := _forest.take_tree(camera.global_position, direction, reach)
	if plant == null:
		return
	var tween := create_tween()
	var sideways := Vector3(camera.global_basis.z.x, 0, camera.global_basis.z.z + 0.001).normalized()
	tween.tween_method(_tip.bind(plant, sideways), 0.0, 1.0, _FALL_SECONDS)
	tween.tween_callback(_forest.remove_object.bind(plant.handle))
	tween.tween_interval(_GONE_SECONDS)
	tween.tween_callback(_forest.replant.bind(plant, plant.transform.scaled_local(Vector3.ONE * _SEEDLING_SCALE)))
	tween.tween_method(_grow.bind(plant), 0.0, 1.0, _GROWTH_SECONDS)
	tween.tween_callback(_forest.put_back.bind(plant))


func _tip(progress: float, plant: Forest.Plant, axis: Vector3) -> void:
	var tipped := plant.transform.basis.rotated(axis, pow(progress, 3) * PI / 2)
	_forest.move_object(plant.handle, Transform3D(tipped, plant.transform.origin))


func _grow(progress: float, plant: Forest.Plant) -> void:
	var size := lerpf(_SEEDLING_SCALE, 1, ease(progress, 0.5))
	_forest.move_object(plant.handle, plant.transform.scaled_local(Vector3.ONE * size))
	_forest.set_object_color(plant.handle, _SEEDLING_COLOR.lerp(Color.WHITE, progress))
