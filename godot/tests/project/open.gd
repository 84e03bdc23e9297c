## Opens each cache that is named, asks it for what it has and for what it lacks, and prints the answers.
extends SceneTree


func _initialize() -> void:
	for path in OS.get_cmdline_user_args():
		var atlas := BillboardAtlas.open(path)
		var drawable := 0
		for id in atlas.get_ids():
			var page := atlas.get_entry(id).page
			var instance := atlas.create_instance(id)
			drawable += int(instance != null and atlas.get_mesh_rid(page).is_valid() and atlas.get_material_rid(page).is_valid())
			instance.free()
		var icons := {}
		for id in atlas.get_icon_ids():
			icons[id] = atlas.get_icon(id).get_width()
		var refuses := (
			atlas.create_instance("object.absent") == null
			and atlas.get_icon("object.absent") == null
			and atlas.make_buffer("object.absent", [Transform3D.IDENTITY]).is_empty()
			and not atlas.get_mesh_rid(atlas.get_page_count()).is_valid()
		)
		var answer := {
			"error": error_string(atlas.error),
			"message": atlas.error_message,
			"billboards": drawable,
			"icons": icons,
			"refusesAbsent": refuses,
		}
		print("answer ", JSON.stringify(answer))
	quit()
