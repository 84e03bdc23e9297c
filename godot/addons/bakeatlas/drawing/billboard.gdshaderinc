// Draws a page's billboards as cards, or with IMPOSTOR defined as impostors. page.gd also defines RELIT for a page with
// normals and BACKLIT for one with a backlight map, or FOLLOWS_LIGHT unless the baked light is fixed. The game's own
// code comes before this file.
//
// Nothing here writes ALPHA, not even for alpha to coverage. That would move billboards to the engine's
// transparent pass, which is sorted by object and is missing from what water and glass show.

#if defined(RELIT) || defined(FOLLOWS_LIGHT)
#define LIT
render_mode cull_disabled, skip_vertex_transform;
#else
render_mode cull_disabled, skip_vertex_transform, unshaded;
#endif
#ifndef BILLBOARD_VERTEX
#define BILLBOARD_VERTEX
#endif
#ifndef BILLBOARD_FRAGMENT
#define BILLBOARD_FRAGMENT
#endif
// Only an impostor's own surface can take its own shadow, and Compatibility cannot look a shadow up there.
// All other billboards are dimmed evenly, by the mean of that shadow, and so show no pattern of lit and shaded leaves.
#if defined(LIT) && (!defined(IMPOSTOR) || !defined(RELIT) || CURRENT_RENDERER == RENDERER_COMPATIBILITY)
#define MEAN_SHADOW
#endif

uniform vec3 tint : source_color = vec3(1.0);
// Whether impostors draw the near billboards, so that cards leave those out.
uniform bool has_impostors;
// scene_facts.gd sets these: what a pixel of the screen covers, which a shadow pass is not told; the way to the scene's sun
// if it casts shadows, and else zero; and how dark those are (below 0 if it is not known), where they begin to fade, and where they end.
uniform vec2 main_pixel = vec2(0.00142, 0.0);
uniform vec3 to_sun;
uniform vec3 sun_shadows = vec3(-1.0, 1e9, 2e9);
// 1 if the pictures were baked with shadows.
uniform float baked_shadows;

#include "../wind.gdshaderinc"
#include "table.gdshaderinc"
#include "instance.gdshaderinc"
#include "sides.gdshaderinc"
#include "surface.gdshaderinc"
#include "relight.gdshaderinc"
#ifdef IMPOSTOR
#include "impostor.gdshaderinc"
#else
#include "card.gdshaderinc"
#endif
#ifdef FOLLOWS_LIGHT
#include "following.gdshaderinc"
#endif

// From this share of the card's distance on, the card dithers in and the impostor out.
const float HANDOVER = 0.85;
// The engine blurs shadows, so a point must be this far before its own caster to be clear of it: in
// metres, and as a share of the model's radius.
const vec2 CASTER_CLEARANCE = vec2(0.4, 0.09);
// A caster is set back by this many texels, so that rounding does not make it shade itself.
const float SHADOW_BIAS_TEXELS = 1.5;

// The part of the dither's range that this tier draws, and the entry's softness and shadow.
varying flat vec4 dither;
// How far towards the sun its shadows are looked up, what the model's own shadow leaves of it, and its normals' tilt.
varying vec3 past_shade_and_tilt;
#ifdef RELIT
varying flat mat3 normal_to_view;
varying flat vec4 entry_material;
// The mean normal's length, a non-metal's reflectance, the roughness, and the share of the sun that the model's own shadow leaves
// beyond what the shadow map says. The engine widens ROUGHNESS by how NORMAL changes between pixels, which would count the
// spread of the normals twice.
varying vec4 finish;
#endif

float sun_shadow_opacity(float depth) {
	return (sun_shadows.x < 0.0 ? baked_shadows : sun_shadows.x) * (1.0 - smoothstep(sun_shadows.y, sun_shadows.z, depth));
}

void vertex() {
	Instance placed = read_instance(VERTEX, UV, COLOR, INSTANCE_CUSTOM);
	Entry entry = read_entry(entry_place(placed.custom));
	View view = find_view(MODEL_MATRIX, MODELVIEW_MATRIX, PROJECTION_MATRIX, entry.anchor);
	COLOR = vec4(placed.color, own_number(MODEL_MATRIX[3].xyz));
	float radius = entry.radius * view.scale;
	float camera_distance = distance(MAIN_CAM_INV_VIEW_MATRIX[3].xyz, (MODEL_MATRIX * vec4(entry.anchor, 1.0)).xyz);
	float pixel_angle = 2.0 / abs(PROJECTION_MATRIX[1][1] * VIEWPORT_SIZE.y);
	vec2 pixel_by_distance = IN_SHADOW_PASS ? main_pixel : is_orthographic(PROJECTION_MATRIX) ? vec2(0.0, pixel_angle) : vec2(pixel_angle, 0.0);
	float pixel = (pixel_by_distance.x * camera_distance + pixel_by_distance.y) / view.scale;

	// A card's flat caster would darken an impostor, so it waits until that is gone.
	float card_share = has_impostors ? smoothstep(IN_SHADOW_PASS ? 0.999 : HANDOVER, 1.0, pixel / entry.card_pixel) : 1.0;
	float fade = find_fade(placed, camera_distance, radius);
#ifdef IMPOSTOR
	dither = vec4(1.0 - fade * vec2(1.0, card_share), 0.0, 0.0);
#else
	dither = vec4(1.0 - fade * vec2(card_share, 0.0), 0.0, 0.0);
#endif
	VERTEX = vec3(0.0);
	NORMAL = vec3(0.0, 0.0, 1.0);
	past_shade_and_tilt = vec3(0.0, 1.0, 0.0);
	if (dither.x < dither.y) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
		vec3 eye_offset = vec3(0.0); // This renderer has no EYE_OFFSET here, so both eyes get the head's rays.
#else
		vec3 eye_offset = inverse(mat3(MODELVIEW_MATRIX)) * EYE_OFFSET;
#endif
		bool is_lamps_caster = IN_SHADOW_PASS && !(view.convergence == 0.0 && (mat3(VIEW_MATRIX) * to_sun).z > 0.999);
		pixel *= IN_SHADOW_PASS || view.convergence == 0.0 ? 1.0 : view.depth / camera_distance;
		Corner corner = place_corner(entry, view, placed.corner, pixel, eye_offset, is_lamps_caster);
		KEEP_CORNER(corner);
		VERTEX = corner.position;
#ifdef WIND_TIME
		VERTEX += texelFetch(entry_sways, ivec2(placed.custom.xy + 0.5), 0).r * billboard_sway_vertex(MODEL_MATRIX, VERTEX, WIND_TIME);
#endif
		BILLBOARD_VERTEX
		VERTEX = (MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz;
		vec3 squares = squared_scales(MODELVIEW_MATRIX);
		mat3 normals_to_view = mat3(MODELVIEW_MATRIX[0].xyz / squares.x, MODELVIEW_MATRIX[1].xyz / squares.y, MODELVIEW_MATRIX[2].xyz / squares.z);
#ifdef MEAN_SHADOW
		// The model's own shadow is counted in its side, so others are looked up beyond the model, where its caster never
		// is. The plane there is upright under a low sun, so that the point stays among the neighbours.
		vec2 side = find_side(entry, view.turns, view.pitch);
		float shadowed = sun_shadow_opacity(view.depth);
		if (to_sun != vec3(0.0) && view.depth - radius < sun_shadows.z && !is_lamps_caster) {
			vec3 sunwards = (mat3(VIEW_MATRIX) * to_sun) * normals_to_view;
			vec3 sun = normalize(sunwards);
			vec3 plane = sun * vec3(1.0, sun.y * sun.y, 1.0);
			float beyond = (extent(entry, plane) - dot(corner.position - entry.anchor, plane)) / max(dot(sunwards, plane), 1e-9);
			past_shade_and_tilt.x = IN_SHADOW_PASS ? 0.0 : max(beyond + CASTER_CLEARANCE.x + CASTER_CLEARANCE.y * radius, 0.0);
#ifndef IMPOSTOR
			VERTEX.z += IN_SHADOW_PASS ? min(beyond, 0.0) : 0.0;
#endif
#ifdef RELIT
			past_shade_and_tilt.y = own_shade(side, view.turns, sun, shadowed);
#endif
		}
#endif
#ifdef RELIT
		normal_to_view = normals_to_view * view_basis(corner.turn, 0.0);
		past_shade_and_tilt.z = corner.tilt;
		entry_material = read_material(entry);
#elif defined(FOLLOWS_LIGHT)
		Response response = read_response(side, shadowed);
		vec3 right = normalize(normals_to_view * view_basis(view.turns, 0.0)[0]);
		vec3 up = normals_to_view[1] * sqrt(squares.y);
		vec2 tilt = to_signed(side_texel(side, SIDE_SKYWARD)).zw;
		vec3 skyward = vec3(tilt, sqrt(max(1.0 - dot(tilt, tilt), 0.0)));
		NORMAL = mat3(right, up, cross(right, up)) * skyward;
		response_first = response.first;
		response_second = response.second;
		right_and_yy = vec4(right, response.yy);
		up_and_lobe = vec4(up, ROUGH_ALBEDO / (1.0 + max(skyward.y * sin(view.pitch) + skyward.z * cos(view.pitch), 0.0)));
		vec3 baked = baked_color(corner, side, view.turns);
		to_color = side_texel(side, SIDE_COLOR) / vec4(baked, 1.0);
		to_glow = side_texel(side, SIDE_GLOW).rgb / baked;
#endif
		dither.zw = read_softness_and_shadow(entry);
	}
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	// This renderer looks shadows up at VERTEX, whatever LIGHT_VERTEX is.
	POSITION = PROJECTION_MATRIX * vec4(VERTEX, 1.0);
#if defined(IMPOSTOR) && defined(RELIT)
	// The point moves towards the camera until it is outside the model, so that the impostor's own caster does not darken it.
	VERTEX += radius * (view.convergence == 0.0 ? vec3(0.0, 0.0, 1.0) : -VERTEX / max(length(VERTEX), 1e-6));
#else
	VERTEX += mat3(VIEW_MATRIX) * to_sun * past_shade_and_tilt.x;
#endif
#endif
}

void fragment() {
	Surface surface = find_surface(COLOR.a, dither.z, IN_SHADOW_PASS);
	surface.covered *= IN_SHADOW_PASS ? dither.w : 1.0;
	// This is the noise of the standard material's distance fade, so that a billboard fills the model's holes. For pixels that
	// are partly covered each instance shifts it by its own number, or all trees of a wood would leave out the same ones.
	float noise = fract(52.9829189 * fract(dot(FRAGCOORD.xy, vec2(0.06711056, 0.00583715))));
	if (noise < dither.x || noise >= dither.y || fract(noise + COLOR.a) >= surface.covered) {
		discard;
	}
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	// VERTEX has been moved to where shadows are looked up. Mesa's software driver garbles a subtraction that would move it back.
	vec4 unprojected = INV_PROJECTION_MATRIX * vec4(2.0 * vec3(SCREEN_UV, FRAGCOORD.z) - 1.0, 1.0);
	vec3 point = unprojected.xyz / unprojected.w;
#else
	vec3 point = VERTEX;
#endif
#ifdef IMPOSTOR
	point = find_point(point, surface.rise - (IN_SHADOW_PASS ? SHADOW_BIAS_TEXELS : 0.0), EYE_OFFSET, PROJECTION_MATRIX);
	DEPTH = depth_of(point, PROJECTION_MATRIX, CLIP_SPACE_FAR);
#endif
#if defined(MEAN_SHADOW) && CURRENT_RENDERER != RENDERER_COMPATIBILITY
	point = past_shade_and_tilt.x == 0.0 ? point : VERTEX + mat3(VIEW_MATRIX) * to_sun * past_shade_and_tilt.x;
#endif
	LIGHT_VERTEX = point;
#ifdef BACKLIT
	BACKLIGHT = surface.backlight.rgb / max(surface.color, 1e-4);
	float specular = surface.backlight.a;
#else
	float specular = 0.5;
#endif
	surface.color *= COLOR.rgb;
#ifdef RELIT
	vec4 material = has_material_map ? surface.material : entry_material;
	NORMAL = normal_to_view * surface.normal.xyz;
	NORMAL = normalize(NORMAL + past_shade_and_tilt.z * cross(NORMAL, cross(normalize(normal_to_view[1]), VIEW)) + 1e-6 * VIEW);
#ifdef MEAN_SHADOW
	float shade = past_shade_and_tilt.y;
#else
	// The normal map's alpha is the share of the texel's colour that the sun reaches. Blended leaves lie at many depths, so a
	// shadow map cannot find that share. It counts only as far away as the sun casts shadows.
	float shade = mix(1.0, surface.normal.w, sun_shadow_opacity(is_orthographic(PROJECTION_MATRIX) ? 0.0 : -VERTEX.z));
#endif
	float normal_length = sqrt(min(dot(surface.normal.xyz, surface.normal.xyz) + rounding_variance, 1.0));
	finish = vec4(normal_length, 0.16 * specular * specular * material.a, material.g, shade);
	ALBEDO = surface.color;
	AO = material.r;
	ROUGHNESS = material.g;
	METALLIC = material.b;
	SPECULAR = specular * sqrt(material.a);
	EMISSION = surface.glow;
#elif defined(FOLLOWS_LIGHT) && CURRENT_RENDERER == RENDERER_COMPATIBILITY
	NORMAL = FRONT_FACING ? NORMAL : -NORMAL;
	SPECULAR = 0.0;
	AO = albedo_scale();
	AO_LIGHT_AFFECT = 0.0;
	ALBEDO = surface.color * pow(to_color.rgb / AO, vec3(1.0 / 2.2));
	EMISSION = surface.color * pow(to_glow, vec3(1.0 / 2.2));
#elif defined(FOLLOWS_LIGHT)
	vec4 metal = as_metal(surface.color * to_color.rgb, to_color.w, up_and_lobe.w);
	NORMAL = FRONT_FACING ? NORMAL : -NORMAL;
	ALBEDO = metal.rgb;
	METALLIC = metal.a;
	ROUGHNESS = 1.0;
	SPECULAR = 0.0;
	EMISSION = surface.color * to_glow;
#else
	ALBEDO = surface.color * tint;
#endif
	BILLBOARD_FRAGMENT
}

#ifdef RELIT
void light() {
	vec3 m = NORMAL * finish.x;
	float roughness = finish.z;
	vec3 halfway = normalize(LIGHT + VIEW);
	float n_dot_l = mean_cosine(m, LIGHT);
	float n_dot_v = max(mean_cosine(m, VIEW), 1e-4);
	float l_dot_h = clamp(dot(LIGHT, halfway), 0.0, 1.0);
	vec3 arriving = LIGHT_COLOR * ATTENUATION;
	if (LIGHT_IS_DIRECTIONAL && dot(LIGHT, mat3(VIEW_MATRIX) * to_sun) > 0.999) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
		// A sun with shadows is added in sRGB here. For a dimmed sun to match one that lights only a share of the
		// pixels, this power is 1 where the sun outshines the sky, and 2.2 where the sky does.
		arriving *= pow(finish.w, 1.6);
#else
		arriving *= finish.w;
#endif
	}
	float diffuse = burley(n_dot_l, n_dot_v, l_dot_h, roughness);
	DIFFUSE_LIGHT += arriving * diffuse;
#ifdef BACKLIT
	DIFFUSE_LIGHT += arriving * (1.0 / PI - diffuse) * BACKLIGHT;
#endif

	vec3 f0 = mix(vec3(finish.y), ALBEDO, METALLIC);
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
