## Writes every mip level of each imported model's base colour texture as RGBA, to <model>.levels.
extends SceneTree


func _initialize() -> void:
	for file: String in DirAccess.get_files_at("res://"):
		if file.get_extension() != "glb":
			continue
		var levels: FileAccess = FileAccess.open(file + ".levels", FileAccess.WRITE)
		var model: Node = (load("res://" + file) as PackedScene).instantiate()
		for part: MeshInstance3D in model.find_children("*", "MeshInstance3D"):
			for surface: int in part.mesh.get_surface_count():
				var material: BaseMaterial3D = part.mesh.surface_get_material(surface)
				if material.albedo_texture != null:
					var image: Image = material.albedo_texture.get_image()
					image.convert(Image.FORMAT_RGBA8)
					levels.store_buffer(image.get_data())
		model.free()
	quit()
