// What Godot's Forward+ renderer puts around a spatial shader, for one quad under a sun and a uniform sky.
// The addon's code takes the place of the line that says ADDON.
precision highp float;
precision highp int;
precision highp sampler2D;

#define RENDERER_COMPATIBILITY 0
#define CURRENT_RENDERER 2
const float PI = 3.14159265359;
const float TAU = 2.0 * PI;

// The billboard is the first in its table, and stands at the origin.
const mat4 MODEL_MATRIX = mat4(1.0);
const vec4 INSTANCE_CUSTOM = vec4(0.0);
const vec2 UV = vec2(0.0);
const vec3 EYE_OFFSET = vec3(0.0);
const float CLIP_SPACE_FAR = -1.0;
#define MODELVIEW_MATRIX VIEW_MATRIX
uniform mat4 VIEW_MATRIX, MAIN_CAM_INV_VIEW_MATRIX, PROJECTION_MATRIX;
uniform vec2 VIEWPORT_SIZE;
uniform bool IN_SHADOW_PASS;
vec3 VERTEX, NORMAL;
vec4 COLOR;

#ifdef VERTEX_STAGE
// Only the fragment stage calls the functions that use these, but both compile them.
#define dFdx(value) (value)
#define dFdy(value) (value)
out vec3 view_vertex, view_normal;
out vec4 vertex_color;
#else
#define FRAGCOORD gl_FragCoord
#define DEPTH gl_FragDepth
const bool FRONT_FACING = true, LIGHT_IS_DIRECTIONAL = true;
const float SPECULAR_AMOUNT = 1.0;
vec3 VIEW, LIGHT, LIGHT_COLOR, LIGHT_VERTEX, ALBEDO = vec3(1.0), EMISSION = vec3(0.0), BACKLIGHT = vec3(0.0);
vec3 DIFFUSE_LIGHT = vec3(0.0), SPECULAR_LIGHT = vec3(0.0);
float ATTENUATION, AO = 1.0, ROUGHNESS = 1.0, METALLIC = 0.0, SPECULAR = 0.5;
in vec3 view_vertex, view_normal;
in vec4 vertex_color;
out vec4 screen_color;
#endif

ADDON

#ifdef VERTEX_STAGE
void main() {
	VERTEX = vec3(gl_VertexID & 1, gl_VertexID >> 1, 0);
	COLOR = vec4(1.0);
	vertex();
	view_vertex = VERTEX;
	view_normal = NORMAL;
	vertex_color = COLOR;
	gl_Position = PROJECTION_MATRIX * vec4(VERTEX, 1.0);
}
#else
uniform vec3 scene_to_sun, scene_sun, scene_sky;
uniform bool has_shadow_map;
uniform highp sampler2DShadow shadow_map;
// From view space to the shadow map's coordinates and depth.
uniform mat4 to_shadow_map;
// In metres: how far towards the sun a shadow is looked up, and the radius over which it is blurred.
uniform vec2 shadow_bias_and_blur;

float sunlit_share() {
	const float TAPS = 8.0, GOLDEN_ANGLE = 2.39996;
	// The step along the normal keeps the blur from reaching into the surface itself, where the sun grazes it.
	vec3 middle = (to_shadow_map * vec4(LIGHT_VERTEX + mat2x3(LIGHT, NORMAL) * shadow_bias_and_blur, 1.0)).xyz;
	float radius = shadow_bias_and_blur.y * length(transpose(to_shadow_map)[0].xyz), sum = 0.0;
	for (float i = 0.5; i < TAPS; i++) {
		vec2 offset = radius * sqrt(i / TAPS) * vec2(cos(i * GOLDEN_ANGLE), sin(i * GOLDEN_ANGLE));
		sum += textureLod(shadow_map, middle + vec3(offset, 0.0), 0.0);
	}
	return sum / TAPS;
}

// The same terms as the baker's, which package brdf explains.
vec3 reflected_sky() {
	vec3 f0 = mix(vec3(0.16 * SPECULAR * SPECULAR), ALBEDO, METALLIC);
	float facing = dot(NORMAL, VIEW), side = float(textureSize(lobe_albedo, 0).x);
	vec2 lobe = textureLod(lobe_albedo, (vec2(clamp(facing, 0.0, 1.0), ROUGHNESS) * (side - 1.0) + 0.5) / side, 0.0).rg;
	float horizon = clamp(1.0 + mix(facing, 1.0, ROUGHNESS * ROUGHNESS), 0.0, 1.0);
	float shine = clamp(8.0 * dot(scene_sky, vec3(0.3, 0.59, 0.11)) * AO, 0.0, 1.0);
	float occlusion = clamp(10.0 * (1.0 - ROUGHNESS) * METALLIC * shine, shine, 1.0);
	vec3 reflectance = (clamp(50.0 * f0.g, METALLIC, 1.0) - f0) * lobe.y + f0 * lobe.x;
	return scene_sky * reflectance * (1.0 + f0 * (1.0 / lobe.x - 1.0)) * horizon * horizon * occlusion;
}

void main() {
	VERTEX = view_vertex;
	NORMAL = normalize(view_normal);
	COLOR = vertex_color;
	VIEW = -normalize(VERTEX);
	fragment();
#ifdef LIT
	LIGHT = mat3(VIEW_MATRIX) * scene_to_sun;
	LIGHT_COLOR = PI * scene_sun;
	ATTENUATION = has_shadow_map ? sunlit_share() : 1.0;
	light();
	ALBEDO = ALBEDO * (1.0 - METALLIC) * (DIFFUSE_LIGHT + scene_sky * AO) + SPECULAR_LIGHT + reflected_sky() + EMISSION;
#endif
	vec3 linear = clamp(ALBEDO, 0.0, 1.0);
	screen_color = vec4(mix(1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, 12.92 * linear, lessThan(linear, vec3(0.0031308))), 1.0);
}
#endif
