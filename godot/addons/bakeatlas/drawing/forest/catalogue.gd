## A forest's objects and their species, and what the atlas makes of them.
@tool
extends RefCounted

const Contents := preload("contents.gd")
const InstanceBuffer := preload("../instance_buffer.gd")
const MeshLevels := preload("../mesh_levels.gd")
const Objects := preload("objects.gd")
const Species := preload("species.gd")
const Batch := preload("../chunk/batch.gd")

var objects := Objects.new()
var species: Array[Species] = []
var atlas := BillboardAtlas.new()
## Objects whose longest side is below this fade out.
var small_size := 0.0
## Grows whenever contents that were packed before are wrong.
var edition := 0

var _mode := BillboardChunk.Mode.MIXED
## By id and model.
var _numbers: Dictionary[Array, int] = {}
var _is_linear := Batch.Target.new().is_linear


## Returns whether anything has changed.
func configure(new_atlas: BillboardAtlas, mode: BillboardChunk.Mode, new_small_size: float) -> bool:
	if new_atlas == atlas and mode == _mode and new_small_size == small_size:
		return false
	atlas = new_atlas
	_mode = mode
	small_size = new_small_size
	edition += 1
	for each in species:
		each.look_up(atlas, mode)
	return true


func add(id: String, model: BillboardModel, transforms: Array[Transform3D]) -> PackedInt32Array:
	var number: int = _numbers.get_or_add([id, model], species.size())
	if number == species.size():
		species.append(Species.new(id, model))
		species[number].look_up(atlas, _mode)
	return objects.add(number, transforms)


func species_of(handle: int) -> Species:
	return species[objects.get_species(handle)]


## The contents of a leaf. Null while a page that they need is still loading.
func pack(handles: PackedInt32Array) -> Contents:
	var contents := Contents.new()
	contents.edition = edition
	contents.handles = handles.duplicate()
	var largest: Dictionary[Species, float] = {}
	for handle in handles:
		var own := species[objects.get_species(handle)]
		var transform := objects.get_transform(handle)
		var scale := MeshLevels.largest_scale(transform.basis)
		contents.box = contents.box.merge(transform * own.box) if largest else transform * own.box
		if scale > largest.get(own, -1.0):
			largest[own] = scale
		if own.size * scale < small_size:
			contents.small.append(handle)
		elif own.entry == null:
			contents.models.append(handle)
		else:
			append_row(contents.rows, own.entry, transform, objects.get_color(handle), 0)
	for own in largest:
		if own.entry == null:
			continue
		if not atlas.is_page_ready(own.entry.page):
			return null
		contents.far_distance = contents.far_distance.max(own.far_distance.max(own.switch_distance) * Vector2(1, largest[own]))
	contents.model_count = contents.models.size()
	contents.small_count = contents.small.size()
	contents.row_count = handles.size() - contents.model_count - contents.small_count
	return contents


## Appends one billboard to its page's buffer, which has colours and custom data.
func append_row(
	rows: Dictionary[int, PackedFloat32Array], entry: BillboardEntry, transform: Transform3D, color: Color, fade_out: float
) -> void:
	if _is_linear and color != Color.WHITE:
		color = color.srgb_to_linear()
	var data := InstanceBuffer.custom_data(entry.index, 0, 0, true)
	var buffer: PackedFloat32Array = rows.get_or_add(entry.page, PackedFloat32Array())
	buffer.append_array(InstanceBuffer._rows(transform))
	buffer.append_array([color.r, color.g, color.b, fade_out, data.r, data.g, data.b, data.a])
