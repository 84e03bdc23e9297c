## Where a model gives way to its impostor, and that to its card. Distances are for an object of scale 1, on a
## screen of [constant FOCAL_LENGTH].
extends RefCounted

const Sprite := preload("cache/sprite.gd")

## In pixels, at 1080 lines and a vertical field of view of 75 degrees.
const FOCAL_LENGTH := 703.7
const CARD_SWITCHES := 1.5
const CARD_PIXELS := 60.0
const PIXELS_A_TRIANGLE := 10.0


## From where the card alone draws it.
static func card_distance(sprite: Sprite) -> float:
	if sprite.views == Sprite.Views.SINGLE:
		return 0
	return maxf(CARD_SWITCHES * sprite.distance / sprite.scale, sprite.bounds.get_longest_axis_size() * FOCAL_LENGTH / CARD_PIXELS)


## Where the model ends.
static func switch_distance(sprite: Sprite) -> float:
	var distance := sprite.distance / sprite.scale
	var pixels := sprite.bounds.get_longest_axis_size() * FOCAL_LENGTH / distance
	var is_cheap := sprite.triangles > 0 and sprite.triangles * PIXELS_A_TRIANGLE < pixels * pixels
	return maxf(distance, card_distance(sprite)) if is_cheap else distance
