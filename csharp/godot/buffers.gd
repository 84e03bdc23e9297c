extends SceneTree
## Prints each page's buffer, with two of every billboard. Printer.cs prints the same.


func _initialize() -> void:
	var atlas := BillboardAtlas.open(OS.get_cmdline_user_args()[0])
	var placement := Transform3D(
		Vector3(0.1, 2, 3), Vector3(4, 5.5, 6), Vector3(-7, 8, 9), Vector3(1000.25, -11, 12)
	)
	for page in atlas.get_page_count():
		var buffer := PackedFloat32Array()
		for id in atlas.get_ids():
			if atlas.get_entry(id).page == page:
				buffer += atlas.make_buffer(id, [placement]) + atlas.make_buffer(id, [placement], 40, 7.3)
		if not buffer.is_empty():
			print("page %d: %s" % [page, buffer.to_byte_array().hex_encode().to_upper()])
	quit()
