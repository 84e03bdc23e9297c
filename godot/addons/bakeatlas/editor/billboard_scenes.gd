@tool
extends RefCounted
## Writes a scene for each billboard, with its model as LOD0 and the billboard as LOD1.
##
## Terrain3D finds its levels of detail by those endings of the nodes' names, and ignores their transforms.
## A model that a level has changed is no file, so it gets no scene. It needs a Lua definition first.

const FOLDER: String = "res://billboards"

var written: PackedStringArray
## The scenes that were there already. They follow the cache by themselves, and may have been edited.
var kept: PackedStringArray
var problems: PackedStringArray


func _init(cache: String) -> void:
	var atlas: BillboardAtlas = BillboardAtlas.open(cache)
	if atlas.error != OK:
		problems.append(atlas.error_message)
	for id: String in atlas.get_ids():
		var path: String = FOLDER.path_join(id.validate_filename() + ".tscn")
		var model: String = atlas.get_entry(id).model
		if path in written:
			problems.append("%s: another definition's scene is named %s" % [id, path])
		elif FileAccess.file_exists(path):
			kept.append(path)
		elif not model.begins_with("res://") or not ResourceLoader.exists(model):
			problems.append("%s: %s is not an imported model" % [id, model])
		elif _save(_make(atlas.get_billboard_mesh(id) as BillboardMesh, load(model)), path) != OK:
			problems.append("%s cannot be written" % path)
		else:
			written.append(path)


static func _make(billboard: BillboardMesh, model: Resource) -> Node3D:
	var root: BillboardSwitch = BillboardSwitch.new()
	root.name = billboard.id.substr(billboard.id.find(".") + 1).to_pascal_case().validate_node_name().lpad(1, "_")
	var joined: BillboardModelMesh = BillboardModelMesh.new()
	joined.billboard = billboard
	joined.model = model
	var near: MeshInstance3D = MeshInstance3D.new()
	near.name = "ModelLOD0"
	near.mesh = joined
	near.visibility_parent = ^"../BillboardLOD1"
	var far: BillboardInstance3D = BillboardInstance3D.new()
	far.name = "BillboardLOD1"
	far.cache = billboard.cache
	far.id = billboard.id
	# If the model's shader ignores an instance's colour, so must the billboard, or the switch shows.
	far.takes_color = joined.takes_color()
	for child: Node in [near, far]:
		root.add_child(child)
		child.owner = root
	root.billboard = far
	return root


static func _save(root: Node3D, path: String) -> Error:
	var scene: PackedScene = PackedScene.new()
	var error: Error = scene.pack(root)
	root.free()
	if error == OK:
		error = DirAccess.make_dir_recursive_absolute(FOLDER)
	return ResourceSaver.save(scene, path) if error == OK else error
