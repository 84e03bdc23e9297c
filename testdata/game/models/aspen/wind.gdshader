// Leaves that tremble in the wind, in the colour of the season.
shader_type spatial;

uniform sampler2D leaves : source_color, repeat_disable;
uniform vec3 season : source_color;

void vertex() {
	VERTEX.xz += 0.006 * VERTEX.y * sin(vec2(2.0, 2.7) * TIME + VERTEX.zx * 3.0);
}

void fragment() {
	vec4 texel = texture(leaves, UV);
	ALBEDO = texel.rgb * season;
	ROUGHNESS = 0.8;
	ALPHA = texel.a;
	ALPHA_SCISSOR_THRESHOLD = 0.5;
}
