## One camera, in a forest's own space.
@tool
extends RefCounted

const Eye := preload("eye.gd")
const Zoom := preload("../zoom.gd")

var position: Vector3

var _distance_scale: float
## For an orthographic camera, half the diagonal of what it shows, in metres, and the way into its own space.
var _radius := 0.0
var _view := Transform3D.IDENTITY


func _init(camera: Camera3D, into_forest: Transform3D) -> void:
	var place := into_forest * camera.get_camera_transform()
	position = place.origin
	_distance_scale = BillboardChunk.get_distance_scale(camera)
	if camera.projection == Camera3D.PROJECTION_ORTHOGONAL:
		var projection := camera.get_camera_projection()
		_radius = Vector2(1 / projection.x.x, 1 / projection.y.y).length()
		_view = place.orthonormalized().inverse()


## Whether the two differ only in their positions, as far as [method gap_to] is concerned.
func sees_as(other: Eye) -> bool:
	return _distance_scale == other._distance_scale and _radius == other._radius and _view.basis == other._view.basis


func zoomed(metres: float) -> float:
	return Zoom.apply(metres, _distance_scale)


## How far it is from coming within some [param metres] of a box, with its zoom. It is negative if it is that near.
func gap_to(box: AABB, metres: float, forest_scale: float) -> float:
	if _radius == 0:
		return position.distance_to(position.clamp(box.position, box.end)) - metres * _distance_scale / forest_scale
	# An orthographic camera is equally near to everything. What is beside its picture has to count as far, or
	# zooming in would turn a whole world into models.
	if metres > 0 and zoomed(metres) == 0:
		return INF
	var seen := _view * box
	var nearest := Vector3.ZERO.clamp(seen.position, seen.end)
	return Vector2(nearest.x, nearest.y).length() - ((_radius + metres) / forest_scale if metres > 0 else 0.0)
