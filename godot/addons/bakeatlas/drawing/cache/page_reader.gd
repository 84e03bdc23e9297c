## Turns a page's files into images with the baked mip levels.
extends RefCounted

const Archive := preload("archive.gd")
const Fields := preload("fields.gd")

## Any other map is a later release's, and is ignored. Only these names may reach a shader's text.
const MAPS: Array[String] = ["color", "depth", "normal", "material", "emission", "backlight"]
const PAGE_ENCODINGS: Array[String] = ["png", "bc3", "bc7"]
const BLOCK_FORMATS: Dictionary[String, Image.Format] = {
	"bc1": Image.FORMAT_DXT1, "bc3": Image.FORMAT_DXT5, "bc4": Image.FORMAT_RGTC_R, "bc7": Image.FORMAT_BPTC_RGBA,
}
const BLOCK_FEATURES: Dictionary[String, String] = {"bc1": "s3tc", "bc3": "s3tc", "bc4": "rgtc", "bc7": "bptc"}
const BLOCK_BYTES: Dictionary[String, int] = {"bc1": 8, "bc3": 16, "bc4": 8, "bc7": 16}
const BLOCK_PIXELS := 4
## The largest texture that Godot makes, and its number of levels.
const MAX_SIDE := 16384
const MAX_LEVELS := 15
## A PNG file has its width and height here, as big-endian 32-bit numbers.
const PNG_SIZE_OFFSET := 16

var size: Vector2i
var levels: int
## Each map's files, from the full size down.
var files: Dictionary[String, PackedStringArray] = {}
## Each map's texture, once contents.gd has made it.
var textures: Dictionary[String, Texture2D] = {}

var _encoding: String
## The file's bytes are freed when the last page has let go of them.
var _archive: Archive


func _init(json: Dictionary, fields: Fields, archive: Archive) -> void:
	_archive = archive
	size = Vector2i(fields.integer(json, "width", 1, MAX_SIDE), fields.integer(json, "height", 1, MAX_SIDE))
	levels = fields.integer(json, "levels", 1, MAX_LEVELS)
	fields.require(mini(size.x, size.y) >> (levels - 1) > 0, "levels")
	_encoding = fields.text(json, "encoding")
	fields.require(_encoding in PAGE_ENCODINGS, "encoding")
	var maps := fields.object(json, "maps")
	fields.require(maps.has("color"), "maps")
	var mips := fields.object(json, "mips")
	for map in MAPS:
		if not maps.has(map):
			fields.require(not mips.has(map), "mips")
			continue
		var names := PackedStringArray([fields.text(maps, map)])
		for name: Variant in fields.list(mips, map):
			names.append(str(name))
		fields.require(names.size() == levels, "mips")
		files[map] = names


## The name of a map that cannot be read, or nothing. Of a sealed file only the sizes are checked, since
## decoding takes most of a page's time.
func find_damaged_map() -> String:
	for map in files:
		for level in levels:
			if not _has_size(map, level) or not _archive.is_sealed and _read_level(map, level) == null:
				return map
	return ""


## Every map, as the graphics card can take it. Call it once.
func take_images(with_mips: bool) -> Dictionary[String, Image]:
	var images: Dictionary[String, Image] = {}
	for map in files:
		var encoding := _encoding_of(map)
		var is_native := encoding != "png" and RenderingServer.has_os_feature(BLOCK_FEATURES[encoding])
		images[map] = read(map, levels if with_mips else 1, is_native)
		if images[map] == null:
			push_error('bakeatlas: the cache\'s "%s" cannot be decoded, and stays empty: bake with --force' % files[map][0].c_escape())
			images[map] = Image.create_empty(1, 1, false, Image.FORMAT_RGBA8)
	_archive = null
	return images


## A map with its first [param level_count] levels, or null if a file is damaged. Blocks are decoded
## unless [param keep_blocks] is set.
func read(map: String, level_count: int, keep_blocks: bool) -> Image:
	var format := Image.FORMAT_RGBA8
	var data := PackedByteArray()
	for level in level_count:
		var image := _read_level(map, level)
		if image == null:
			return null
		if image.is_compressed() and not keep_blocks and image.decompress() != OK:
			return null
		if level == 0 and (image.is_compressed() or image.get_format() in [Image.FORMAT_L8, Image.FORMAT_R8]):
			format = image.get_format()
		if not image.is_compressed():
			image.convert(format)
		data.append_array(image.get_data())
	# Godot needs a full mip chain. The levels that were not baked stay empty, and the shader never samples them.
	data.resize(Image.create_empty(size.x, size.y, level_count > 1, format).get_data_size())
	return Image.create_from_data(size.x, size.y, level_count > 1, format, data)


## On a page of blocks, the extension of a map's file may name another encoding than the page's.
func _encoding_of(map: String) -> String:
	var extension := files[map][0].get_extension()
	return extension if _encoding != "png" and (extension == "png" or BLOCK_FORMATS.has(extension)) else _encoding


func _size_of(level: int) -> Vector2i:
	return Vector2i(size.x >> level, size.y >> level)


func _has_size(map: String, level: int) -> bool:
	var encoding := _encoding_of(map)
	if encoding != "png":
		var blocks := (Vector2(_size_of(level)) / BLOCK_PIXELS).ceil()
		return _archive.get_size(files[map][level]) == int(blocks.x) * int(blocks.y) * BLOCK_BYTES[encoding]
	var header := StreamPeerBuffer.new()
	header.big_endian = true
	header.data_array = _archive.read(files[map][level]).slice(PNG_SIZE_OFFSET, PNG_SIZE_OFFSET + 8)
	return header.get_size() == 8 and Vector2i(header.get_32(), header.get_32()) == _size_of(level)


## Null if the file is damaged. It must have the level's size.
func _read_level(map: String, level: int) -> Image:
	var encoding := _encoding_of(map)
	var bytes := _archive.read(files[map][level])
	if bytes.is_empty():
		return null
	if encoding != "png":
		return Image.create_from_data(_size_of(level).x, _size_of(level).y, false, BLOCK_FORMATS[encoding], bytes)
	var image := Image.new()
	return image if image.load_png_from_buffer(bytes) == OK else null
