extends RefCounted
## Godot starts a game's autoloads for any script that it runs, and they may play music or write saves.


## Keeps them from being loaded, if the script calls it in its _init. The project's file is not changed.
static func forget() -> void:
	for property: Dictionary in ProjectSettings.get_property_list():
		var name: String = property["name"]
		if name.begins_with("autoload/"):
			ProjectSettings.set_setting(name, null)
