extends Node3D
## Hills in a sea, as large as a number of objects needs.

const _SQUARE_METRES_PER_OBJECT := 90.0
## The ground has this many cells along a side.
const _CELLS := 160
const _DRY_METRES := 1.2
const _SAND := Color("dcc695")
const _GRASS := Color("62833c")
const _HEATH := Color("5d6b41")
const _SHALLOWS := Color("4fc0bd")
const _SEA := Color("1f6f9c")
const _SEA_METRES := 40000.0

## The height of the hills, in metres.
var peak: float

var _radius: float
var _heights := PackedFloat32Array()
var _glades := FastNoiseLite.new()


func _init(objects: int) -> void:
	_radius = maxf(sqrt(objects * _SQUARE_METRES_PER_OBJECT / PI), 100.0)
	peak = _radius * 0.16
	_glades.frequency = 0.008
	var hills := FastNoiseLite.new()
	hills.seed = 7
	hills.frequency = 1.1
	hills.fractal_octaves = 4
	hills.fractal_gain = 0.42
	for row in _CELLS + 1:
		for column in _CELLS + 1:
			var at := Vector2(column, row) * 2 / _CELLS - Vector2.ONE
			var rise := (0.85 - at.length()) * 0.9 + hills.get_noise_2dv(at) * 0.34
			rise = minf(rise, (1.0 - at.length()) * 3 - 0.1)
			# Flat at the shore, and steeper inland.
			_heights.append(peak * rise * (0.3 + 1.5 * absf(rise)))
	_add_mesh(_ground(), _material(Color.WHITE))
	var sea := PlaneMesh.new()
	sea.size = Vector2.ONE * _SEA_METRES
	var water := _add_mesh(sea, _material(_SEA))
	water.position.y = -1


## A place on dry land. There are fewer in the glades.
func random_spot(random: RandomNumberGenerator) -> Vector3:
	var spot := Vector3.DOWN
	while spot.y < _DRY_METRES or _glades.get_noise_2d(spot.x, spot.z) > random.randf() * 0.5 - 0.1:
		spot = _on_ground(Vector2(random.randf(), random.randf()) * (_CELLS - 1))
	return spot


## A camera over the southern beach, with the sun behind it and the hills ahead.
func lookout() -> Transform3D:
	var cell := Vector2(_CELLS * 0.5, _CELLS - 1)
	while _on_ground(cell).y < _DRY_METRES:
		cell.y -= 0.25
	var shore := _on_ground(cell)
	var eye := Transform3D(Basis.IDENTITY, shore + Vector3(-22, 19, 24))
	return eye.looking_at(shore + Vector3(-42, 10, -100))


## How far a ray gets before it is under the ground, to the nearest few metres.
func clear_metres(from: Vector3, direction: Vector3) -> float:
	const STEP_METRES := 4
	for metres: int in range(0, int(from.length() + 2 * _radius), STEP_METRES):
		var point := from + direction * metres
		var cell := (Vector2(point.x, point.z) / _radius + Vector2.ONE) * _CELLS / 2
		if Rect2(0, 0, _CELLS, _CELLS).has_point(cell) and point.y < _on_ground(cell).y:
			return metres
	return INF


## The point of the ground's triangles at a column and a row, which need not be whole.
func _on_ground(cell: Vector2) -> Vector3:
	var corner := Vector2i(cell)
	var inside := cell - Vector2(corner)
	var first := corner.y * (_CELLS + 1) + corner.x
	var right := _heights[first + 1]
	var below := _heights[first + _CELLS + 1]
	var beyond := inside.x + inside.y - 1
	var height := right * inside.x + below * inside.y - _heights[first] * beyond
	if beyond > 0:
		height = right * (1 - inside.y) + below * (1 - inside.x) + _heights[first + _CELLS + 2] * beyond
	return _place(cell, height)


func _place(cell: Vector2, height: float) -> Vector3:
	var flat := (cell * 2 / _CELLS - Vector2.ONE) * _radius
	return Vector3(flat.x, height, flat.y)


## The shallows are part of the ground: what is under water lies flat, in the sea's colours.
func _ground() -> Mesh:
	var colours := Gradient.new()
	colours.offsets = [-4.0, -0.6, 0.1, 2.0, 5.0, peak]
	colours.colors = [_SEA, _SHALLOWS, _SAND, _SAND, _GRASS, _HEATH]
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	for row in _CELLS + 1:
		for column in _CELLS + 1:
			var first := row * (_CELLS + 1) + column
			surface.set_color(colours.sample(_heights[first]))
			surface.add_vertex(_place(Vector2(column, row), maxf(_heights[first], 0)))
			if row < _CELLS and column < _CELLS:
				for step: int in [0, 1, _CELLS + 1, 1, _CELLS + 2, _CELLS + 1]:
					surface.add_index(first + step)
	surface.generate_normals()
	return surface.commit()


func _add_mesh(mesh: Mesh, material: Material) -> MeshInstance3D:
	var instance := MeshInstance3D.new()
	instance.mesh = mesh
	instance.material_override = material
	instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(instance)
	return instance


static func _material(colour: Color) -> Material:
	var material := StandardMaterial3D.new()
	material.albedo_color = colour
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	return material
