@tool
extends "../../../drawing/shader_source.gd"
## A spatial shader's code, after the preprocessor: what it uses, and a copy that draws its outputs.

## What the copy draws. The first six become textures.
enum Channel {
	COLOR,
	ALPHA,
	ORM,
	EMISSION,
	NORMAL_MAP,
	BACKLIGHT,
	SPECULAR,
	NORMAL,
	TANGENT,
	BINORMAL,
	POSITION,
	## Differs wherever the texture coordinates do.
	UV,
	## The alpha cutoff, the emission's strength over MAX_EMISSION, and a bit for each of UNSUPPORTED.
	FACTS,
	## CHECK_BYTES, a test pattern which shows that the readback is exact.
	CHECK,
}

const MAX_EMISSION: float = 32.0
const CHECK_BYTES: PackedByteArray = [1, 128, 254]
## The outputs that a snapshot cannot represent.
const UNSUPPORTED: Array[String] = ["rim light", "clear coat"]

const _KEPT_MODES: Array[String] = ["skip_vertex_transform", "world_vertex_coords", "ensure_correct_normals"]
const _HEADER: String = """shader_type spatial;
render_mode unshaded, cull_disabled, fog_disabled%s;
#include "%s"
"""
const _VERTEX: String = """void vertex() {
	mat4 bakeatlas_projection = PROJECTION_MATRIX;
	int bakeatlas_VERTEX_ID = bakeatlas_vertex_id(VERTEX_ID);
	{%s}
	POSITION = bakeatlas_place(bakeatlas_projection, INSTANCE_ID, VERTEX_ID);
}"""
## These become variables, so that the copy stays opaque and the same from every side.
const _FRAGMENT_LOCALS: String = (
	r"\b(ALPHA|ALPHA_SCISSOR_THRESHOLD|ALPHA_HASH_SCALE|ALPHA_ANTIALIASING_EDGE|ALPHA_TEXTURE_COORDINATE"
	+ r"|PREMUL_ALPHA_FACTOR|DEPTH|FOG|VIEW)\b"
)
const _FRAGMENT: String = """void fragment() {
	float bakeatlas_ALPHA = 1.0;
	float bakeatlas_ALPHA_SCISSOR_THRESHOLD = bakeatlas_cutoff;
	float bakeatlas_ALPHA_HASH_SCALE = 1.0;
	float bakeatlas_ALPHA_ANTIALIASING_EDGE = 0.0;
	vec2 bakeatlas_ALPHA_TEXTURE_COORDINATE = vec2(0.0);
	float bakeatlas_PREMUL_ALPHA_FACTOR = 1.0;
	float bakeatlas_DEPTH = 0.0;
	vec4 bakeatlas_FOG = vec4(0.0);
	vec3 bakeatlas_VIEW = bakeatlas_mean_view(NORMAL);
	vec3 bakeatlas_world = (INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz;
	{%s}
	vec3 bakeatlas_out = vec3(1.0, 128.0, 254.0) / 255.0;
	if (bakeatlas_channel == BAKEATLAS_COLOR) {
		bakeatlas_out = bakeatlas_srgb(bakeatlas_linear(ALBEDO));
	} else if (bakeatlas_channel == BAKEATLAS_ALPHA) {
		bakeatlas_out = vec3(bakeatlas_ALPHA - bakeatlas_ALPHA_SCISSOR_THRESHOLD + bakeatlas_cutoff);
	} else if (bakeatlas_channel == BAKEATLAS_ORM) {
		bakeatlas_out = vec3(AO, ROUGHNESS, METALLIC);
	} else if (bakeatlas_channel == BAKEATLAS_EMISSION) {
		bakeatlas_out = bakeatlas_srgb(bakeatlas_linear(EMISSION) * bakeatlas_emission_scale);
	} else if (bakeatlas_channel == BAKEATLAS_NORMAL_MAP) {
		bakeatlas_out = bakeatlas_normal_map(NORMAL_MAP, NORMAL_MAP_DEPTH);
	} else if (bakeatlas_channel == BAKEATLAS_BACKLIGHT) {
		bakeatlas_out = bakeatlas_linear(BACKLIGHT);
	} else if (bakeatlas_channel == BAKEATLAS_SPECULAR) {
		bakeatlas_out = vec3(SPECULAR);
	} else if (bakeatlas_channel == BAKEATLAS_NORMAL) {
		bakeatlas_out = bakeatlas_direction(INV_VIEW_MATRIX, bakeatlas_back ? -NORMAL : NORMAL);
	} else if (bakeatlas_channel == BAKEATLAS_TANGENT) {
		bakeatlas_out = bakeatlas_direction(INV_VIEW_MATRIX, TANGENT);
	} else if (bakeatlas_channel == BAKEATLAS_BINORMAL) {
		bakeatlas_out = bakeatlas_direction(INV_VIEW_MATRIX, BINORMAL);
	} else if (bakeatlas_channel == BAKEATLAS_POSITION) {
		bakeatlas_out = bakeatlas_position(bakeatlas_world, FRAGCOORD.x);
	} else if (bakeatlas_channel == BAKEATLAS_UV) {
		bakeatlas_out = fract(vec3(UV, %s) * 1.37 + 0.123);
	} else if (bakeatlas_channel == BAKEATLAS_FACTS) {
		bakeatlas_out.r = bakeatlas_ALPHA_SCISSOR_THRESHOLD;
		bakeatlas_out.g = bakeatlas_brightest(bakeatlas_linear(EMISSION)) / 32.0;
		bakeatlas_out.b = dot(step(0.1, vec2(RIM, CLEARCOAT)), vec2(1.0, 2.0)) / 255.0;
	}
	ALBEDO = bakeatlas_albedo(bakeatlas_out);
}"""


## Whether two triangles with the same texture coordinates can look different for where they are.
func reads_position() -> bool:
	var words: PackedStringArray = ["VERTEX"]
	for found: RegExMatch in RegEx.create_from_string(r"\bvarying\b[^;]*?(\w+)\s*(\[[^;]*)?;").search_all(whole):
		words.append(found.get_string(1))
	return has(_with_function(whole, "vertex", ""), "|".join(words))


## The names of the project's shader globals that it declares.
func globals() -> PackedStringArray:
	var names: PackedStringArray = []
	for found: RegExMatch in RegEx.create_from_string(r"\bglobal\s+uniform\b[^;:]*?(\w+)\s*[;:]").search_all(whole):
		names.append(found.get_string(1))
	return names


func for_capture() -> String:
	var kept_modes: String = ""
	for mode: String in modes:
		if mode in _KEPT_MODES:
			kept_modes += ", " + mode
	var own_vertex: String = _replace(vertex, r"\bVERTEX_ID\b", "bakeatlas_VERTEX_ID")
	var own_fragment: String = _replace(fragment, _FRAGMENT_LOCALS, "bakeatlas_$1")
	var second_uv: String = "UV2.x + 0.61 * UV2.y" if has(fragment, "UV2") else "0.0"
	var code: String = _with_function(whole, "light", "")
	code = _with_function(code, "fragment", _FRAGMENT % [own_fragment, second_uv])
	code = _with_function(code, "vertex", _VERTEX % own_vertex)
	# Only the alpha channel discards. The others continue past a leaf's edge, so that filtering adds no dark fringe.
	code = _replace(code, r"\bdiscard\s*;", "{ if (bakeatlas_channel == BAKEATLAS_ALPHA) { discard; } }")
	var script: Script = get_script()
	return _HEADER % [kept_modes, script.resource_path.get_base_dir().path_join("capture.gdshaderinc")] + code
