// Finds where a ray meets the surface that one frame's depth map shows. A ray is u, v and the depth
// map's value: where it starts, and how it moves for each metre towards the camera.

uniform sampler2D depth_map : filter_linear_mipmap, repeat_disable;

// The search goes to the surface that it starts near. A post before or behind the middle of the model
// is found from these depths.
const float OTHER_STARTS[2] = { 0.85, 0.15 };

// How far along the ray the surface lies that the frame shows at a point of the ray. Uncovered texels
// have the depth of the nearest covered one.
float follow_depth(vec3 start, vec3 along, vec4 rect, float level, float metres) {
	vec2 uv = clamp(start.xy + metres * along.xy, rect.xy, rect.zw);
	return (textureLod(depth_map, uv, level).r - start.z) / along.z;
}

float find_surface(vec3 start, vec3 along, vec4 rect, float level, float cutoff) {
	float metres = follow_depth(start, along, rect, level, 0.0);
#ifdef SEVERAL_VIEWS
	metres = follow_depth(start, along, rect, level, metres);
	float texels_a_metre = length(along.xy * page_size) / exp2(level);
	bool can_miss = texels_a_metre > 2.0 * along.z;
	if (can_miss && read_color(start.xy + metres * along.xy, rect, level).a < cutoff) {
		for (int i = 0; i < OTHER_STARTS.length(); i++) {
			float guess = follow_depth(start, along, rect, level, (OTHER_STARTS[i] - start.z) / along.z);
			float other = follow_depth(start, along, rect, level, guess);
			bool has_settled = abs(other - guess) * texels_a_metre < 0.5;
			if (has_settled && read_color(start.xy + other * along.xy, rect, level).a >= cutoff) {
				return other;
			}
		}
	}
#endif
	return metres;
}
