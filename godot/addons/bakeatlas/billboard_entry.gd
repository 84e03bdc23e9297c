## One definition's billboard (impostor), as [method BillboardAtlas.get_entry] describes it. Read only.
class_name BillboardEntry
extends RefCounted

const Sprite := preload("drawing/cache/sprite.gd")

## The definition's name, such as "object.palm".
var id: String
## The model's path, as the definition gave it.
var model: String
## The model's box, in metres.
var bounds: AABB
## Where, in metres, one texel covers one pixel of the screen: the place to switch.
var distance: float
## The scale of the objects that [member distance] is for. One that is twice as large switches twice as far away.
var scale: float
## The page that holds all its frames.
var page: int
## Its place among the billboards of that page, from 0, in the manifest's order.
var index: int
## A box that holds the model, and the billboard however it turns.
var reach: AABB


## The distance in metres from which [method BillboardAtlas.get_far_material] can be used, for instances up to this scale.
func get_far_distance(largest_scale := 1.0) -> float:
	var far := Sprite.far_distances(distance, bounds)
	return maxf(far.x, far.y * largest_scale)


## The distance in metres at which an object of this scale gives up its model.
func get_switch_distance(object_scale := 1.0) -> float:
	return distance * object_scale / scale
