## Prints what becomes of each cache that is named, in the words of testdata/manifests.
extends SceneTree

const CacheFile := preload("res://addons/bakeatlas/drawing/cache/cache_file.gd")


func _initialize() -> void:
	for path in OS.get_cmdline_user_args():
		var file := CacheFile.new(path)
		file.parse()
		var verdict: String = {ERR_FILE_CORRUPT: "damaged", ERR_UNAVAILABLE: "newer"}.get(file.error, file.error_message)
		if file.error == OK:
			var maps := PackedStringArray(file.pages[0].take_images(true).keys())
			maps.sort()
			verdict = "opens: " + " ".join(maps)
		print("verdict ", verdict)
	quit()
