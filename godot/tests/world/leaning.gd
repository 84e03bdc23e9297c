## Near models in the wind. A steady one shears a tree, so the right picture is of a still one that is sheared.
extends "stage.gd"

const _WIND := Vector3(0.2, 0, 0)
const _TURNED := Transform3D(Basis(Vector3.UP, 2), Vector3(-1, 0, 0))
const _SHADER := """shader_type spatial;
render_mode unshaded %s;
%s
uniform vec3 color = vec3(1.0, 0.0, 0.0);
float wave() { return 0.0 * TIME; }
void vertex() { %s }
void fragment() { ALBEDO = color + wave(); }"""

var _forest := BillboardForest.new()


func run() -> void:
	mesh_lod_threshold = 0
	aim(25)
	BillboardWorld.wind_period = 0
	add_child(_forest)
	await _trees()
	await _new_atlas()
	await _same_look()
	await _parts()
	await _other_forms()
	await _gusts()
	BillboardWorld.wind = Vector3.ZERO


func _trees() -> void:
	for id: String in ["object.oak", "stiff.oak", "object.hut"]:
		_forest.add(id, model(id.get_extension()), [_TURNED])
		for mode: String in ["MODELS", "BILLBOARDS"]:
			_forest.mode = BillboardChunk.Mode[mode]
			report("lean of a forest's %s, as %s" % [id, mode], await _measure_lean())
		_forest.clear()
	_forest.mode = BillboardChunk.Mode.MIXED


## A bake at start-up gives a forest its atlas while the wind already blows.
func _new_atlas() -> void:
	_forest.atlas = BillboardAtlas.open("res://not_baked.cache")
	_forest.add("object.oak", model("oak"), [_TURNED])
	var without := await _blow(1)
	_forest.atlas = atlas
	var arrived := await _blow(1)
	report("change in a near oak when its atlas arrives in the wind", difference(arrived, without))
	await _blow(0)
	report("that oak, against one whose wind came after its atlas", difference(arrived, await _blow(1)))
	_forest.clear()


## A wind that is too weak to see leaves only what the copies of the materials change.
func _same_look() -> void:
	var chunk := BillboardChunk.new()
	chunk.fade_length = 20
	chunk.distance_scale = 0.4
	chunk.set_object_color(chunk.add_object("object.oak", model("oak"), _TURNED), Color.ORANGE)
	build(chunk)
	var still := await _blow(0)
	report("change in fading and coloured models by their leaning materials", difference(await _blow(1e-6), still))
	var worker := Thread.new()
	var leaning := await _blow(1)
	worker.start(chunk.build.bind(atlas, find_world_3d().scenario))
	while worker.is_alive():
		await shoot()
	worker.wait_to_finish()
	await get_tree().process_frame
	report("change that the wind makes to them", difference(leaning, still))
	report("those models, built by a worker in the wind", difference(await _blow(1), leaning))


## Each pole has two parts with origins of their own. The upper one's material is the case.
func _parts() -> void:
	var layered := _flat(Color.RED)
	layered.next_pass = _flat(Color.BLUE)
	layered.next_pass.set(&"grow", true)
	layered.next_pass.set(&"grow_amount", 0.2)
	var in_step := _custom("", '#include "res://addons/bakeatlas/wind.gdshaderinc"', "VERTEX += billboard_sway_vertex(MODEL_MATRIX, VERTEX, TIME);")
	BillboardWorld.follow(in_step)
	var cases: Dictionary[String, Material] = {
		"a next pass": layered,
		"a still shader": _custom("", "", "UV.x += wave();"),
		"a shader in world space": _custom(", world_vertex_coords", "", ""),
		"a shader that leans itself": in_step,
	}
	for title in cases:
		var still := await _shoot_poles(cases[title], 0, 0.1)
		report("half-swaying poles with " + title, difference(await _shoot_poles(cases[title], 1, 0), still))
	var restless := _custom("", "", "VERTEX.x += wave();")
	report("change in poles with a wind of their own", difference(await _shoot_poles(restless, 1, 0), await _shoot_poles(restless, 0, 0)))

	for title: String in ["a next pass", "a still shader"]:
		await _shoot_poles(cases[title], 1, 0)
		if cases[title] == layered:
			layered.next_pass.set(&"albedo_color", Color.GREEN)
		else:
			(cases[title] as ShaderMaterial).set_shader_parameter(&"color", Vector3(0, 1, 0))
		for frame in 1 + BillboardWorld._state.leaning._turns.size():
			await shoot()
		var later := await shoot()
		report("poles with %s that the game has changed" % title, difference(later, await _shoot_poles(cases[title], 0, 0.1)))
	_forest.clear()


func _other_forms() -> void:
	var both := plant("oak", "switch")
	var still := await _blow(0)
	report("lean of a switch's model", await _measure_lean())
	report("that model in the calm after it", difference(await _blow(0), still))
	take_away(both)
	var joined := BillboardModelMesh.new()
	joined.billboard = atlas.get_billboard_mesh("object.oak")
	joined.model = load("res://models/oak.glb")
	var node := MeshInstance3D.new()
	node.mesh = joined
	add_child(node)
	report("lean of a model mesh", await _measure_lean())
	node.free()


## A model and a billboard are on layers of their own, and two cameras see them in the same frame.
func _gusts() -> void:
	var other := SubViewport.new()
	other.size = size
	other.transparent_bg = true
	other.world_3d = find_world_3d()
	other.render_target_update_mode = UPDATE_ALWAYS
	var eye: Camera3D = camera.duplicate()
	eye.cull_mask = 2
	camera.cull_mask = 1
	other.add_child(eye)
	add_child(other)
	var chunks: Array[BillboardChunk] = []
	for mode: BillboardChunk.Mode in [BillboardChunk.Mode.MODELS, BillboardChunk.Mode.BILLBOARDS]:
		chunks.append(BillboardChunk.new())
		chunks[-1].mode = mode
		chunks[-1].layers = chunks.size()
		chunks[-1].add("object.oak", model("oak"), [Transform3D(Basis.IDENTITY, Vector3(-1, 0, 0))])
		build(chunks[-1])
	BillboardWorld.wind_period = 0.1
	await _blow(1)
	var places: Array[float] = []
	var gaps: Array[float] = []
	for frame in 6:
		places.append(middle(await shoot()) * 14 / size.x)
		gaps.append(places[-1] - middle(other.get_texture().get_image()) * 14 / size.x)
	places.sort()
	gaps.sort()
	report("metres that a model moves between calm and gust", places[-1] - places[0])
	report("metres that it gets out of step with its billboard", gaps[-1] - gaps[0])


## How far the picture's middle moves, for each metre of its height.
func _measure_lean() -> float:
	var still := await _blow(0)
	var row := _sum(still, func(at: Vector2i, _color: Color) -> float: return at.y + 0.5) / area(still)
	return (middle(await _blow(1)) - middle(still)) / (size.y * (0.5 + 5.0 / 14) - row)


func _blow(strength: float) -> Image:
	BillboardWorld.wind = strength * _WIND
	await get_tree().process_frame
	await settle(_forest)
	return await shoot()


## A plain and a mirrored pole, in a wind or sheared.
func _shoot_poles(upper: Material, strength: float, shear: float) -> Image:
	var pole := BillboardModel.new()
	pole.transforms = [Transform3D(Basis.IDENTITY, Vector3(0, 2, 0)), Transform3D(Basis(Vector3.RIGHT, PI), Vector3(0.5, 6, 0))]
	for material: Material in [_flat(Color.YELLOW), upper]:
		var box := BoxMesh.new()
		box.size = Vector3(2, 4, 2)
		box.material = material
		pole.meshes.append(box)
	var sheared := Basis(Vector3.RIGHT, Vector3(shear, 1, 0), Vector3.BACK)
	_forest.clear()
	_forest.mode = BillboardChunk.Mode.MODELS
	_forest.add("stiff.oak", pole, [Transform3D(sheared * _TURNED.basis, Vector3(-3, 0, 0)), Transform3D(sheared * Basis.FLIP_X, Vector3(3, 1, 0))])
	return await _blow(strength)


static func _flat(color: Color) -> Material:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.albedo_color = color
	return material


static func _custom(modes: String, include: String, vertex: String) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = _SHADER % [modes, include, vertex]
	return material
