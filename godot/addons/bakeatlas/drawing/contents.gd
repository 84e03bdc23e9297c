## An atlas's entries and pages. Each is loaded once, by the first thread that asks for it, while others that ask wait.
## Nothing here waits for the main thread or for the engine's thread pool, so any thread may wait for it.
@tool
extends RefCounted

const CacheFile := preload("cache/cache_file.gd")
const Materials := preload("materials.gd")
const Page := preload("page.gd")
const Sprite := preload("cache/sprite.gd")
const Tiers := preload("tiers.gd")

## Whether [method get_file] would return at once.
var is_read := false

var _materials: Materials
## Guards the three members below it.
var _file_lock := Mutex.new()
var _file: CacheFile
var _entries: Dictionary[String, BillboardEntry] = {}
var _slots: Array[Slot] = []
## The lock of [member _materials] guards these three.
var _pages: Dictionary[int, Page] = {}
var _tint := Color.WHITE
var _follows_light := true


## A page on its way from the file to the graphics card.
class Slot:
	var lock := Mutex.new()
	## Its billboards, in the order of their indices.
	var billboards: Dictionary[String, Sprite] = {}
	var images: Dictionary[String, Image] = {}
	var page: Page


func _init(file: CacheFile, materials: Materials) -> void:
	_file = file
	_materials = materials


func fetch() -> void:
	_file_lock.lock()
	if not is_read:
		_file.fetch()
	_file_lock.unlock()


## The file, parsed and checked.
func get_file() -> CacheFile:
	_file_lock.lock()
	if not is_read:
		_file.parse()
		for page in _file.pages:
			_slots.append(Slot.new())
		for id in _file.billboards:
			_entries[id] = _add_entry(id, _file.billboards[id])
		is_read = true
	_file_lock.unlock()
	return _file


func get_entries() -> Dictionary[String, BillboardEntry]:
	get_file()
	return _entries


func has_billboards(page: int) -> bool:
	return page >= 0 and page < get_file().pages.size() and not _slots[page].billboards.is_empty()


## The part of [method get_page] that does not call the RenderingServer.
func decode(number: int) -> void:
	var reader := get_file().pages[number]
	var slot := _slots[number]
	slot.lock.lock()
	if slot.page == null and slot.images.is_empty():
		# Only our shader stops at the last baked mip level, so a page of icons gets no mip levels.
		slot.images = reader.take_images(not slot.billboards.is_empty())
	slot.lock.unlock()


func get_page(number: int) -> Page:
	decode(number)
	var slot := _slots[number]
	slot.lock.lock()
	if slot.page == null:
		slot.page = _make_page(number, slot)
	slot.lock.unlock()
	return slot.page


func get_shaders(page: int) -> Array[Shader]:
	return get_page(page).get_shaders()


## Applies to the pages that are loaded, and to those that will be.
func set_light(tint: Color, follows_light: bool) -> void:
	_materials.lock.lock()
	_tint = tint
	_follows_light = follows_light
	for page: Page in _pages.values():
		_apply_light(page)
	_materials.lock.unlock()


func _add_entry(id: String, sprite: Sprite) -> BillboardEntry:
	var entry := BillboardEntry.new()
	entry.id = id
	entry.model = sprite.model
	entry.bounds = sprite.bounds
	entry.distance = sprite.distance
	entry.scale = sprite.scale
	entry.sway = sprite.sway
	entry.page = sprite.page
	entry.index = _slots[sprite.page].billboards.size()
	entry.reach = sprite.reach()
	entry._switch_distance = Tiers.switch_distance(sprite)
	entry._card_distance = Tiers.card_distance(sprite)
	_slots[sprite.page].billboards[id] = sprite
	return entry


func _make_page(number: int, slot: Slot) -> Page:
	var reader := _file.pages[number]
	for map in slot.images:
		reader.textures[map] = ImageTexture.create_from_image(slot.images[map])
	slot.images = {}
	var page := Page.new(reader, slot.billboards, _file.light, _materials)
	_materials.lock.lock()
	_pages[number] = page
	_apply_light(page)
	_materials.lock.unlock()
	return page


func _apply_light(page: Page) -> void:
	page.set_tint(_tint)
	page.set_follows_light(_follows_light)
