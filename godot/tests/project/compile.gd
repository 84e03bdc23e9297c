## Compiles every script that is named.
extends SceneTree


func _initialize() -> void:
	for path in OS.get_cmdline_user_args():
		var script: GDScript = load(path)
		if script != null and script.get_instance_base_type() != &"":
			print("compiled ", path)
	quit()
