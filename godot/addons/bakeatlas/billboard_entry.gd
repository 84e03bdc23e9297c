## One definition's billboard (impostor), as [method BillboardAtlas.get_entry] describes it. Read only.
class_name BillboardEntry
extends RefCounted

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
## How much the wind moves it: 0 is not at all, and 1 as a tree. [method BillboardWorld.set_sway] can override that.
var sway := 1.0
## The page that holds all its frames.
var page: int
## Its place among the billboards of that page, from 0, in the manifest's order.
var index: int
## A box that holds the model, and the billboard however it turns.
var reach: AABB

## For an object of scale 1, from drawing/tiers.gd.
var _switch_distance: float
var _card_distance: float


## The distance in metres at which an object of this scale gives up its model. That is [member distance], in proportion to the
## scale. But a model that costs less than its impostor stays until [method get_far_distance].
## Such a model then turns into a flat card at once, unless it is in a chunk that cross-fades.
func get_switch_distance(object_scale := 1.0) -> float:
	return _switch_distance * object_scale


## The distance in metres from which [method BillboardAtlas.get_far_material] can be used, for instances up to this scale.
func get_far_distance(largest_scale := 1.0) -> float:
	return _card_distance * largest_scale
