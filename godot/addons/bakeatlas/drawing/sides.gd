## A sprite's sides, which are its silhouette and its mean lighting by view direction. docs/reference/cache-format.md gives the
## formulas. The shaders read the side that the camera sees, and this gives the table those that the frames show.
extends RefCounted

const Sprite := preload("cache/sprite.gd")

## A side's texels, as sides.gdshaderinc names them.
enum Texel { OPEN = 0, SHADOWED = 2, SKYWARD = 4, COLOR, GLOW, SIZE, ORIGIN }

const YAWS := 8
const PITCHES := 4
const PITCH_STEP := PI / 6
## A row for each yaw, and the first once more, so that the filter blends round the circle.
const CELL_SIZE := Vector2i(36, YAWS + 1)
const LEAST_WIDTH := 0.01
## Less than any that a byte can hold, but not 0.
const LEAST_HEIGHT := 0.005

var cell: Image
var foot: Vector3
var size: float


func _init(sprite: Sprite) -> void:
	if sprite.sides.is_empty():
		_make_up(sprite)
		return
	var header := sprite.sides_header()
	foot = Vector3(header[0], header[1], header[2])
	size = header[3]
	var rows := sprite.sides.slice(Sprite.SIDES_HEADER_BYTES, Sprite.SIDES_BYTES)
	rows.append_array(rows.slice(0, 4 * CELL_SIZE.x))
	cell = Image.create_from_data(CELL_SIZE.x, CELL_SIZE.y, false, Image.FORMAT_RGBA8, rows)


## The left, top, right and bottom of a frame's quad, in the box that stands for the silhouette of its side.
func place_in_box(frame: Sprite.Frame) -> Color:
	var side := _find(frame)
	var along := side.y - floorf(side.y)
	var bulge := _signed(Vector2(side.x, floorf(side.y)), Texel.GLOW).w
	var sizes := _signed(side, Texel.SIZE)
	var box := Vector2(sizes.x * (1 + 4 * along * (1 - along) * bulge), sizes.w).max(Vector2(LEAST_WIDTH, LEAST_HEIGHT))
	var shift := _signed(side, Texel.ORIGIN) * size
	var stand := foot * frame.basis()
	var origin := Vector2(stand.x + shift.x, stand.y + shift.y)
	var low := (frame.quad.position - origin) / box
	var high := (frame.quad.end - origin) / box
	return Color(low.x, high.y, high.x, low.y)


## The mean colour of a frame's side under the light that it was baked in, which is that of cache_file.gd.
func baked_color(frame: Sprite.Frame, light: Dictionary[StringName, Variant]) -> Color:
	var side := _find(frame)
	var to_sun: Vector3 = light[&"baked_to_sun"]
	var sun: Vector3 = light[&"baked_sun"]
	var sky: Vector3 = light[&"baked_sky"]
	var is_shadowed: bool = light[&"baked_shadows"] > 0
	var to := to_sun.rotated(Vector3.UP, -frame.yaw)
	var first: int = Texel.SHADOWED if is_shadowed else Texel.OPEN
	var answer := _signed(side, first).dot(Vector4(1, to.x, to.y, to.z))
	answer += _signed(side, first + 1).dot(Vector4(to.x * to.y, to.y * to.z, to.z * to.x, to.x * to.x - to.z * to.z))
	answer += _signed(side, Texel.SKYWARD)[int(is_shadowed)] * to.y * to.y
	var color := _read(side, Texel.COLOR)
	var shine := minf(8 * sky.dot(Vector3(0.3, 0.59, 0.11)), 1)
	var arriving := sky * lerpf(1, shine, color.a) + sun * maxf(answer, 0)
	return color * Color(arriving.x, arriving.y, arriving.z) + _read(side, Texel.GLOW) + Color(1e-6, 1e-6, 1e-6)


## A sprite of a cache from before there were sides gets those of an ellipsoid that only glows, and so keeps its baked light.
func _make_up(sprite: Sprite) -> void:
	var box := sprite.bounds
	foot = Vector3(sprite.anchor().x, box.position.y, sprite.anchor().z)
	size = maxf(box.get_longest_axis_size(), sprite.texel())
	cell = Image.create_empty(CELL_SIZE.x, CELL_SIZE.y, false, Image.FORMAT_RGBAF)
	cell.fill(_encode(Vector4.ZERO))
	for step in PITCHES:
		var upright := box.size.y / size * cos(step * PITCH_STEP)
		var height := maxf(Vector2(upright, (box.size.x + box.size.z) / (2 * size) * sin(step * PITCH_STEP)).length(), LEAST_WIDTH)
		var texels: Dictionary[Texel, Color] = {
			Texel.COLOR: Color(0, 0, 0, 0), Texel.GLOW: Color(Color.WHITE, _encode(Vector4.ZERO).a),
			Texel.SIZE: _encode(Vector4(1, 0, 0, height)), Texel.ORIGIN: _encode(Vector4(0, (upright - height) / 2, 0, 0)),
		}
		for texel in texels:
			cell.fill_rect(Rect2i(texel * PITCHES + step, 0, 1, CELL_SIZE.y), texels[texel])
	cell.convert(Image.FORMAT_RGBA8)


static func _encode(signed: Vector4) -> Color:
	var bytes := (signed * 127).round() + Vector4.ONE * 128.25
	return Color(bytes.x, bytes.y, bytes.z, bytes.w) / 255


static func _find(frame: Sprite.Frame) -> Vector2:
	return Vector2(clampf(frame.pitch / PITCH_STEP, 0, PITCHES - 1), fposmod(frame.yaw / TAU * YAWS, YAWS))


func _read(side: Vector2, texel: int) -> Color:
	var low := Vector2i(side).min(Vector2i(PITCHES - 2, YAWS - 1))
	var x := texel * PITCHES + low.x
	var before := cell.get_pixel(x, low.y).lerp(cell.get_pixel(x + 1, low.y), side.x - low.x)
	return before.lerp(cell.get_pixel(x, low.y + 1).lerp(cell.get_pixel(x + 1, low.y + 1), side.x - low.x), side.y - low.y)


func _signed(side: Vector2, texel: int) -> Vector4:
	var value := _read(side, texel)
	return (Vector4(value.r, value.g, value.b, value.a) * 255 - Vector4.ONE * 128) / 127
