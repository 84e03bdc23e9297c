## Colour, custom data, wind and the game's own shader code.
extends "stage.gd"

const _TINT := Color(1, 0.6, 0.3)
const _SWAYING_SHADER := """shader_type spatial;
render_mode unshaded;
#include "res://addons/bakeatlas/wind.gdshaderinc"
varying vec3 own;
void vertex() {
	own = INSTANCE_CUSTOM.rgb;
	VERTEX += billboard_sway_vertex(MODEL_MATRIX, VERTEX, TIME);
}
void fragment() { ALBEDO = own; }"""
const _GAME_CODE := """uniform vec3 snow;
#define BILLBOARD_VERTEX VERTEX.x += 2.0;
#define BILLBOARD_FRAGMENT FOG = vec4(snow, 1.0);"""


func run() -> void:
	mesh_lod_threshold = 0
	aim(50)
	await _colors()
	await _hidden_vertex_colors()
	await _wind()
	await _game_code()


## The right picture is of a model whose albedo has the colour.
func _colors() -> void:
	var plain := await shoot_node(scene("oak"))
	var painted := scene("oak")
	for instance: MeshInstance3D in painted.find_children("*", "MeshInstance3D"):
		for surface in instance.mesh.get_surface_count():
			var material: BaseMaterial3D = instance.get_active_material(surface).duplicate()
			material.albedo_color *= _TINT
			instance.set_surface_override_material(surface, material)
	var wanted := mean(await shoot_node(painted), 1) / mean(plain, 1)
	for case: Array in [["model", "object.absent"], ["billboard", "object.oak"], ["relit billboard", "relit.oak"]]:
		var chunk := BillboardChunk.new()
		var handle := chunk.add_object(str(case[1]), model("oak") if case[0] == "model" else null, Transform3D.IDENTITY)
		build(chunk)
		var before := await shoot()
		chunk.set_object_color(handle, _TINT)
		var after := await shoot()
		report("green of a coloured %s, over the right one" % case[0], mean(after, 1) / mean(before, 1) / wanted)
		report("red of a coloured %s, over the plain one's" % case[0], mean(after, 0) / mean(before, 0))
		chunk.clear()
	report("change in the game's own model", difference(await shoot_node(scene("oak")), plain))


func _hidden_vertex_colors() -> void:
	var arrays := BoxMesh.new().get_mesh_arrays()
	var weights := PackedColorArray()
	weights.resize(24)
	arrays[Mesh.ARRAY_COLOR] = weights
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	mesh.surface_set_material(0, StandardMaterial3D.new())
	var chunk := BillboardChunk.new()
	var handle := chunk.add_object("", BillboardModel.from_mesh(mesh), Transform3D(Basis.IDENTITY * 4, Vector3(0, 5, 0)))
	build(chunk)
	var before := await shoot()
	chunk.set_object_color(handle, Color.WHITE)
	report("change by white, with unused vertex colours", difference(await shoot(), before))


## A steady wind of 0.2 moves what is 5 m high by 1 m.
func _wind() -> void:
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = _SWAYING_SHADER
	BillboardWorld.follow(material)
	var pole := BoxMesh.new()
	pole.size = Vector3(1, 2, 1)
	pole.material = material
	var near := BillboardModel.from_mesh(pole)
	var chunk := BillboardChunk.new()
	var handle := chunk.add_object("", near, Transform3D(Basis(Vector3.UP, 2), Vector3(0, 5, 0)))
	chunk.set_object_custom_data(handle, Color.BLUE)
	build(chunk)
	var still := await shoot()
	report("blue that custom data gives a model", mean(still, 2) - mean(still, 0))
	BillboardWorld.wind_period = 0
	BillboardWorld.wind = Vector3(1, 0, 0)
	# The pole's origin is its middle, so its upper half moves by half a metre on average.
	var upper := Rect2i(0, 0, size.x, size.y >> 1)
	report("metres that a near model leans", _metres(middle((await shoot()).get_region(upper)) - middle(still.get_region(upper))))
	chunk.clear()
	for id: String in ["object.oak", "relit.oak"]:
		BillboardWorld.wind = Vector3.ZERO
		still = await _shoot_turned(id)
		var height := 5 + _metres(size.y / 2.0 - _middle_row(still) - 0.5)
		BillboardWorld.wind = Vector3(0.2, 0, 0)
		report("lean of " + id, _metres(middle(await _shoot_turned(id)) - middle(still)) / height)
	BillboardWorld.set_sway("*.oa?", 0)
	report("change of what does not sway", difference(await _shoot_turned("relit.oak"), still))
	BillboardWorld.set_sway("*", 1)
	await _gusts()
	BillboardWorld.wind = Vector3.ZERO


## The engine's time goes by sixtieths of a second, since the test fixes the frame rate.
func _gusts() -> void:
	BillboardWorld.wind_period = 0.1
	var middles: Array[float] = []
	for frame in 6:
		middles.append(middle(await _shoot_turned("object.oak")))
	middles.sort()
	report("metres between calm and gust", _metres(middles[-1] - middles[0]))


func _game_code() -> void:
	var before: Dictionary[String, Image] = {}
	for id: String in ["object.oak", "relit.oak"]:
		before[id] = await shoot_node(atlas.create_instance(id))
	var code := ShaderInclude.new()
	code.code = _GAME_CODE
	BillboardWorld.set_shader_parameter(&"snow", Vector3(0, 0, 1))
	BillboardWorld.shader_code = code
	# One atlas is older than the code, and one newer.
	for id in before:
		var image := await shoot_node((atlas if id == "object.oak" else BillboardAtlas.open(CACHE)).create_instance(id))
		report("metres that the game's code moves " + id, _metres(middle(image) - middle(before[id])))
		report("blue that the game's code gives " + id, mean(image, 2) - mean(image, 1))
	BillboardWorld.shader_code = null


func _shoot_turned(id: String) -> Image:
	var node := atlas.create_instance(id)
	node.rotation.y = 2
	return await shoot_node(node)


func _metres(pixels: float) -> float:
	return pixels * 14 / size.x


static func _middle_row(image: Image) -> float:
	return _sum(image, func(at: Vector2i, _color: Color) -> float: return at.y) / area(image)
