## Loads an atlas's contents ahead of their use, one step at a time: the manifest, and then each page and its shaders.
## It stops when it is freed.
@tool
extends RefCounted

signal finished

const Background := preload("background.gd")
const Contents := preload("contents.gd")
const Pipelines := preload("pipelines.gd")

var is_finished := false

var _contents: Contents
var _background: Background
var _pipelines: Pipelines
var _kept: RefCounted
var _pages_left: Array[int] = []
## Guards the three members below it.
var _lock := Mutex.new()
var _ready_pages: Dictionary[int, bool] = {}
var _wanted_page := 0
## Not for a game that draws without waiting: the engine's threads are then left to the shaders that are on screen.
var _compiles_ahead := true


func _init(contents: Contents, background: Background, pipelines: Pipelines) -> void:
	_contents = contents
	_background = background
	_pipelines = pipelines


## Starts with the next frame, and keeps [param kept] alive until the end. Defer the call, because there is no scene tree
## yet while a main loop's members are made.
func start(kept: RefCounted) -> void:
	var tree := Engine.get_main_loop() as SceneTree
	if tree != null:
		_kept = kept
		tree.root.tree_exiting.connect(_let_go)
		# The ResourceLoader's threads make their own deferred calls, and this leads back to the main thread.
		tree.process_frame.connect(_read, CONNECT_ONE_SHOT)


## A page that is not ready is loaded next. Any thread may call this, and the next method.
func ask_for(page: int) -> bool:
	_lock.lock()
	var is_ready := _ready_pages.has(page)
	if not is_ready:
		_wanted_page = page
		_compiles_ahead = true
	_lock.unlock()
	return is_ready


## [param is_awaited] says whether anything waits for the loading.
func set_ready(page: int, is_awaited := true) -> void:
	_lock.lock()
	_compiles_ahead = _compiles_ahead and (is_awaited or _ready_pages.has(page))
	_ready_pages[page] = true
	_lock.unlock()


func _read() -> void:
	_background.run(_contents.get_file, _list_pages)


func _list_pages() -> void:
	_pages_left.assign(range(_contents.get_file().pages.size()))
	_load_next_page()


func _load_next_page() -> void:
	if _pages_left.is_empty():
		is_finished = true
		finished.emit()
		_let_go()
		return
	var page: int = _pages_left.pop_at(maxi(_pages_left.find(_wanted_page), 0))
	# Without a display, the engine's textures are not safe to make on another thread.
	var work := _contents.decode if DisplayServer.get_name() == "headless" else _contents.get_shaders
	_background.run(work.bind(page), _compile.bind(page))


func _compile(page: int) -> void:
	if _compiles_ahead:
		_pipelines.prepare(_contents.get_shaders(page), _finish_page.bind(page))
	else:
		_finish_page(page)


func _finish_page(page: int) -> void:
	set_ready(page)
	_load_next_page()


func _let_go() -> void:
	_kept = null
