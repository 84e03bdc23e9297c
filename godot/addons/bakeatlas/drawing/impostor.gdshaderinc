// An impostor follows each pixel's line of sight into three frames, and writes the depth of the surface that it finds.

#include "views.gdshaderinc"
#include "parallax.gdshaderinc"

// What the pictures were baked under, in the model's space.
uniform vec3 baked_to_sun;
uniform vec3 baked_sun;
uniform vec3 baked_sky;

// A camera nearer than this many of the model's radii gets the picture from that far, as the quad
// would grow without bound.
const float NEAREST_RADII = 2.0;
// Where frames find different surfaces the nearer hides the other, so one that is this many texels
// nearer counts double.
const float DOUBLING_TEXELS = 3.0;
// A soft billboard's pixel is wholly covered if one frame finds this much alpha for it.
const float SOLID_ALPHA = 0.85;

// Some graphics cards have room for only 13 varyings beside the engine's own, so a pixel reads its frames from
// the table. It gets its ray in texels of the model's space, from the anchor, and the frames' places and weights.
varying vec3 ray_start;
varying vec3 ray_step;
varying flat vec4 frames_and_texel;
varying flat vec4 weights_and_step;

struct Corner {
	vec3 position;
	float turn;
	float tilt;
	vec3 start;
	vec3 along;
	vec4 frames_and_texel;
	vec4 weights_and_step; // the step is what a texel of the ray is of the way to the camera, or in metres if rays are parallel
};

#define KEEP_CORNER(corner) ray_start = corner.start; ray_step = corner.along; \
		frames_and_texel = corner.frames_and_texel; weights_and_step = corner.weights_and_step

// Its picture is that of the camera's own side. sides.gd has the same formula, for a card's frames.
vec3 baked_color(Corner corner, vec2 side, float turns) {
	float answer = respond(read_response(side, baked_shadows), baked_to_sun * view_basis(turns, 0.0));
	float shine = min(8.0 * dot(baked_sky, vec3(0.3, 0.59, 0.11)), 1.0);
	vec4 color = side_texel(side, SIDE_COLOR);
	return color.rgb * (baked_sky * mix(1.0, shine, color.a) + answer * baked_sun) + side_texel(side, SIDE_GLOW).rgb + 1e-6;
}

Corner place_corner(Entry entry, View view, vec2 corner, float pixel, vec3 eye_offset, bool is_lamps_caster) {
	float texel = read_texel_and_last_row(entry).x;
	Choice choice = heaviest_first(choose_frames(entry, int(read_texel_and_last_row(entry).y), view.turns, view.pitch));
	mat3 axes = view_basis(view.turns, choice.pitch);
	float convergence = min(view.convergence, 1.0 / (NEAREST_RADII * entry.radius));
	vec2 signs = vec2(2.0 * corner.x - 1.0, 1.0 - 2.0 * corner.y);
	vec2 outline = signs * min(vec2(extent(entry, signs.x * axes[0]), extent(entry, signs.y * axes[1])), entry.radius);
	vec3 offset = axes * vec3(outline / (1.0 - min(extent(entry, axes[2]), entry.radius) * convergence), 0.0);
	// A quad that cannot face the camera has less depth along the lines of sight.
	float step_length = texel * max(dot(view.direction, axes[2]), 0.01) * (convergence > 0.0 ? convergence : view.scale);
	return Corner(
			entry.anchor + offset, 0.0, 0.0, offset / texel, axes[2] + (eye_offset - offset) * convergence,
			vec4(vec3(choice.frames), texel), vec4(choice.weights, step_length));
}

// A pixel is drawn if any frame finds a surface for it, so a plate that one frame sees edge-on is
// still drawn from another. A caster has no colour to blend, and stops at the first.
Surface find_surface(float own_number, float softness, bool is_caster) {
	float level = stored_level(log2(max(length(dFdx(ray_start)), length(dFdy(ray_start)))) - SHARPENING_LEVELS);
	Ray own = ray_in_frame(int(frames_and_texel.x), frames_and_texel.w, ray_start, ray_step, weights_and_step.x);
	Ray second = ray_in_frame(int(frames_and_texel.y), frames_and_texel.w, ray_start, ray_step, weights_and_step.y);
	Ray third = ray_in_frame(int(frames_and_texel.z), frames_and_texel.w, ray_start, ray_step, weights_and_step.z);
	Surface surface = no_surface();
	float total = 0.0;
	float first_rise = 0.0;
	float density = 0.0;
	float cutoff = own.cutoff;
	for (int i = 0; i < 3 && !(is_caster && surface.covered > 0.0); i++) {
		own.cutoff = mix(own.cutoff, SOLID_ALPHA, softness);
		Hit hit = search(own, second, third, ray_step.y, softness, level, is_caster ? MOST_CASTER_STEPS : MOST_SEARCH_STEPS);
		if (hit.weight > 0.0) {
			first_rise = total > 0.0 ? first_rise : hit.rise;
			float weight = own.weight * hit.weight * exp2(clamp((hit.rise - first_rise) / DOUBLING_TEXELS, -20.0, 20.0));
			total += weight;
			surface.covered = max(surface.covered, step(0.0, hit.coverage));
			density += own.weight * (hit.coverage + own.cutoff);
			surface.rise += weight * hit.rise;
			surface.color += weight * hit.color;
			add_relit_maps(surface, ray_uv(own, hit.rise), level, weight);
		}
		Ray done = own;
		own = second;
		second = third;
		third = done;
	}
	// Where a soft billboard is hazy, its pixel is drawn with the probability of the three frames' weighted mean alpha.
	density = max(density, surface.covered);
	surface.covered = mix(surface.covered, mix(step(cutoff, density), density, haziness(density)), softness);
	float share = 1.0 / max(total, 1e-30);
	return Surface(
			surface.covered, surface.rise * share, surface.color * share, surface.normal * share,
			surface.material * share, surface.glow * share, surface.backlight * share);
}

// The point that a pixel shows, from its point on the quad. Both are in view space.
vec3 find_point(vec3 on_quad, float rise, vec3 eye, mat4 projection) {
	return on_quad + rise * weights_and_step.w * (is_orthographic(projection) ? vec3(0.0, 0.0, 1.0) : eye - on_quad);
}

// Forward+ draws a pixel only if its depth equals that of the depth prepass, and a driver may round the two shaders'
// arithmetic differently. Without its last bits, the depth is the same in both, and is still exact to a 4,096th.
float depth_of(vec3 point, mat4 projection, float clip_space_far) {
	const uint KEPT_BITS = 0xfffff800u;
	vec4 clip = projection * vec4(point, 1.0);
	float depth = clamp((clip.z / max(clip.w, 1e-6) - clip_space_far) / (1.0 - clip_space_far), 0.0, 1.0);
	return is_orthographic(projection) ? depth : uintBitsToFloat(floatBitsToUint(depth) & KEPT_BITS);
}
