extends SceneTree
## Starts the demo, and prints its label and the picture's mean brightness after each of its keys.
## Before that it plays with the trees, at two frames a second.


func _initialize() -> void:
	var scene: PackedScene = load("res://demo/demo.tscn")
	var demo := scene.instantiate()
	root.add_child(demo)
	await demo.ready
	var baker: BillboardBaker = demo.find_children("*", "BillboardBaker", false, false)[0]
	var label: Label = demo.find_children("*", "Label", false, false)[0]
	var forest: BillboardForest = demo.find_children("*", "BillboardForest", false, false)[0]
	# Every picture is then final, however slow the machine is.
	forest.work_msec = INF
	await baker.finished
	label.hide()
	while not forest.is_settled():
		await process_frame
	await _play()
	for code: Key in [KEY_1, KEY_2, KEY_3, KEY_T, KEY_T]:
		_press(code)
		var picture := await _picture_after(3)
		picture.resize(1, 1, Image.INTERPOLATE_TRILINEAR)
		print("shown: %f %s" % [picture.get_pixel(0, 0).get_luminance(), label.text.get_slice("\n", 0)])
	quit()


func _play() -> void:
	var wind := _changed(await _picture_after(2), await _picture_after(2))
	BillboardWorld.wind = Vector3.ZERO
	var wide := await _picture_after(1)
	var calm := _changed(wide, await _picture_after(1))
	_press(KEY_Z)
	var standing := await _picture_after(1)
	# The trees stand at random, so it clicks along the middle of the screen.
	for column: int in range(0, root.size.x, 16):
		var click := InputEventMouseButton.new()
		click.button_index = MOUSE_BUTTON_LEFT
		click.pressed = true
		click.position = Vector2(column, root.size.y / 2.0)
		root.push_input(click)
	var felled := _changed(standing, await _picture_after(6))
	var regrown := _changed(standing, await _picture_after(16))
	print("changed pixels: calm %d, wind %d, zoom %d, felled %d, regrown %d" % [calm, wind, _changed(wide, standing), felled, regrown])
	_press(KEY_Z)


func _press(code: Key) -> void:
	var key := InputEventKey.new()
	key.physical_keycode = code
	key.pressed = true
	root.push_input(key)


func _picture_after(frames: int) -> Image:
	for frame in frames:
		await RenderingServer.frame_post_draw
	return root.get_texture().get_image()


static func _changed(a: Image, b: Image) -> int:
	var count := 0
	for y in a.get_height():
		for x in a.get_width():
			count += int(absf(a.get_pixel(x, y).g - b.get_pixel(x, y).g) > 0.05)
	return count
