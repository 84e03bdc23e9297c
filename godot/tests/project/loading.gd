## Prints what an atlas answers before, while and after it loads, and quits while others are loading. The arguments are a
## cache of several pages, a cache with other entries, a tiny one, and a sealed one whose colours cannot be decoded.
extends SceneTree

const CacheFile := preload("res://addons/bakeatlas/drawing/cache/cache_file.gd")
const COPY := "user://copy.cache"

var _kept: BillboardAtlas
var _follower: BillboardMesh


func _initialize() -> void:
	var paths := OS.get_cmdline_user_args()
	_make_shaders_on_a_thread(paths[0])
	await _replace_the_file(paths[0], paths[1])
	await _load_in_the_background(paths[0])
	_repair(paths[1])
	_change_each_byte(paths[2])
	print("undecodable: ", BillboardAtlas.open(paths[3]).get_mesh(0) != null)
	_follower = BillboardMesh.new()
	_kept = BillboardAtlas.open(paths[0])
	BillboardAtlas.open_in_background(paths[1])
	await process_frame
	await process_frame
	print("quits while loading: ", not _kept.is_page_ready(1))
	quit()


## The main thread waits meanwhile, as it may for a game's own workers.
func _make_shaders_on_a_thread(path: String) -> void:
	var atlas := BillboardAtlas.open(path)
	var most := 0
	for id in atlas.get_ids():
		var thread := Thread.new()
		thread.start(atlas._contents.get_page(atlas.get_entry(id).page).get_shaders)
		var shaders: Array[Shader] = thread.wait_to_finish()
		most = maxi(most, shaders.size())
	print("shaders of a page, from a thread: ", most)


func _replace_the_file(path: String, other: String) -> void:
	DirAccess.copy_absolute(path, COPY)
	var atlas := BillboardAtlas.open(COPY)
	DirAccess.copy_absolute(other, COPY)
	atlas.tint = Color.RED
	print("at once: ", atlas.is_ready(), " ", _ready_pages(atlas))
	var page := atlas.get_entry(atlas.get_ids()[0]).page
	print("tint: ", atlas.get_material(page).get_shader_parameter(&"tint"))
	print("only the page asked for: ", atlas.is_ready() and _ready_pages(atlas) == [page])
	await atlas.loaded
	print("loaded: ", atlas.get_ids().size(), " billboards, ", _ready_pages(atlas).size(), " pages")
	var icons: Array[PackedByteArray] = []
	for each: BillboardAtlas in [atlas, BillboardAtlas.open(path)]:
		icons.append(each.get_icon(each.get_icon_ids()[0]).get_image().get_data())
	print("icon of the old file: ", not icons[0].is_empty() and icons[0] == icons[1])


func _load_in_the_background(path: String) -> void:
	var missing := BillboardAtlas.open_in_background("user://absent.cache")
	await missing.loaded
	print("missing: ", error_string(missing.error))
	var last := BillboardAtlas.open(path).get_page_count() - 1
	var atlas := BillboardAtlas.open_in_background(path)
	while not atlas.is_page_ready(last):
		await process_frame
	print("the page asked about is first: ", _ready_pages(atlas) == [last])
	var dropped: WeakRef = weakref(atlas)
	atlas = null
	print("dropped while loading: ", dropped.get_ref() == null)


## The damaged file and the whole one end with the same checksum.
func _repair(path: String) -> void:
	var bytes := FileAccess.get_file_as_bytes(path)
	const IN_THE_MANIFEST := 200
	bytes[IN_THE_MANIFEST] ^= 1
	FileAccess.open(COPY, FileAccess.WRITE).store_buffer(bytes)
	var mesh := BillboardMesh.new()
	mesh.cache = COPY
	var before := mesh.get_atlas().error
	DirAccess.copy_absolute(path, COPY)
	BillboardMesh.refresh_all()
	print("repaired: ", error_string(before), ", then ", error_string(mesh.get_atlas().error))


func _change_each_byte(path: String) -> void:
	var whole := FileAccess.get_file_as_bytes(path)
	var wanted := _read_colors(whole)
	var refused := 0
	var wrong := 0
	Engine.print_error_messages = false
	for at in whole.size():
		var changed := whole.duplicate()
		changed[at] ^= 0x81
		var colors := _read_colors(changed)
		refused += int(colors.is_empty()) + int(_read_colors(whole.slice(0, at)).is_empty())
		wrong += int(not colors.is_empty() and colors != wanted)
	Engine.print_error_messages = true
	print("changed or cut files: most refused ", refused > 1.5 * whole.size(), ", misread ", wrong)


## Empty if the file is refused.
static func _read_colors(bytes: PackedByteArray) -> PackedByteArray:
	FileAccess.open(COPY, FileAccess.WRITE).store_buffer(bytes)
	var file := CacheFile.new(COPY)
	file.parse()
	return file.pages[0].take_images(true)["color"].get_data() if file.error == OK else PackedByteArray()


static func _ready_pages(atlas: BillboardAtlas) -> Array:
	return range(20).filter(atlas.is_page_ready)
