// A card shows the one frame that is nearest to the camera's direction, stretched to the model's silhouette from there.
// It writes no depth, so the graphics card skips its hidden pixels.

// From higher than 60 degrees a card tips back, or it would grow without end.
const float STEEPEST_TANGENT = 1.7320508;
// The places of a far pixel's four reads in a unit square, each in a row and a column of its own.
const vec2 FAR_TAPS[4] = { vec2(0.0, 0.0), vec2(0.25, 0.5), vec2(0.5, 0.25), vec2(0.75, 0.75) };

varying vec2 picture_uv;
varying flat vec4 rect;
varying flat vec3 cutoff_level_and_spread;

struct Corner {
	vec3 position;
	vec2 turn; // the sine and cosine of the angle by which the picture is turned from where it was baked
	vec3 baked_color;
	vec2 uv;
	vec4 rect;
	vec3 cutoff_level_and_spread;
};

#define KEEP_CORNER(corner) picture_uv = corner.uv; rect = corner.rect; cutoff_level_and_spread = corner.cutoff_level_and_spread

// pixel is how much of the model a pixel covers.
Corner place_corner(Entry entry, View view, vec2 corner, float pixel, vec3 eye_offset, bool is_lamps_caster) {
	Row row = read_row(find_row(entry, view.pitch));
	Frame frame = read_frame(frame_in_row(row, round((view.turns - row.yaw) * row.size)));
	// A picture from straight above or below lies flat, and does not turn with the camera.
	vec2 yaw = row.is_pole ? frame.yaw : view.yaw;
	float pitch = row.is_pole ? row.pitch : max(view.pitch, entry.lowest_pitch);
	Shape shape = read_shape(entry, find_side(entry, row.is_pole ? row.yaw : view.turns, pitch));

	// Levels past the last would mix neighbours on the page, so a far pixel reads the last one within a square that blurs
	// as much as the wanted level would. The card grows by that, and by half a pixel, lest MSAA lose samples at its edge.
	vec2 texels = (frame.rect.zw - frame.rect.xy) * page_size;
	vec2 pixel_share = pixel / (abs(frame.box.zw - frame.box.xy) * shape.size);
	float area = pixel_share.x * texels.x * pixel_share.y * texels.y * exp2(-2.0 * SHARPENING_LEVELS);
	float spread = sqrt(0.75 * max(area - exp2(2.0 * last_level), 0.0));
	corner += spread > 0.0 ? (2.0 * corner - 1.0) * (spread / texels + 0.5 * pixel_share) : vec2(0.0);

	// The card stands upright, so that it meets the ground and its neighbours about where the model does.
	mat3 axes = view_basis(yaw, vec2(sin(pitch), cos(pitch)));
	float rise = max(axes[2].y, 0.0);
	axes[1] += (row.is_pole ? 0.0 : min(rise / max(axes[1].y, 1e-3), STEEPEST_TANGENT)) * axes[2];
	vec3 position = entry.foot + axes * vec3(shape.origin + mix(frame.box.xy, frame.box.zw, corner) * shape.size, shape.depth);
	// It slides along the lines of sight until its lower edge is above the ground, and so covers the same pixels.
	float lift = clamp((-shape.origin.y * axes[1].y - shape.depth * rise) / (rise + 0.01), 0.0, entry.size);
	position += min(lift, 0.5 / max(view.convergence, 1e-9)) * (view.direction + (entry.anchor - position) * view.convergence);
	// A caster steps back behind the card that it would shade, as far as the ground lets it.
	if (is_lamps_caster) {
		position -= view.direction * clamp((position.y - entry.foot.y) / max(view.direction.y, 1e-3), 0.0, lift + 2.0 * entry.girth);
	}
	vec2 turn = vec2(yaw.x * frame.yaw.y - yaw.y * frame.yaw.x, dot(yaw, frame.yaw));
	return Corner(position, turn, frame.baked_color, mix(frame.rect.xy, frame.rect.zw, corner), frame.rect, vec3(frame.cutoff, 0.5 * log2(area), spread));
}

// own is the instance's own number.
Surface find_surface(float own, bool is_caster) {
	float level = clamp(cutoff_level_and_spread.y, 0.0, last_level);
	vec2 spread = max(cutoff_level_and_spread.z, 1e-2) / page_size;
	// Only the part of the square that lies in the frame is read, since the rest is known to be empty.
	vec2 low = max(rect.xy - picture_uv, -spread);
	vec2 size = max(min(rect.zw - picture_uv, spread) - low, 0.0);
	vec2 start = clamp(picture_uv + low, rect.xy, rect.zw);
	int taps = cutoff_level_and_spread.z > 0.0 ? 4 : 1;
	vec4 sum = vec4(0.0);
	vec3 fullest = vec3(start, 0.0);
	for (int i = 0; i < taps; i++) {
		// Each instance shifts the reads, or all trees smaller than a pixel would miss the same parts. The factors
		// pick the low digits of its number, because the dither goes by the high ones.
		vec2 uv = start + size * fract(FAR_TAPS[i] + own * vec2(64.0, 1583.0));
		vec4 texel = textureLod(color_map, uv, level - level_bias);
		sum += vec4(texel.rgb, 1.0) * texel.a;
		fullest = texel.a > fullest.z ? vec3(uv, texel.a) : fullest;
	}
	Surface surface = no_surface();
	float alpha = sum.a / float(taps) * size.x * size.y / (4.0 * spread.x * spread.y);
	// The cutoff keeps the area only at the stored levels, so past them alpha itself takes over.
	surface.covered = mix(step(max(cutoff_level_and_spread.x, 1e-6), alpha), alpha, clamp(cutoff_level_and_spread.y - last_level, 0.0, 1.0));
	surface.color = sum.rgb / max(sum.a, 1e-6);
	add_relit_maps(surface, fullest.xy, level, 1.0);
	return surface;
}
