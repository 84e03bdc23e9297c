## What a cell holds, in the form in which it is drawn from afar. It never changes: a changed cell gets a new one.
@tool
extends RefCounted

const Contents := preload("contents.gd")

## The catalogue that it was made by.
var edition: int
## Around models and billboards.
var box: AABB
## From where all are billboards with the far material, in the form of Species.far_distance.
var far_distance := Vector2.ZERO
## How many billboards are in [member rows], and how many objects in the two lists, with those of its parts.
var row_count := 0
var model_count := 0
var small_count := 0
## An inner cell has its children's contents, and nothing below this line.
var parts: Array[Contents] = []

var handles := PackedInt32Array()
## For each page, the MultiMesh buffer of the billboards that show at any distance.
var rows: Dictionary[int, PackedFloat32Array] = {}
## The objects that are models at any distance.
var models := PackedInt32Array()
## The objects that fade out, with or without a billboard.
var small := PackedInt32Array()


func include(part: Contents) -> void:
	box = box.merge(part.box) if parts else part.box
	far_distance = far_distance.max(part.far_distance)
	row_count += part.row_count
	model_count += part.model_count
	small_count += part.small_count
	parts.append(part)


## Appends the lists and the buffers of all its leaves to those of [param whole].
func join_into(whole: Contents) -> void:
	for part in parts:
		part.join_into(whole)
	whole.models.append_array(models)
	whole.small.append_array(small)
	for page in rows:
		var joined: PackedFloat32Array = whole.rows.get_or_add(page, PackedFloat32Array())
		joined.append_array(rows[page])
