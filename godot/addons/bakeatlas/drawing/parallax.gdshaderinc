// Follows a pixel's ray to the surfaces that the frames' depth maps show.

uniform sampler2D depth_map : filter_linear_mipmap, repeat_disable;

// A search reads the depth map every so many texels, but no more than so many times.
const float SEARCH_STRIDE = 2.0;
const float MOST_SEARCH_STEPS = 8.0;
const float MOST_CASTER_STEPS = 4.0;
// A frame rejects the points outside its silhouette, as in a visual hull, and contributes those that it finds itself.
// Below these blend weights each of the two fades out, so that nothing pops when other frames are chosen.
const float FULL_REJECT_WEIGHT = 0.3;
const float FULL_HIT_WEIGHT = 0.08;
// A wall that a frame sees edge-on lies on its silhouette, so the silhouette is tested this many texels behind a surface.
const float SILHOUETTE_INSET = 0.4;
// Where a depth map falls by more texels than this from one to the next, it is likely to join the
// edge of one part to another behind it, and to show no real surface.
const float CLIFF_SLOPE = 4.0;
// A surface is a floor if its slope is less than this share of the slope of the frame that finds it.
const float FLOOR_SLOPE = 0.3;
// Up to the first alpha a soft billboard's point is haze, which has no one depth that other frames could confirm. From the second it is solid.
const vec2 HAZE_ALPHAS = vec2(0.7, 1.0);
const float HORIZON_SINE = 0.05;

// A ray as one frame sees it. Its points are u, v and the depth map's value.
struct Ray {
	vec3 start;
	vec3 along; // for each texel towards the camera
	float deep; // the depth map's range, in texels
	vec4 rect;
	float cutoff;
	float weight;
	float sine; // of the frame's pitch
};

struct Hit {
	float coverage; // alpha less the cutoff
	float rise;
	float weight; // how far it can be trusted
	vec3 color;
};

// The ray is given in texels of the model's space, from the anchor.
Ray ray_in_frame(int place, float texel, vec3 start, vec3 along, float weight) {
	Frame frame = read_frame(place);
	mat3 basis = view_basis(frame.turns, frame.pitch);
	vec3 scale = vec3(vec2(1.0, -1.0) / page_size, texel / frame.depth_range);
	vec3 anchor = vec3(frame.anchor_uv, -frame.depth_start / frame.depth_range);
	return Ray(anchor + (start * basis) * scale, (along * basis) * scale, 1.0 / scale.z, frame.rect, frame.cutoff, weight, basis[2].y);
}

vec2 ray_uv(Ray ray, float rise) {
	return ray.start.xy + rise * ray.along.xy;
}

// How far a point of the ray lies behind the frame's surface, as a share of the depth map's range.
// Uncovered texels have the depth of the nearest covered one. A whole level takes half the reads.
float depth_behind(Ray ray, float rise, float level) {
	return textureLod(depth_map, clamp(ray_uv(ray, rise), ray.rect.xy, ray.rect.zw), round(level) - level_bias).r - ray.start.z - rise * ray.along.z;
}

// Frames are trimmed, so what lies outside one is empty.
vec4 read_color(vec2 uv, vec4 rect, float level) {
	vec2 inside = clamp(uv, rect.xy, rect.zw);
	return textureLod(color_map, inside, level - level_bias) * vec4(1.0, 1.0, 1.0, float(inside == uv));
}

// A point of the model is within its silhouette in every frame. This gives the most alpha that a
// frame allows at a point that the finder found. A frame on the horizon sees a floor edge-on, and so has no say in it.
float allowed_alpha(Ray ray, float rise, float level, Ray finder, bool is_floor) {
	if (ray.weight <= 0.0 || (is_floor && abs(ray.sine) < HORIZON_SINE)) {
		return 1.0;
	}
	vec2 inwards = SILHOUETTE_INSET * (finder.along.xy - ray.along.xy);
	vec4 rect = ray.rect + 0.5 * vec4(-1.0, -1.0, 1.0, 1.0) / page_size.xyxy;
	return mix(1.0, read_color(ray_uv(ray, rise) + inwards, rect, round(level)).a, min(ray.weight / FULL_REJECT_WEIGHT, 1.0));
}

// The rises between which a ray is within a frame's rect and depths: the nearer, then the farther.
vec2 span_in_frame(Ray ray) {
	vec3 along = mix(ray.along, vec3(1e-12), lessThan(abs(ray.along), vec3(1e-12)));
	float margin = 0.5 / ray.deep;
	vec3 least = (vec3(ray.rect.xy, -margin) - ray.start) / along;
	vec3 most = (vec3(ray.rect.zw, 1.0 + margin) - ray.start) / along;
	vec3 near = max(least, most);
	vec3 far = min(least, most);
	return vec2(min(near.x, min(near.y, near.z)), max(far.x, max(far.y, far.z)));
}

// Where a straight line between two points crosses zero. Each is a rise and its depth_behind.
float crossing(vec2 before, vec2 behind) {
	return mix(before.x, behind.x, before.y / (before.y - behind.y));
}

// Walks along the ray from the camera's side, to the first place where it enters a surface of its own
// frame that the other two allow. If there is none, it gives the nearest miss. climb is the sine of the ray's pitch.
Hit search(Ray ray, Ray second, Ray third, float climb, float softness, float level, float most_steps) {
	Hit best = Hit(-1.0, 0.0, 0.0, vec3(0.0));
	vec2 span = span_in_frame(ray);
	if (ray.weight <= 0.0 || span.x <= span.y) {
		return best;
	}
	float sideways = length(ray.along.xy * page_size);
	float steps = clamp(ceil((span.x - span.y) * sideways / (SEARCH_STRIDE * exp2(level))), 1.0, most_steps);
	vec2 last = vec2(span.x, depth_behind(ray, span.x, level));
	for (float i = 1.0; i <= steps && best.coverage < 0.0; i++) {
		vec2 before = last;
		last.x = mix(span.x, span.y, i / steps);
		last.y = depth_behind(ray, last.x, level);
		if (before.y >= 0.0 || last.y < 0.0) {
			continue;
		}
		vec2 behind = last;
		vec2 between = vec2(crossing(before, behind), 0.0);
		between.y = depth_behind(ray, between.x, level);
		if (between.y < 0.0) {
			before = between;
		} else {
			behind = between;
		}
		float rise = crossing(before, behind);
		vec4 color = read_color(ray_uv(ray, rise), ray.rect, level);
		if (color.a <= 0.0) {
			continue;
		}
		// From one end of the bracket to the other, the surface goes this far along the ray and the frame's direction.
		vec2 way = vec2(before.x - behind.x, (before.y - behind.y) * ray.deep);
		float cosine = ray.along.z * ray.deep;
		bool is_floor = abs(way.x * climb + way.y * ray.sine) < FLOOR_SLOPE * ray.sine * sqrt(dot(way, way) + 2.0 * way.x * way.y * cosine);
		float allowed = min(allowed_alpha(second, rise, level, ray, is_floor), allowed_alpha(third, rise, level, ray, is_floor));
		float alpha = min(color.a * min(ray.weight / FULL_HIT_WEIGHT, 1.0), allowed);
		alpha = mix(alpha, color.a, softness * (1.0 - smoothstep(HAZE_ALPHAS.x, HAZE_ALPHAS.y, color.a)));
		if (alpha - ray.cutoff > best.coverage) {
			float cliff = (way.y + way.x * cosine) / (CLIFF_SLOPE * (way.x * sideways + 0.01));
			best = Hit(alpha - ray.cutoff, rise, alpha / (1.0 + cliff * cliff), color.rgb);
		}
	}
	return best;
}
