## One entry of the manifest, checked.
extends RefCounted

const Fields := preload("fields.gd")

## The shader has the same numbers.
enum Views { SINGLE, RING, HEMISPHERE, SPHERE }

const MAX_CORNERS := 8
const VIEW_NAMES: Array[String] = ["single", "ring", "hemisphere", "sphere"]

var model: String
var bounds: AABB
var distance: float
var views: Views
var has_top: bool
var grid: int
var page: int
var outline := PackedVector2Array()
var frames: Array[Frame] = []


class Frame:
	## In pixels of the page.
	var rect: Rect2
	## In metres along the camera's right and up.
	var quad: Rect2
	## In radians.
	var yaw: float
	var pitch: float
	var cutoff: float
	## What black and white in the depth map stand for, in metres towards the camera.
	var depth: Vector2

	## Right, up, and towards the camera.
	func basis() -> Basis:
		return Basis.from_euler(Vector3(-pitch, yaw, 0))


func _init(json: Dictionary, fields: Fields, page_sizes: Array[Vector2i]) -> void:
	model = fields.text(json, "model")
	distance = fields.number(json, "distance")
	var box := fields.numbers(json, "bounds", 6)
	bounds = AABB(Vector3(box[0], box[1], box[2]), Vector3.ZERO).expand(Vector3(box[3], box[4], box[5]))
	var kind := VIEW_NAMES.find(fields.text(json, "views"))
	fields.require(kind >= 0, "views")
	views = maxi(kind, 0) as Views
	has_top = is_same(json.get("top"), true)
	for frame: Variant in fields.list(json, "frames"):
		frames.append(_read_frame(fields.to_object(frame, "frames"), fields, page_sizes))
	grid = fields.whole(json, "grid", 0, frames.size())
	fields.require(_has_all_frames(), "frames")
	for corner: Variant in fields.list(json, "outline"):
		var xy := fields.to_numbers(corner, "outline", 2)
		outline.append(Vector2(xy[0], xy[1]))
	fields.require(outline.size() <= MAX_CORNERS, "outline")
	if outline.size() < 3 and not frames.is_empty():
		outline = _around_quads()


## The side of one texel, in metres.
func texel() -> float:
	return frames[0].quad.size.y / frames[0].rect.size.y


## The frames around the upright axis of a ring.
func ring_size() -> int:
	return frames.size() - int(has_top)


## The point that the card turns about. One view turns about the origin, where a trunk stands,
## unless the model lies to one side of it.
func anchor() -> Vector3:
	var centre := bounds.get_center()
	if views != Views.SINGLE:
		return centre
	var inside := 0.98 * bounds.size / 2
	if absf(centre.x) < inside.x and absf(centre.z) < inside.z:
		return Vector3(0, centre.y, 0)
	return centre


## A box around the model, and around everything that the card shows from any side.
func reach() -> AABB:
	var pivot := anchor()
	var offset := (bounds.get_center() - pivot).abs()
	var radius := (offset + bounds.size / 2).length() + 2 * texel()
	return AABB(pivot, Vector3.ZERO).grow(radius)


func _read_frame(json: Dictionary, fields: Fields, page_sizes: Array[Vector2i]) -> Frame:
	var frame := Frame.new()
	var own_page := fields.whole(json, "page", 0, page_sizes.size() - 1)
	fields.require(frames.is_empty() or own_page == page, "page")
	page = own_page
	var rect := fields.numbers(json, "rect", 4)
	frame.rect = Rect2(rect[0], rect[1], rect[2], rect[3])
	var quad := fields.numbers(json, "quad", 4)
	frame.quad = Rect2(quad[0], quad[1], quad[2] - quad[0], quad[3] - quad[1])
	fields.require(frame.quad.has_area(), "quad")
	fields.require(frame.rect.has_area(), "rect")
	if fields.fault.is_empty():
		fields.require(Rect2(Vector2.ZERO, page_sizes[page]).encloses(frame.rect), "rect")
	frame.yaw = deg_to_rad(fields.number(json, "yaw"))
	frame.pitch = deg_to_rad(fields.number(json, "pitch"))
	frame.cutoff = fields.number(json, "cutoff")
	if json.has("depth"):
		var depth := fields.numbers(json, "depth", 2)
		frame.depth = Vector2(depth[0], depth[1])
	return frame


func _has_all_frames() -> bool:
	match views:
		Views.SINGLE:
			return frames.size() == 1
		Views.RING:
			return ring_size() >= 1
	return grid >= 2 and frames.size() == grid * grid


func _around_quads() -> PackedVector2Array:
	var all := frames[0].quad
	for frame in frames:
		all = all.merge(frame.quad)
	return [all.position, Vector2(all.end.x, all.position.y), all.end, Vector2(all.position.x, all.end.y)]
