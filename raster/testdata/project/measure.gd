extends SceneTree
## Draws the shots in shots.json with no light, and writes each one's covered pixels and its mean colour.

## Each shot is taken this many times, moved by parts of a pixel.
const TAKES: int = 4

var _view: SubViewport = SubViewport.new()
var _camera: Camera3D = Camera3D.new()


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	_view.own_world_3d = true
	_view.transparent_bg = true
	_view.use_hdr_2d = true
	_view.mesh_lod_threshold = 0.0
	_view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	_view.add_child(_camera)
	root.add_child(_view)
	var sums: Array = []
	for shot: Dictionary in JSON.parse_string(FileAccess.get_file_as_string("shots.json")):
		var path: String = shot["Model"]
		var model: Node = (load(path) as PackedScene).instantiate()
		for part: MeshInstance3D in model.find_children("*", "MeshInstance3D"):
			for surface: int in part.mesh.get_surface_count():
				var material: BaseMaterial3D = part.get_active_material(surface)
				material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		_view.add_child(model)
		var sum: Color = Color(0, 0, 0, 0)
		for take: int in TAKES:
			sum += await _sum(shot, Vector2(take, take * 3 % TAKES) / TAKES) / TAKES
		sums.append([sum.r / sum.a, sum.g / sum.a, sum.b / sum.a, sum.a])
		model.free()
	FileAccess.open("sums.json", FileAccess.WRITE).store_string(JSON.stringify(sums))
	quit()


func _sum(shot: Dictionary, offset: Vector2) -> Color:
	var pixel: float = shot["Pixel"]
	var side: int = shot["Side"]
	var yaw: float = shot["Yaw"]
	var x: float = shot["X"]
	var y: float = shot["Y"]
	var turn: Basis = Basis(Vector3.UP, deg_to_rad(yaw))
	var reach: float = 2.0 * pixel * side
	_view.size = Vector2i(side, side)
	_camera.transform = Transform3D(turn, turn * Vector3(x + offset.x * pixel, y + offset.y * pixel, reach))
	_camera.set_orthogonal(pixel * side, reach / 100.0, 2.0 * reach)
	await process_frame
	await RenderingServer.frame_post_draw
	var image: Image = _view.get_texture().get_image()
	var sum: Color = Color(0, 0, 0, 0)
	for row: int in side:
		for column: int in side:
			sum += image.get_pixel(column, row)
	return sum
