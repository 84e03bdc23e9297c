## Turns a page's billboards, of whatever kind, into the one form that the shaders read: a float texture with a record for each
## entry, and then for their frames and rows (table.gdshaderinc), and a texture of their sides (sides.gdshaderinc).
extends RefCounted

const Rows := preload("rows.gd")
const Sides := preload("sides.gd")
const Sprite := preload("cache/sprite.gd")
const Tiers := preload("tiers.gd")

const RECORD_TEXELS := 6
const WIDTH := 256 * RECORD_TEXELS
const CELLS_ACROSS := 64
## A row of one frame that is higher or lower than this looks straight down or up.
const POLE_PITCH := PI * 0.49
## Filtering and the depth map's rounding move an edge by up to this much.
const MARGIN_TEXELS := 1.0
## From above a frame's pitch, a round crown shows normals that are tilted by all of the difference, and a wall by none of it.
## One view is seen from too far off for that to help.
const NORMAL_TILT := 0.75

## The two textures and their sizes, by the shaders' names.
var uniforms: Dictionary[StringName, Variant] = {}

var _page_size: Vector2
var _light: Dictionary[StringName, Variant]
var _is_relit: bool
var _texels := PackedColorArray()
var _cells: Array[Image] = []
## By the corner of a sprite's first frame, since definitions can share a sprite.
var _shared: Dictionary[Vector2, PackedColorArray] = {}


## [param light] is what the pictures were baked under.
func _init(sprites: Array[Sprite], page_size: Vector2, light: Dictionary[StringName, Variant], is_relit: bool) -> void:
	_is_relit = is_relit
	_page_size = page_size
	_light = light
	_texels.resize(sprites.size() * RECORD_TEXELS)
	for number in sprites.size():
		var sprite := sprites[number]
		var key := sprite.frames[0].rect.position
		if not _shared.has(key):
			_shared[key] = _add_sprite(sprite)
		for i in RECORD_TEXELS:
			_texels[number * RECORD_TEXELS + i] = _shared[key][i]
		_texels[number * RECORD_TEXELS].a = maxf(Tiers.card_distance(sprite) / Tiers.FOCAL_LENGTH, 1e-12)
	var height := ceili(float(_texels.size()) / WIDTH)
	_texels.resize(height * WIDTH)
	uniforms[&"table"] = ImageTexture.create_from_image(Image.create_from_data(WIDTH, height, false, Image.FORMAT_RGBAF, _texels.to_byte_array()))
	var cells := _join_cells()
	uniforms[&"side_cells"] = ImageTexture.create_from_image(cells)
	uniforms[&"side_texel_size"] = Vector2.ONE / Vector2(cells.get_size())


## Appends a sprite's frames, rows and sides, and returns its entry.
func _add_sprite(sprite: Sprite) -> PackedColorArray:
	var sides := Sides.new(sprite)
	var rows := Rows.of(sprite)
	var first_frames := PackedInt32Array()
	for row in rows:
		first_frames.append(_next_place())
		for frame in row.frames:
			_add_record(_describe_frame(sprite, frame, sides))
	var first_row := _next_place()
	for number in rows.size():
		var row := rows[number]
		var is_pole := rows.size() > 1 and row.frames.size() == 1 and absf(row.pitch) > POLE_PITCH
		var nearest_until := (row.pitch + rows[number + 1].pitch) / 2 if number + 1 < rows.size() else INF
		_add_record([Color(first_frames[number], 0 if is_pole else row.frames.size(), row.yaw / TAU, nearest_until), Color(row.pitch, 0, 0)])
	_cells.append(sides.cell)
	var anchor := sprite.anchor()
	var margin := MARGIN_TEXELS * sprite.texel()
	var half := (sprite.bounds.get_center() - anchor).abs() + sprite.bounds.grow(margin).size / 2
	return [
		Color(first_row, _cells.size() - 1, minf(rows[0].pitch, 0), 0),
		Color(anchor.x, anchor.y, anchor.z, sprite.reach().size.x / 2),
		Color(sides.foot.x, sides.foot.y, sides.foot.z, sides.size),
		Color(half.x, half.y, half.z, _girth(sprite, rows) + margin),
		sprite.material,
		Color(sprite.texel(), _next_place() - 1, float(sprite.is_soft), sprite.shadow),
	]


func _next_place() -> int:
	@warning_ignore("integer_division")
	return _texels.size() / RECORD_TEXELS


func _add_record(texels: PackedColorArray) -> void:
	texels.resize(RECORD_TEXELS)
	_texels.append_array(texels)


func _describe_frame(sprite: Sprite, frame: Sprite.Frame, sides: Sides) -> PackedColorArray:
	var texel := sprite.texel()
	var anchor := sprite.anchor() * frame.basis()
	var from_top_left := Vector2(anchor.x - frame.quad.position.x, frame.quad.end.y - anchor.y)
	var anchor_uv := (frame.rect.position + from_top_left / texel) / _page_size
	var start := frame.rect.position / _page_size
	var end := frame.rect.end / _page_size
	return [
		Color(start.x, start.y, end.x, end.y),
		sides.place_in_box(frame),
		Color(frame.yaw / TAU, frame.pitch, frame.cutoff, 0.0 if sprite.views == Sprite.Views.SINGLE else NORMAL_TILT),
		# A flat model has no range of depth to divide by.
		Color(anchor_uv.x, anchor_uv.y, frame.depth.x - anchor.z, maxf(frame.depth.y - frame.depth.x, texel / 100)),
		Color.WHITE if _is_relit else sides.baked_color(frame, _light),
	]


## How far the model reaches from its upright axis. In any row, some frame is within half a step of showing all of that.
static func _girth(sprite: Sprite, rows: Array[Rows.Row]) -> float:
	var farthest := sprite.bounds.position.abs().max(sprite.bounds.end.abs())
	var girth := Vector2(farthest.x, farthest.z).length()
	for row in rows:
		var widest := 0.0
		var longest_step := 0.0
		for number in row.frames.size():
			var frame := row.frames[number]
			widest = maxf(widest, maxf(-frame.quad.position.x, frame.quad.end.x))
			longest_step = maxf(longest_step, fposmod(frame.yaw - row.frames[number - 1].yaw, TAU))
		if row.frames.size() > 2:
			girth = minf(girth, widest / cos(longest_step / 2))
	return girth


func _join_cells() -> Image:
	var size := Sides.CELL_SIZE * Vector2i(mini(_cells.size(), CELLS_ACROSS), ceili(float(_cells.size()) / CELLS_ACROSS))
	var image := Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)
	for number in _cells.size():
		@warning_ignore("integer_division")
		var corner := Sides.CELL_SIZE * Vector2i(number % CELLS_ACROSS, number / CELLS_ACROSS)
		image.blit_rect(_cells[number], Rect2i(Vector2i.ZERO, Sides.CELL_SIZE), corner)
	# Some drivers filter 8-bit textures at 8-bit precision, and a card would then change in visible steps.
	image.convert(Image.FORMAT_RGBAH)
	return image
