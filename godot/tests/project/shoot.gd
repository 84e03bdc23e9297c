## Takes the shots of a JSON file, and writes each one's draw calls and pixels beside it.
extends SceneTree

const Studio := preload("studio.gd")
const GROUND_METRES := 200.0

var _studio := Studio.new()
var _atlases: Dictionary[String, BillboardAtlas] = {}
var _models: Dictionary[String, Node3D] = {}
## What holds a material is kept, so that its shader is compiled once.
var _chunk_models: Dictionary[Node3D, BillboardModel] = {}
var _ground_material := StandardMaterial3D.new()


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	var path := OS.get_cmdline_user_args()[0]
	var shots: Array = JSON.parse_string(FileAccess.get_file_as_string(path))
	root.add_child(_studio)
	for number in shots.size():
		var shot: Dictionary = shots[number]
		var scene := Node3D.new()
		var chunk := BillboardChunk.new()
		_studio.add_child(scene)
		_fill(scene, chunk, shot)
		var image := await _studio.shoot(shot)
		var file := FileAccess.open("%s.%d" % [path, number], FileAccess.WRITE)
		file.store_32(_studio.get_render_info(Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME))
		file.store_buffer(image.get_data())
		scene.free()
		chunk.clear()
	for model: Node3D in _models.values():
		model.free()
	quit()


func _fill(scene: Node3D, chunk: BillboardChunk, shot: Dictionary) -> void:
	var atlas := _atlas(str(shot.cache))
	atlas.tint = Studio.colour(Studio.vector(shot.tint))
	atlas.follows_light = Studio.vector(shot.tint) == Vector3.ONE
	if shot.ground:
		scene.add_child(_ground())
	for object: Dictionary in shot.objects:
		var id: String = object.id
		var model := _model(str(object.model))
		var turn := Basis.from_euler(Studio.vector(object.rotation) * PI / 180)
		var place := Transform3D(turn * Basis.from_scale(Studio.vector(object.scale)), Studio.vector(object.position))
		if object.form == "chunk":
			chunk.add(id, _chunk_models[model], [place])
			continue
		var node: Node3D = atlas.create_instance(id) if object.form in ["billboard", "far"] else model.duplicate()
		if object.form == "far":
			(node as GeometryInstance3D).material_override = atlas.get_far_material(atlas.get_entry(id).page)
		if object.form == "switch":
			node = atlas.create_switch(id, node)
		node.transform = place
		scene.add_child(node)
	chunk.mode = shot.chunkMode
	chunk.fade_length = shot.fade
	chunk.build(atlas, _studio.find_world_3d().scenario)


func _atlas(path: String) -> BillboardAtlas:
	if not _atlases.has(path):
		_atlases[path] = BillboardAtlas.open(path)
	return _atlases[path]


## Loads a model that the editor has imported, or else as a game loads a mod's, which leaves its
## textures without mip levels.
func _model(path: String) -> Node3D:
	if not _models.has(path) and path.begins_with("res://"):
		_models[path] = (load(path) as PackedScene).instantiate()
	if not _models.has(path):
		var document := GLTFDocument.new()
		var state := GLTFState.new()
		document.append_from_file(path, state)
		_models[path] = Node3D.new()
		_models[path].add_child(document.generate_scene(state))
		if not _studio.is_linear:
			for instance: MeshInstance3D in _models[path].find_children("*", "MeshInstance3D", true, false):
				instance.mesh = _with_srgb_vertex_colours(instance.mesh)
		_chunk_models[_models[path]] = BillboardModel.from_scene(_models[path])
	return _models[path]


## Compatibility reads glTF's linear vertex colours as sRGB, which would make the model the wrong one.
static func _with_srgb_vertex_colours(mesh: Mesh) -> ArrayMesh:
	var encoded := ArrayMesh.new()
	for surface in mesh.get_surface_count():
		var arrays := mesh.surface_get_arrays(surface)
		if arrays[Mesh.ARRAY_COLOR] != null:
			var colours: PackedColorArray = arrays[Mesh.ARRAY_COLOR]
			for i in colours.size():
				colours[i] = colours[i].linear_to_srgb()
			arrays[Mesh.ARRAY_COLOR] = colours
		encoded.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		encoded.surface_set_material(surface, mesh.surface_get_material(surface))
	return encoded


## A white floor at height 0.
func _ground() -> MeshInstance3D:
	var plane := PlaneMesh.new()
	plane.size = Vector2.ONE * GROUND_METRES
	plane.material = _ground_material
	var ground := MeshInstance3D.new()
	ground.mesh = plane
	ground.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	return ground
