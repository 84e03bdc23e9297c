## One entry of the manifest, checked.
extends RefCounted

const Fields := preload("fields.gd")

## HEMISPHERE and SPHERE are hemi-octahedral and octahedral grids of views.
enum Views { SINGLE, RING, HEMISPHERE, SPHERE, ROWS }

const MAX_CORNERS := 8
## The length of [member sides], and of the four floats that they start with.
const SIDES_BYTES := 1168
const SIDES_HEADER_BYTES := 16
const VIEW_NAMES: Array[String] = ["single", "ring", "hemisphere", "sphere", "rows"]

var model: String
var bounds: AABB
var distance: float
var scale: float
## How many triangles the game draws for the model just before the switch. 0 in an old cache.
var triangles: int
var sway := 1.0
var views: Views
## How many frames each row has, from the lowest up. A ring is one row, and its top another.
var rows := PackedInt32Array()
var grid: int
var page: int
## Occlusion, roughness, metal and the lit fraction, for a page with no map of them.
var material := Color(1, 1, 0, 1)
## Whether its alpha is a density, to be dithered, and the factor on that alpha in a shadow map.
## The factor makes the shadow cover as much ground as the model's: more than the picture for a blended crown,
## and less if only the trunk casts a shadow.
var is_soft: bool
var shadow: float
var frames: Array[Frame] = []
## The packed silhouettes and lighting by view direction (docs/reference/cache-format.md). Empty in an old cache.
var sides := PackedByteArray()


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
	scale = fields.number(json, "scale")
	scale = scale if scale > 0 else 1.0
	triangles = fields.integer(json, "triangles", 0, Fields.MAX_INTEGER)
	if json.get("sway") != null:
		sway = fields.number(json, "sway")
		fields.require(sway >= 0, "sway")
	var box := fields.numbers(json, "bounds", 6)
	bounds = AABB(Vector3(box[0], box[1], box[2]), Vector3.ZERO).expand(Vector3(box[3], box[4], box[5]))
	var kind := VIEW_NAMES.find(fields.text(json, "views"))
	fields.require(kind >= 0, "views")
	views = maxi(kind, 0) as Views
	fields.require(fields.text(json, "shading") in ["lit", "relit"], "shading")
	fields.require(json.get("top") == null or json.top is bool, "top")
	fields.require(json.get("soft") == null or json.soft is bool, "soft")
	is_soft = is_same(json.get("soft"), true)
	shadow = fields.number(json, "shadow")
	shadow = shadow if shadow > 0 else 1.0
	for frame: Variant in fields.list(json, "frames"):
		frames.append(_read_frame(fields.to_object(frame, "frames"), fields, page_sizes))
	grid = fields.integer(json, "grid", 0, Fields.MAX_INTEGER)
	rows = _read_rows(json, fields)
	fields.require(_has_all_frames(), "frames")
	if json.get("material") != null:
		var shares := fields.numbers(json, "material", 4)
		material = Color(shares[0], shares[1], shares[2], shares[3])
		fields.require(material == material.clamp(), "material")
	if fields.bad_key.is_empty() and views == Views.ROWS:
		_check_rows_rise(fields)
	# Cards are quads, but every reader refuses the same manifests.
	var outline := fields.list(json, "outline")
	fields.require(outline.size() <= MAX_CORNERS, "outline")
	for corner: Variant in outline:
		fields.to_numbers(corner, "outline", 2)
	var packed := fields.text(json, "sides")
	if not packed.is_empty():
		sides = Marshalls.base64_to_raw(packed)
		fields.require(sides.size() >= SIDES_BYTES and Array(sides_header()).all(is_finite), "sides")


## The x, y and z of the model's foot, and its size.
func sides_header() -> PackedFloat32Array:
	return sides.slice(0, SIDES_HEADER_BYTES).to_float32_array()


## The side of one texel, in metres.
func texel() -> float:
	return frames[0].quad.size.y / frames[0].rect.size.y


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
	var own_page := fields.integer(json, "page", 0, page_sizes.size() - 1)
	fields.require(frames.is_empty() or own_page == page, "page")
	page = own_page
	var rect := fields.numbers(json, "rect", 4)
	frame.rect = Rect2(rect[0], rect[1], rect[2], rect[3])
	var quad := fields.numbers(json, "quad", 4)
	frame.quad = Rect2(quad[0], quad[1], quad[2] - quad[0], quad[3] - quad[1])
	fields.require(frame.quad.has_area(), "quad")
	fields.require(frame.rect.has_area() and frame.rect == Rect2(Rect2i(frame.rect)), "rect")
	if fields.bad_key.is_empty():
		fields.require(Rect2(Vector2.ZERO, page_sizes[page]).encloses(frame.rect), "rect")
	frame.yaw = deg_to_rad(fields.number(json, "yaw"))
	frame.pitch = deg_to_rad(fields.number(json, "pitch"))
	frame.cutoff = fields.number(json, "cutoff")
	if json.has("depth"):
		var depth := fields.numbers(json, "depth", 2)
		frame.depth = Vector2(depth[0], depth[1])
	return frame


func _read_rows(json: Dictionary, fields: Fields) -> PackedInt32Array:
	var sizes := PackedInt32Array()
	if views == Views.RING:
		sizes = [frames.size() - 1, 1] if is_same(json.get("top"), true) else [frames.size()]
	elif views == Views.ROWS:
		for size: Variant in fields.list(json, "rows"):
			sizes.append(fields.integer({"rows": size}, "rows", 1, frames.size()))
	return sizes


func _check_rows_rise(fields: Fields) -> void:
	var first := 0
	for size in rows.slice(0, -1):
		first += size
		fields.require(frames[first].pitch > frames[first - 1].pitch, "pitch")


func _has_all_frames() -> bool:
	match views:
		Views.SINGLE:
			return frames.size() == 1
		Views.RING, Views.ROWS:
			var total := 0
			for size in rows:
				total += size
			return not rows.is_empty() and rows[0] >= 1 and total == frames.size()
	return grid >= 2 and frames.size() == grid * grid
