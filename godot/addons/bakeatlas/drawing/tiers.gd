## Where a model gives way to its impostor, and that to its card. Distances are for an object of scale 1, on a
## screen of [constant FOCAL_LENGTH].
extends RefCounted

const Sprite := preload("cache/sprite.gd")

## In pixels, at 1080 lines and a vertical field of view of 75 degrees.
const FOCAL_LENGTH := 703.7
## The card takes over once the model is this many pixels long, but no sooner than this many times its switch distance.
## A card's error is a share of its size at any distance, so a later card only makes the error fewer pixels, and costs much:
## impostors down to 45 pixels made a frame of leaf-card trees three quarters slower.
const CARD_PIXELS := 60.0
const CARD_SWITCHES := 1.5
## A card shows a frame that can be half a step off. That may move the model's near side by no more than this many pixels.
const PARALLAX_PIXELS := 10.0
## A triangle of the model costs as much as this much of an impostor's square on the screen.
## With this factor, a forest of models and one of impostors cost the same on a software renderer.
const PIXELS_A_TRIANGLE := 2.5


## From where the card alone draws it. One view is a card at any distance.
static func card_distance(sprite: Sprite) -> float:
	if sprite.views == Sprite.Views.SINGLE:
		return 0
	var size := sprite.bounds.size
	var around := sprite.rows[0] if not sprite.rows.is_empty() else 4 * (sprite.grid - 1)
	var parallax := maxf(size.x, size.z) / 2 * sin(PI / maxi(around, 2))
	var pixel := maxf(sprite.bounds.get_longest_axis_size() / CARD_PIXELS, parallax / PARALLAX_PIXELS)
	return maxf(CARD_SWITCHES * sprite.distance / sprite.scale, pixel * FOCAL_LENGTH)


## Where the model ends. It stays until the card if it costs less than its impostor would, on average over the ground in between.
static func switch_distance(sprite: Sprite) -> float:
	var near := sprite.distance / sprite.scale
	var far := card_distance(sprite)
	if sprite.triangles == 0 or near <= 0 or far <= near:
		return near
	var pixels := sprite.bounds.get_longest_axis_size() * FOCAL_LENGTH
	var mean_square := pixels * pixels * 2 * log(far / near) / (far * far - near * near)
	return far if sprite.triangles * PIXELS_A_TRIANGLE < mean_square else near
