extends RefCounted
## Gives the sample game's trees a shader that sways in step with their billboards.

const _CODE := """shader_type spatial;
render_mode diffuse_burley, %s;
#include "res://addons/bakeatlas/wind.gdshaderinc"

uniform vec4 albedo : source_color;
uniform sampler2D albedo_texture : source_color, hint_default_white;
uniform float roughness;

void vertex() {
	VERTEX += billboard_sway_vertex(MODEL_MATRIX, VERTEX, TIME);
}

void fragment() {
	// COLOR holds the vertex's colour times the object's.
	vec4 color = albedo * texture(albedo_texture, UV) * COLOR;
	ALBEDO = color.rgb;
	ALPHA = color.a;
	ALPHA_SCISSOR_THRESHOLD = 0.5;
	ROUGHNESS = roughness;
}"""

## By whether they draw both sides.
var _shaders: Dictionary[bool, Shader] = {}


func copy(model: BillboardModel) -> BillboardModel:
	var swaying := BillboardModel.new()
	swaying.transforms = model.transforms
	for mesh in model.meshes:
		swaying.meshes.append(mesh.duplicate())
		for surface in mesh.get_surface_count():
			swaying.meshes[-1].surface_set_material(surface, _convert(mesh.surface_get_material(surface) as BaseMaterial3D))
	return swaying


func _convert(standard: BaseMaterial3D) -> ShaderMaterial:
	var is_double_sided := standard.cull_mode == BaseMaterial3D.CULL_DISABLED
	if not _shaders.has(is_double_sided):
		_shaders[is_double_sided] = Shader.new()
		_shaders[is_double_sided].code = _CODE % ("cull_disabled" if is_double_sided else "cull_back")
	var material := ShaderMaterial.new()
	material.shader = _shaders[is_double_sided]
	material.set_shader_parameter("albedo", standard.albedo_color)
	material.set_shader_parameter("albedo_texture", standard.albedo_texture)
	material.set_shader_parameter("roughness", standard.roughness)
	BillboardWorld.follow(material)
	return material
