## A forest's objects and their species, and what the atlas makes of them.
@tool
extends RefCounted

const Batch := preload("../chunk/batch.gd")
const Contents := preload("contents.gd")
const InstanceBuffer := preload("../instance_buffer.gd")
const MeshLevels := preload("../mesh_levels.gd")
const Objects := preload("objects.gd")
const Species := preload("species.gd")

## The colour of a billboard that has none, and does not fade.
const _PLAIN: PackedFloat32Array = [1, 1, 1, 0]

var objects := Objects.new()
var species: Array[Species] = []
## Null until it is configured.
var atlas: BillboardAtlas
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
		var block := objects.get_block(handle)
		var own := species[block.species[handle % Objects.ROWS]]
		var transform := block.transforms[handle % Objects.ROWS]
		var scale := MeshLevels.largest_scale(transform.basis)
		contents.box = contents.box.merge(transform * own.box) if largest else transform * own.box
		if scale > largest.get(own, -1.0):
			largest[own] = scale
		if own.size * scale < small_size:
			contents.small.append(handle)
		elif own.entry == null:
			contents.models.append(handle)
		else:
			append_row(contents.rows, own, transform, block.colors[handle % Objects.ROWS] if block.colors else Color.WHITE, 0)
	for own in largest:
		if own.entry == null:
			continue
		if not atlas.is_page_ready(own.entry.page):
			return null
		contents.far_distance = maxf(contents.far_distance, maxf(own.entry.get_far_distance(), own.switch_distance) * largest[own])
		contents.has_impostors = contents.has_impostors or own.switch_distance < own.entry.get_far_distance()
	for page in contents.rows:
		# A copy has no spare capacity.
		contents.rows[page] = contents.rows[page].slice(0)
	contents.model_count = contents.models.size()
	contents.small_count = contents.small.size()
	contents.row_count = handles.size() - contents.model_count - contents.small_count
	return contents


## Appends one billboard to its page's buffer, which has colours and custom data.
func append_row(rows: Dictionary[int, PackedFloat32Array], own: Species, transform: Transform3D, color: Color, fade_out: float) -> void:
	if not rows.has(own.entry.page):
		rows[own.entry.page] = PackedFloat32Array()
	var buffer := rows[own.entry.page]
	buffer.append_array(InstanceBuffer._rows(transform))
	if color == Color.WHITE and fade_out == 0:
		buffer.append_array(_PLAIN)
	else:
		color = color.srgb_to_linear() if _is_linear else color
		buffer.append_array([color.r, color.g, color.b, fade_out])
	buffer.append_array(own.custom_data)
