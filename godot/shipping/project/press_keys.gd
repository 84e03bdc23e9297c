extends SceneTree
## Starts the demo, and prints its label and the picture's mean brightness after each of its keys.


func _initialize() -> void:
	var scene: PackedScene = load("res://demo/demo.tscn")
	var demo := scene.instantiate()
	root.add_child(demo)
	await demo.ready
	var baker: BillboardBaker = demo.find_children("*", "BillboardBaker", false, false)[0]
	var label: Label = demo.find_children("*", "Label", false, false)[0]
	await baker.finished
	for code: Key in [KEY_1, KEY_2, KEY_3, KEY_T, KEY_T]:
		var key := InputEventKey.new()
		key.physical_keycode = code
		key.pressed = true
		root.push_input(key)
		label.hide()
		for frame in 3:
			await RenderingServer.frame_post_draw
		var picture := root.get_texture().get_image()
		picture.resize(1, 1, Image.INTERPOLATE_TRILINEAR)
		print("shown: %f %s" % [picture.get_pixel(0, 0).get_luminance(), label.text.get_slice("\n", 0)])
	quit()
