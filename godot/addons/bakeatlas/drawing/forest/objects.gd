## A forest's objects by handle. They are kept in blocks of arrays, and a handle is a block's number and a row in it.
@tool
extends RefCounted

const Kind := preload("../chunk/kind.gd")

const _ROW_BITS := 12
const _ROWS := 1 << _ROW_BITS
## With more blocks, a handle would not fit in a [PackedInt32Array].
const _MAX_BLOCK := (1 << (31 - _ROW_BITS)) - 1
const _REMOVED := -1

var _blocks: Dictionary[int, Block] = {}
## The block that new objects go to, or 0.
var _newest := 0


class Block:
	var transforms: Array[Transform3D] = []
	var species := PackedInt32Array()
	## These two are empty until one of the block's objects needs them.
	var colors := PackedColorArray()
	var custom_data := PackedColorArray()
	var removed := 0


func add(species: int, transforms: Array[Transform3D]) -> PackedInt32Array:
	var handles := PackedInt32Array()
	while handles.size() < transforms.size():
		if not _blocks.has(_newest) or _blocks[_newest].species.size() == _ROWS:
			_open_block()
		var block := _blocks[_newest]
		var first := _newest << _ROW_BITS | block.species.size()
		var count := mini(transforms.size() - handles.size(), _ROWS - block.species.size())
		var filling := PackedInt32Array()
		filling.resize(count)
		filling.fill(species)
		block.species.append_array(filling)
		block.transforms.append_array(transforms.slice(handles.size(), handles.size() + count))
		handles.append_array(range(first, first + count))
	return handles


func has(handle: int) -> bool:
	var block: Block = _blocks.get(handle >> _ROW_BITS)
	return block != null and handle % _ROWS < block.species.size() and block.species[handle % _ROWS] != _REMOVED


## A row is never used again, so that its handle stays stale. A block is freed with its last object.
func remove(handle: int) -> void:
	var block := _blocks[handle >> _ROW_BITS]
	block.species[handle % _ROWS] = _REMOVED
	block.removed += 1
	if block.removed == _ROWS:
		_blocks.erase(handle >> _ROW_BITS)


## Sorts handles by their species, and leaves out the stale ones.
func by_species(handles: PackedInt32Array) -> Dictionary[int, PackedInt32Array]:
	var groups: Dictionary[int, PackedInt32Array] = {}
	for handle in handles:
		var block: Block = _blocks.get(handle >> _ROW_BITS)
		var species := block.species[handle % _ROWS] if block != null else _REMOVED
		if not groups.has(species):
			groups[species] = PackedInt32Array()
		groups[species].append(handle)
	groups.erase(_REMOVED)
	return groups


func get_species(handle: int) -> int:
	return _blocks[handle >> _ROW_BITS].species[handle % _ROWS]


func get_transform(handle: int) -> Transform3D:
	return _blocks[handle >> _ROW_BITS].transforms[handle % _ROWS]


func get_transforms(handles: PackedInt32Array) -> Array[Transform3D]:
	var transforms: Array[Transform3D] = []
	for handle in handles:
		transforms.append(_blocks[handle >> _ROW_BITS].transforms[handle % _ROWS])
	return transforms


func set_transform(handle: int, transform: Transform3D) -> void:
	_blocks[handle >> _ROW_BITS].transforms[handle % _ROWS] = transform


func get_color(handle: int) -> Color:
	var colors := _blocks[handle >> _ROW_BITS].colors
	return colors[handle % _ROWS] if colors else Color.WHITE


func set_color(handle: int, color: Color) -> void:
	_write(_blocks[handle >> _ROW_BITS].colors, handle, color, Color.WHITE)


func get_custom_data(handle: int) -> Color:
	var data := _blocks[handle >> _ROW_BITS].custom_data
	return data[handle % _ROWS] if data else Kind.NO_CUSTOM_DATA


func set_custom_data(handle: int, data: Color) -> void:
	_write(_blocks[handle >> _ROW_BITS].custom_data, handle, data, Kind.NO_CUSTOM_DATA)


## The number comes from a counter that all forests share, so that one forest's handle is not valid in another.
## The numbers start again after [constant _MAX_BLOCK], so a handle that has long been stale can be given out anew.
func _open_block() -> void:
	while _newest == 0 or _blocks.has(_newest):
		_newest = BillboardWorld._state.new_handles(1, {})[0] % _MAX_BLOCK + 1
	_blocks[_newest] = Block.new()


static func _write(column: PackedColorArray, handle: int, value: Color, others: Color) -> void:
	if column.is_empty():
		column.resize(_ROWS)
		column.fill(others)
	column[handle % _ROWS] = value
