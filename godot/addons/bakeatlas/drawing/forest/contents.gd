## What a cell holds, in the form in which it is drawn from afar. It never changes: a changed cell gets a new one.
@tool
extends RefCounted

const Contents := preload("contents.gd")

## The catalogue that it was made by.
var edition: int
## Around models and billboards.
var box: AABB
## From where none is near enough to be a model or an impostor, in the forest's own space.
var far_distance := 0.0
## Whether any is an impostor at some distance. A cheap model stays until its card takes over.
var has_impostors := false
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


func add_box(other: AABB) -> void:
	if other != AABB():
		box = box.merge(other) if box != AABB() else other


func include(part: Contents) -> void:
	add_box(part.box)
	far_distance = maxf(far_distance, part.far_distance)
	has_impostors = has_impostors or part.has_impostors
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
