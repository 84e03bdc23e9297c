@tool
extends RefCounted
## Cuts what arrives on a non-blocking pipe into lines. A read can end inside a line or a character.

const _READ_BYTES: int = 1 << 16
const _NEWLINE: int = 10

var _pipe: FileAccess
var _unfinished: PackedByteArray


func _init(pipe: FileAccess) -> void:
	_pipe = pipe


## The lines that have been completed since the last call.
func take_lines() -> PackedStringArray:
	var bytes: PackedByteArray = _pipe.get_buffer(_READ_BYTES)
	while not bytes.is_empty():
		_unfinished.append_array(bytes)
		bytes = _pipe.get_buffer(_READ_BYTES)
	var end: int = _unfinished.rfind(_NEWLINE) + 1
	var lines: String = _unfinished.slice(0, end).get_string_from_utf8()
	_unfinished = _unfinished.slice(end)
	return lines.split("\n", false)
