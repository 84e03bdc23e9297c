extends SceneTree
## Writes `{ sun = 2 }` as the light of each settings file that is named, and prints any refusal.

const SettingsFile := preload("res://addons/bakeatlas/editor/settings_file.gd")


func _initialize() -> void:
	for path in OS.get_cmdline_user_args():
		print(SettingsFile.write_light("{ sun = 2 }", path))
	quit()
