## Writes what the shader knows of a page's billboards into a texture: first the entries, then their
## frames. table.gdshaderinc reads it.
extends RefCounted

const Sprite := preload("sprite.gd")

const WIDTH := 1024
const ENTRY_TEXELS := 7


static func build(sprites: Array[Sprite], page_size: Vector2) -> ImageTexture:
	var texels := PackedVector4Array()
	var frames := PackedVector4Array()
	for sprite in sprites:
		texels.append_array(_entry(sprite, sprites.size() * ENTRY_TEXELS + frames.size()))
		for frame in sprite.frames:
			frames.append_array(_frame(sprite, frame, page_size))
	texels.append_array(frames)
	var rows := ceili(float(texels.size()) / WIDTH)
	texels.resize(rows * WIDTH)
	var image := Image.create_from_data(WIDTH, rows, false, Image.FORMAT_RGBAF, texels.to_byte_array())
	return ImageTexture.create_from_image(image)


static func _entry(sprite: Sprite, first_frame: int) -> PackedVector4Array:
	var corners := _corners(sprite)
	var texels := PackedVector4Array()
	for pair: int in range(0, Sprite.MAX_CORNERS, 2):
		var a := corners[mini(pair, corners.size() - 1)]
		var b := corners[mini(pair + 1, corners.size() - 1)]
		texels.append(Vector4(a.x, a.y, b.x, b.y))
	var anchor := sprite.anchor()
	var count := sprite.ring_size() if sprite.views == Sprite.Views.RING else sprite.grid
	var size := sprite.bounds.size
	texels.append(Vector4(first_frame, sprite.views, count, int(sprite.has_top)))
	texels.append(Vector4(anchor.x, anchor.y, anchor.z, sprite.reach().size.x / 2))
	texels.append(Vector4(sprite.texel(), _lift(sprite, corners), size.y / 2, (size.x + size.z) / 4))
	return texels


static func _frame(sprite: Sprite, frame: Sprite.Frame, page_size: Vector2) -> PackedVector4Array:
	var anchor := sprite.anchor() * frame.basis()
	var from_top_left := Vector2(anchor.x - frame.quad.position.x, frame.quad.end.y - anchor.y)
	var anchor_uv := (frame.rect.position + from_top_left / sprite.texel()) / page_size
	var start := frame.rect.position / page_size
	var end := frame.rect.end / page_size
	# A flat model has no range of depth to divide by.
	var depth_range := maxf(frame.depth.y - frame.depth.x, sprite.texel() / 100)
	return [
		Vector4(start.x, start.y, end.x, end.y),
		Vector4(anchor_uv.x, anchor_uv.y, frame.cutoff, 0),
		Vector4(sin(frame.yaw), cos(frame.yaw), sin(frame.pitch), cos(frame.pitch)),
		Vector4(frame.depth.x - anchor.z, depth_range, 0, 0),
	]


## The card's corners: from the anchor for one view, and from the origin for several.
static func _corners(sprite: Sprite) -> PackedVector2Array:
	match sprite.views:
		Sprite.Views.SINGLE:
			var anchor := sprite.anchor() * sprite.frames[0].basis()
			return Transform2D(0, -Vector2(anchor.x, anchor.y)) * sprite.outline
		Sprite.Views.RING:
			var outline := _around_turning_top(sprite) if sprite.has_top else sprite.outline
			return _grown(outline, Vector2(_widening(TAU / sprite.ring_size()), 1))
	return _grown(sprite.outline, Vector2.ONE * _widening(PI / (sprite.grid - 1)))


## How much wider a model can look between two views than from either, when they are
## [param step] radians apart.
static func _widening(step: float) -> float:
	return 1 / cos(minf(step, PI / 2) / 2)


static func _grown(outline: PackedVector2Array, factor: Vector2) -> PackedVector2Array:
	var box := Rect2(outline[0], Vector2.ZERO)
	for corner in outline:
		box = box.expand(corner)
	return Transform2D(0, factor, 0, box.get_center() * (Vector2.ONE - factor)) * outline


## The view from above turns on the card as the camera goes round, so the card holds its whole circle.
static func _around_turning_top(sprite: Sprite) -> PackedVector2Array:
	var top := sprite.frames[-1].quad
	var radius := top.position.abs().max(top.end.abs()).length()
	var step := TAU / Sprite.MAX_CORNERS
	var extents := PackedFloat64Array()
	for side in Sprite.MAX_CORNERS:
		extents.append(radius)
		for corner in sprite.outline:
			extents[side] = maxf(extents[side], corner.dot(Vector2.from_angle(side * step)))
	var corners := PackedVector2Array()
	for side in Sprite.MAX_CORNERS:
		var along := (extents[(side + 1) % Sprite.MAX_CORNERS] - extents[side] * cos(step)) / sin(step)
		corners.append(Vector2(extents[side], along).rotated(side * step))
	return corners


## How far a card that was baked from above moves towards the camera, so that its lower edge is not
## in the ground.
static func _lift(sprite: Sprite, corners: PackedVector2Array) -> float:
	var pitch := sprite.frames[0].pitch
	if sprite.views != Sprite.Views.SINGLE or pitch <= 0:
		return 0
	var lowest := 0.0
	for corner in corners:
		lowest = minf(lowest, corner.y)
	var sunk := -(lowest + sprite.texel()) * cos(pitch) - sprite.bounds.size.y / 2
	return maxf(sunk, 0) / sin(pitch)
