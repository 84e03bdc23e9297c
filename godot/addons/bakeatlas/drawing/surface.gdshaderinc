// Reads what a page's maps hold for one pixel.

uniform sampler2D color_map : source_color, filter_linear_mipmap, repeat_disable;
uniform sampler2D normal_map : filter_linear_mipmap, repeat_disable;
uniform sampler2D material_map : filter_linear_mipmap, repeat_disable;
uniform sampler2D emission_map : source_color, filter_linear_mipmap, repeat_disable;
#ifdef BACKLIT
uniform sampler2D backlight_map : source_color, filter_linear_mipmap, repeat_disable;
#endif
uniform bool has_material_map;
uniform bool has_emission_map;
uniform vec2 page_size;
uniform float last_level;
// What the engine adds to the level of every read, from scene_facts.gd. Each read takes it off again, because
// the levels past the last are empty.
uniform float level_bias;

// Bilinear filtering reaches over two texels, so the level whose texel is a pixel is blurred more
// than the pixel needs, and loses twigs that the model still shows.
const float SHARPENING_LEVELS = 0.5;
// Blending two levels takes twice the reads, so it is only done over this share of the way from one to the next.
const float LEVEL_BLEND = 0.2;
// From one of these changes of alpha between two pixels to the other, haze turns into an edge.
const vec2 EDGE_SLOPES = vec2(0.15, 0.35);

struct Surface {
	float covered; // the share of the pixel
	float rise; // in texels from the billboard's plane towards the camera
	vec3 color;
	vec4 normal; // and the exposure
	vec4 material;
	vec3 glow;
	vec4 backlight; // the colour that comes through, and the specular strength
};

Surface no_surface() {
	return Surface(0.0, 0.0, vec3(0.0), vec4(0.0), vec4(0.0), vec3(0.0), vec4(0.0));
}

// The level to read for a wanted one, which can be beyond the last.
float stored_level(float wanted) {
	return clamp(floor(wanted) + clamp((fract(wanted) - 0.5) / LEVEL_BLEND + 0.5, 0.0, 1.0), 0.0, last_level);
}

// How far a soft billboard's pixel is dithered in place of cut off. Where alpha changes quickly there is
// an edge, as of a trunk, which dithering would fray.
float haziness(float alpha) {
	return 1.0 - smoothstep(EDGE_SLOPES.x, EDGE_SLOPES.y, length(vec2(dFdx(alpha), dFdy(alpha))));
}

// Adds a share of the maps that only a relit page has.
void add_relit_maps(inout Surface surface, vec2 uv, float level, float share) {
#ifdef RELIT
	surface.normal += share * (textureLod(normal_map, uv, level - level_bias) * 2.0 - 1.0);
	if (has_material_map) {
		surface.material += share * textureLod(material_map, uv, level - level_bias);
	}
	if (has_emission_map) {
		surface.glow += share * textureLod(emission_map, uv, level - level_bias).rgb;
	}
#endif
#ifdef BACKLIT
	vec4 backlight = textureLod(backlight_map, uv, level - level_bias);
	surface.backlight += share * vec4(backlight.rgb, backlight.a * 2.0 - 1.0);
#endif
}
