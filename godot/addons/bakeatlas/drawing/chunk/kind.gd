## A chunk's objects of one definition and model, which are all mirrored or all not. Each is a row of the arrays.
extends RefCounted

const NO_CUSTOM_DATA := Color(0, 0, 0, 0)

var id: String
## Null for a kind that is only ever a billboard.
var model: BillboardModel
var is_mirrored: bool
var handles := PackedInt32Array()
var transforms: Array[Transform3D] = []
var colors := PackedColorArray()
var custom_data := PackedColorArray()
## Whether any object has ever had a colour.
var is_colored := false
## The sway of its entry in the atlas, or 0 if it has none.
var sway := 0.0


func _init(definition: String, near: BillboardModel, mirrored: bool) -> void:
	id = definition
	model = near
	is_mirrored = mirrored


func size() -> int:
	return handles.size()


func append(new_handles: PackedInt32Array, new_transforms: Array[Transform3D]) -> void:
	handles.append_array(new_handles)
	transforms.append_array(new_transforms)
	var filling := PackedColorArray()
	filling.resize(new_handles.size())
	filling.fill(Color.WHITE)
	colors.append_array(filling)
	filling.fill(NO_CUSTOM_DATA)
	custom_data.append_array(filling)


## Swap and pop: the last row takes the place of the removed one.
func remove(row: int) -> void:
	var last := size() - 1
	handles[row] = handles[last]
	transforms[row] = transforms[last]
	colors[row] = colors[last]
	custom_data[row] = custom_data[last]
	handles.resize(last)
	transforms.resize(last)
	colors.resize(last)
	custom_data.resize(last)
