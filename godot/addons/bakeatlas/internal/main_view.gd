## Watches the game's main view for what a shader cannot ask: whether it has MSAA, and in a shadow pass
## how large its pixels are. A material serves all viewports, so the largest with a 3D camera counts.
@tool
extends RefCounted

static var is_multisampled := false
## A pixel is x metres wide for each metre from the camera, plus y. Zero until a camera is found.
static var pixel := Vector2.ZERO

static var _viewports: Array[Viewport] = []
static var _listeners: Array[Callable] = []


## Calls a method whenever one of those changes, for as long as its object lives. It may be called
## from any thread.
static func follow(on_change: Callable) -> void:
	_add_listener.call_deferred(on_change)


static func _add_listener(on_change: Callable) -> void:
	var tree := Engine.get_main_loop() as SceneTree
	if tree == null:
		return
	if not tree.node_added.is_connected(_add_node):
		_add_node(tree.root)
		for node in tree.root.find_children("*", "Viewport", true, false):
			_add_node(node)
		tree.node_added.connect(_add_node)
		RenderingServer.frame_pre_draw.connect(_update)
	_listeners.append(on_change)
	_tell_listeners()


static func _add_node(node: Node) -> void:
	var viewport := node as Viewport
	if viewport != null:
		_viewports.append(viewport)
		viewport.tree_exiting.connect(func() -> void: _viewports.erase(viewport), CONNECT_ONE_SHOT)


static func _update() -> void:
	var main := _largest()
	if main == null:
		return
	var lens := main.get_camera_3d().get_camera_projection()
	# The visible rect is smaller than this where a game stretches its canvas.
	var size: Vector2i = main.get("size")
	var width := 2 / absf(lens.y.y * size.y)
	var new_pixel := Vector2(0, width) if lens.is_orthogonal() else Vector2(width, 0)
	# Compatibility has no alpha to coverage.
	var has_samples := (
		main.msaa_3d != Viewport.MSAA_DISABLED and RenderingServer.get_current_rendering_method() != "gl_compatibility"
	)
	if new_pixel != pixel or has_samples != is_multisampled:
		pixel = new_pixel
		is_multisampled = has_samples
		_tell_listeners()


static func _largest() -> Viewport:
	var largest: Viewport
	var most := 0.0
	for viewport in _viewports:
		var area := viewport.get_visible_rect().get_area()
		if area > most and viewport.get_camera_3d() != null:
			largest = viewport
			most = area
	return largest


static func _tell_listeners() -> void:
	_listeners = _listeners.filter(func(listener: Callable) -> bool: return listener.is_valid())
	for listener in _listeners:
		listener.call()
