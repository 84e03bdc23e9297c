## Writes beside a cache each level of its pages as the addon decodes it for a card without blocks.
extends SceneTree

const CacheFile := preload("res://addons/bakeatlas/drawing/cache/cache_file.gd")


func _initialize() -> void:
	for path in OS.get_cmdline_user_args():
		var file := CacheFile.new(path)
		file.parse()
		for number in file.pages.size():
			var reader := file.pages[number]
			for map in reader.files:
				var image := reader.read(map, reader.levels, false)
				if image.get_format() == Image.FORMAT_R8:
					image = Image.create_from_data(reader.size.x, reader.size.y, true, Image.FORMAT_L8, image.get_data())
				image.convert(Image.FORMAT_RGBA8)
				FileAccess.open("%s.%d.%s" % [path, number, map], FileAccess.WRITE).store_buffer(image.get_data())
	quit()
