// The least that a billboard can cost: one upright quad with the light baked in.
shader_type spatial;
render_mode unshaded, cull_disabled;

uniform sampler2D page : source_color, filter_linear_mipmap;
// Each kind's "quad" and "uv" of the manifest.
uniform vec4 quads[8];
uniform vec4 uvs[8];

void vertex() {
	int kind = int(INSTANCE_CUSTOM.x + 0.5);
	vec2 place = mix(quads[kind].xy, quads[kind].zw, vec2(UV.x, 1.0 - UV.y));
	vec3 to_camera = INV_VIEW_MATRIX[2].xyz * mat3(MODEL_MATRIX);
	VERTEX = normalize(vec3(to_camera.z, 0.0, -to_camera.x)) * place.x + vec3(0.0, place.y, 0.0);
	UV = mix(uvs[kind].xy, uvs[kind].zw, UV);
}

void fragment() {
	vec4 texel = texture(page, UV);
	ALBEDO = texel.rgb;
	ALPHA = texel.a;
	ALPHA_SCISSOR_THRESHOLD = 0.5;
}
