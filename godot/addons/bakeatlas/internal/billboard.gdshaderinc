// Draws every billboard of one page. page.gd defines HAS_<MAP> for each map that the page has, and
// SEVERAL_VIEWS if any of its entries has more than one frame.

#ifdef HAS_NORMAL
render_mode cull_disabled;
#else
render_mode cull_disabled, unshaded;
#endif

#include "table.gdshaderinc"
#include "views.gdshaderinc"

#ifdef SEVERAL_VIEWS
#define FRAMES 3
#else
#define FRAMES 1
#endif

uniform sampler2D color_map : source_color, filter_linear_mipmap, repeat_disable;
uniform vec2 page_size;
uniform float last_level;
uniform vec3 tint : source_color = vec3(1.0);

// Each frame's picture of the ray through a pixel: where it meets the card, and how it moves for
// each metre towards the camera. Both are u, v and the depth map's value.
varying vec3 ray_start[FRAMES];
varying flat vec4 ray_step_and_cutoff[FRAMES];
varying flat vec4 rects[FRAMES];
varying flat vec4 weights_and_fade;
varying vec2 card_texels;

// Frames are trimmed, so what lies outside one is empty.
vec4 read_color(vec2 uv, vec4 rect, float level) {
	vec2 inside = clamp(uv, rect.xy, rect.zw);
	return textureLod(color_map, inside, level) * vec4(1.0, 1.0, 1.0, float(inside == uv));
}

#ifdef HAS_DEPTH
#include "parallax.gdshaderinc"
// The same ray in view space.
varying vec3 view_ray_start;
varying flat vec3 view_ray_step;
// A caster is set back by this many texels, so that rounding does not make it shade itself.
const float SHADOW_BIAS_TEXELS = 2.0;
// A frame that is seen more obliquely than this cosine is not corrected any further.
const float LEAST_FACING = 0.5;
#endif

#ifdef HAS_NORMAL
#include "relight.gdshaderinc"
uniform sampler2D normal_map : filter_linear_mipmap, repeat_disable;
uniform sampler2D material_map : filter_linear_mipmap, repeat_disable;
varying flat mat3 normal_to_view;
// The mean normal's length, the share that takes light, and the roughness. The engine widens ROUGHNESS
// by how NORMAL changes between pixels, which would count the spread of the normals twice.
varying vec3 finish;
#endif

#ifdef HAS_EMISSION
uniform sampler2D emission_map : source_color, filter_linear_mipmap, repeat_disable;
#endif

// Decides which way a card faces when the camera is right above it.
const float NUDGE = 1e-4;
// Keeps a shadow at the foot of its trunk until the sun is high.
const float TIPPING_POWER = 4.0;
// Bilinear filtering reaches over two texels, so the level whose texel is a pixel is blurred more
// than the pixel needs, and loses twigs that the model still shows.
const float SHARPENING_LEVELS = 0.5;

// From 0, not drawn, to 1. The model's far side is what fades first.
float fade_in(vec4 custom, float far_side) {
	return custom.w > 0.0 ? smoothstep(custom.z, custom.z + custom.w, far_side) : 1.0;
}

// The noise of the standard material's distance fade, so that a billboard fills the model's holes.
float dither(vec2 pixel) {
	return fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715))));
}

void vertex() {
	int place = entry_place(INSTANCE_CUSTOM);
	Entry entry = read_entry(place);
	Frame first = read_frame(entry, 0);
	bool is_single = entry.views == VIEWS_SINGLE;

	// In a shadow pass the camera is the light.
	mat3 to_model = inverse(mat3(MODEL_MATRIX));
	vec3 anchor = (MODEL_MATRIX * vec4(entry.anchor, 1.0)).xyz;
	bool is_orthographic = PROJECTION_MATRIX[3][3] != 0.0;
	vec3 to_camera = is_orthographic ? INV_VIEW_MATRIX[2].xyz : INV_VIEW_MATRIX[3].xyz - anchor;
	vec3 direction = normalize(to_model * (normalize(to_camera) - NUDGE * INV_VIEW_MATRIX[1].xyz));
	float level_length = max(length(direction.xz), 1e-9);
	vec2 yaw = direction.xz / level_length;
	Choice choice = choose_frames(entry, first, yaw, vec2(direction.y, level_length));
	mat3 card = view_basis(yaw, choice.pitch);

	vec3 corner = vec3(read_corner(place, int(VERTEX.x + 0.5)), entry.lift);
	if (!is_single) {
		corner.xy -= (entry.anchor * card).xy;
	}
	card_texels = corner.xy / entry.texel;
	vec2 metres_to_uv = vec2(1.0, -1.0) / (entry.texel * page_size);
	for (int i = 0; i < FRAMES; i++) {
		Frame frame = read_frame(entry, choice.frames[i]);
		vec3 start = corner;
		vec3 along = vec3(0.0, 0.0, 1.0);
#ifdef SEVERAL_VIEWS
		if (!is_single) {
			mat3 card_to_frame = transpose(view_basis(frame.yaw, frame.pitch)) * card;
			start = card_to_frame * corner;
			along = vec3(card_to_frame[2].xy, max(card_to_frame[2].z, LEAST_FACING));
		}
#endif
		vec3 scale = vec3(metres_to_uv, 1.0 / frame.depth_range);
		ray_start[i] = vec3(frame.anchor_uv, 0.0) + (start - vec3(0.0, 0.0, frame.depth_start)) * scale;
		ray_step_and_cutoff[i] = vec4(along * scale, frame.cutoff);
		rects[i] = frame.rect;
	}

	// Under a high sun an upright card has no shadow, so it tips over until it is as deep as the model.
	if (IN_SHADOW_PASS) {
		float tipping = pow(clamp(direction.y - choice.pitch.x, 0.0, 1.0), TIPPING_POWER);
		corner.z -= clamp(corner.y / max(entry.half_height, entry.texel), -1.0, 1.0) * entry.half_width * tipping;
	}

	float largest_scale = max(length(MODEL_MATRIX[0].xyz), max(length(MODEL_MATRIX[1].xyz), length(MODEL_MATRIX[2].xyz)));
	float fade = fade_in(INSTANCE_CUSTOM, distance(MAIN_CAM_INV_VIEW_MATRIX[3].xyz, anchor) + entry.radius * largest_scale);
	weights_and_fade = vec4(choice.weights, fade);
	VERTEX = fade > 0.0 ? entry.anchor + card * corner : entry.anchor;

#ifdef HAS_DEPTH
	float set_back = IN_SHADOW_PASS ? SHADOW_BIAS_TEXELS * entry.texel : 0.0;
	view_ray_step = mat3(VIEW_MATRIX) * (mat3(MODEL_MATRIX) * card[2]);
	view_ray_start = (VIEW_MATRIX * (MODEL_MATRIX * vec4(VERTEX, 1.0))).xyz - set_back * view_ray_step;
#endif
#ifdef HAS_NORMAL
	NORMAL = card[2];
	// One view shows the model turned towards the camera, so its normals turn too.
	mat3 turn = is_single ? card * transpose(view_basis(first.yaw, first.pitch)) : mat3(1.0);
	normal_to_view = mat3(VIEW_MATRIX) * transpose(to_model) * turn;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	// This renderer looks shadows up at the card, which inside the model would be half in its shade.
	// So the card slides along the lines of sight to the model's front, and covers the same pixels.
	vec3 camera = entry.anchor + to_model * to_camera;
	float share = min(entry.radius / distance(camera, entry.anchor), 0.5);
	if (!IN_SHADOW_PASS) {
		VERTEX += is_orthographic ? entry.radius * direction : share * (camera - VERTEX);
	}
#endif
#endif
}

void fragment() {
	vec2 across = dFdx(card_texels);
	vec2 down = dFdy(card_texels);
	float level = clamp(0.5 * log2(max(dot(across, across), dot(down, down))) - SHARPENING_LEVELS, 0.0, last_level);

	float coverage = 0.0;
	float total = 0.0;
	vec3 color = vec3(0.0);
	vec3 mean_normal = vec3(0.0);
	vec4 surface = vec4(0.0);
	vec3 glow = vec3(0.0);
	float rise = 0.0;
	for (int i = 0; i < FRAMES; i++) {
		float weight = weights_and_fade[i];
		if (weight <= 0.0) {
			continue;
		}
		vec4 along = ray_step_and_cutoff[i];
		float metres = 0.0;
#ifdef HAS_DEPTH
		metres = find_surface(ray_start[i], along.xyz, rects[i], level, along.w);
#endif
		vec2 uv = ray_start[i].xy + metres * along.xy;
		vec4 texel = read_color(uv, rects[i], level);
		coverage += weight * (texel.a - along.w);
		weight *= texel.a;
		total += weight;
		color += weight * texel.rgb;
		rise += weight * metres;
#ifdef HAS_NORMAL
		mean_normal += weight * (textureLod(normal_map, uv, level).xyz * 2.0 - 1.0);
		surface += weight * textureLod(material_map, uv, level);
#endif
#ifdef HAS_EMISSION
		glow += weight * textureLod(emission_map, uv, level).rgb;
#endif
	}
	if (coverage < 0.0 || total <= 0.0 || dither(FRAGCOORD.xy) < 1.0 - weights_and_fade.w) {
		discard;
	}

#ifdef HAS_DEPTH
	vec3 point = view_ray_start + rise / total * view_ray_step;
	vec4 clip = PROJECTION_MATRIX * vec4(point, 1.0);
	DEPTH = clamp((clip.z / max(clip.w, 1e-6) - CLIP_SPACE_FAR) / (1.0 - CLIP_SPACE_FAR), 0.0, 1.0);
#endif
#ifdef HAS_NORMAL
	mean_normal /= total;
	surface /= total;
	LIGHT_VERTEX = point;
	NORMAL = normalize(normal_to_view * mean_normal + 1e-6 * VIEW);
	finish = vec3(sqrt(min(dot(mean_normal, mean_normal) + ROUNDING_VARIANCE, 1.0)), surface.a, surface.g);
	ALBEDO = color / total;
	AO = surface.r;
	ROUGHNESS = surface.g;
	METALLIC = surface.b;
	SPECULAR = 0.5 * sqrt(surface.a);
	EMISSION = glow / total;
#else
	ALBEDO = color / total * tint;
#endif
}

#ifdef HAS_NORMAL
void light() {
	vec3 m = NORMAL * finish.x;
	float lit_share = finish.y;
	float roughness = finish.z;
	vec3 halfway = normalize(LIGHT + VIEW);
	float n_dot_l = mean_cosine(m, LIGHT);
	float n_dot_v = max(mean_cosine(m, VIEW), 1e-4);
	float l_dot_h = clamp(dot(LIGHT, halfway), 0.0, 1.0);
	vec3 arriving = LIGHT_COLOR * ATTENUATION;
	DIFFUSE_LIGHT += arriving * burley(n_dot_l, n_dot_v, l_dot_h, roughness);

	vec3 f0 = mix(vec3(DIELECTRIC_REFLECTANCE * lit_share), ALBEDO, METALLIC);
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	float f90 = min(50.0 * f0.g, 1.0);
#else
	float f90 = clamp(dot(f0, vec3(16.5)), METALLIC, 1.0);
#endif
	vec3 fresnel = mix(f0, vec3(f90), schlick(l_dot_h)) * energy_compensation(f0, n_dot_v, roughness);
	float lobe = ggx(m, LIGHT, VIEW, halfway, roughness);
	SPECULAR_LIGHT += arriving * SPECULAR_AMOUNT * fresnel * lobe;
}
#endif
