@tool
extends RefCounted
## Starts the game's bakeatlas.lua, or sets `light` in it and keeps every other byte.

const PATH: String = "res://bakeatlas.lua"

const _STARTER: String = 'return {\n  billboard = { quality = "medium" },\n}\n'
## Lua's comments, strings and words, and any other character alone.
const _TOKEN: String = (
	r"(?s)(?:--)?\[(=*)\[.*?\]\1\]|--[^\n]*|"
	+ r"""(["'])(?:\\.|(?!\2).)*\2|"""
	+ r"\w+|==|\S"
)
const _OPENERS: Array[String] = ["{", "(", "[", "function", "if", "do", "repeat"]
const _CLOSERS: Array[String] = ["}", ")", "]", "end", "until"]
const _SEPARATORS: Array[String] = [",", ";"]


## Writes the settings that a new project starts with. False if there are some, or they cannot be written.
static func create() -> bool:
	var file: FileAccess = null if FileAccess.file_exists(PATH) else FileAccess.open(PATH, FileAccess.WRITE)
	return file != null and file.store_string(_STARTER)


## Takes the value as Lua text. Returns why it could not be written, or nothing.
static func write_light(light: String, path: String = PATH) -> String:
	var source: PackedByteArray = PackedByteArray()
	if FileAccess.file_exists(path):
		source = FileAccess.get_file_as_bytes(path)
		if FileAccess.get_open_error() != OK:
			return "%s cannot be read" % path
	var edited: PackedByteArray = _with_light(source, light)
	if edited.is_empty():
		return "%s cannot be edited safely: add `light = %s` to it by hand" % [path, light]
	var draft: String = path + ".tmp"
	var file: FileAccess = FileAccess.open(draft, FileAccess.WRITE)
	var is_written: bool = file != null and file.store_buffer(edited)
	if file != null:
		file.close()
	if not is_written or DirAccess.rename_absolute(draft, path) != OK:
		return "%s cannot be written" % path
	return ""


## Empty if the source is UTF-16, or returns something other than `{ ... }` or a name.
static func _with_light(source: PackedByteArray, light: String) -> PackedByteArray:
	if source.has(0):
		return PackedByteArray()
	# One character a byte, so that offsets hold whatever the file's encoding is.
	var text: String = source.get_string_from_ascii()
	var newline: String = "\r\n" if text.contains("\r\n") else "\n"
	var tokens: Array[RegExMatch] = _outer_tokens(text, 0, text.length())
	var words: Array[String] = _words(tokens)
	var last: int = words.rfind("return")
	if last < 0:
		var table: String = "\nreturn {\n  light = %s,\n}\n" % light
		if text.is_empty():
			table = table.lstrip("\n")
		return source + table.replace("\n", newline).to_utf8_buffer()
	var returned: Array[String] = words.slice(last + 1).filter(
		func(word: String) -> bool: return word != ";"
	)
	if returned == ["{", "}"]:
		var start: int = tokens[last + 1].get_end()
		var fields: Array[RegExMatch] = _outer_tokens(text, start, tokens[last + 2].get_start())
		var value: Vector2i = _light_field(fields)
		if value.x < 0:
			return _splice(source, start, start, "%s  light = %s," % [newline, light])
		return _splice(source, value.x, value.y, light)
	if returned.size() == 1 and returned[0].is_valid_ascii_identifier():
		var start: int = tokens[last].get_start()
		if words.slice(maxi(last - 6, 0), last) == [returned[0], ".", "light", "=", "{", "}"]:
			return _splice(source, tokens[last - 2].get_start(), tokens[last - 1].get_end(), light)
		return _splice(source, start, start, "%s.light = %s%s" % [returned[0], light, newline])
	return PackedByteArray()


## The tokens between two offsets that no bracket or block encloses, without comments.
static func _outer_tokens(text: String, start: int, end: int) -> Array[RegExMatch]:
	var tokens: Array[RegExMatch] = []
	var depth: int = 0
	for token: RegExMatch in RegEx.create_from_string(_TOKEN).search_all(text, start, end):
		var word: String = token.get_string()
		depth -= int(word in _CLOSERS)
		if depth == 0 and not word.begins_with("--"):
			tokens.append(token)
		depth += int(word in _OPENERS)
	return tokens


static func _words(tokens: Array[RegExMatch]) -> Array[String]:
	var words: Array[String] = []
	for token: RegExMatch in tokens:
		words.append(token.get_string())
	return words


## Where the value of a table's last `light` field starts and ends, or -1.
static func _light_field(fields: Array[RegExMatch]) -> Vector2i:
	var words: Array[String] = _words(fields)
	for key: int in range(words.size() - 3, -1, -1):
		if words[key] == "light" and words[key + 1] == "=":
			var last: int = key + 2
			while last + 1 < words.size() and words[last + 1] not in _SEPARATORS:
				last += 1
			return Vector2i(fields[key + 2].get_start(), fields[last].get_end())
	return Vector2i(-1, -1)


static func _splice(source: PackedByteArray, start: int, end: int, text: String) -> PackedByteArray:
	return source.slice(0, start) + text.to_utf8_buffer() + source.slice(end)
