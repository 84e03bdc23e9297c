// A card shows the one frame that is nearest to the camera's direction, stretched to the model's silhouette from there.
// It writes no depth, so the graphics card skips its hidden pixels.
// A frame does not hold a wall that it sees edge-on, so a card has its model's area but not every corner.

// With MSAA, a pixel at a far card's edge would lose samples there, on top of what its alpha leaves out. So scene_facts.gd
// then has cards grow by half a pixel.
uniform float msaa_margin;

// From higher than 60 degrees a card tips back, or it would grow without end.
const float STEEPEST_TANGENT = 1.7320508;
// The places of a far pixel's four reads in a unit square, each in a row and a column of its own.
const vec2 FAR_TAPS[4] = { vec2(0.0, 0.0), vec2(0.25, 0.5), vec2(0.5, 0.25), vec2(0.75, 0.75) };

varying vec2 picture_uv;
varying flat vec4 rect;
varying flat vec3 cutoff_level_and_spread;

struct Corner {
	vec3 position;
	int frame;
	float turn; // by which the picture is turned from where it was baked
	float tilt; // by which its normals lean up, in radians
	vec2 uv;
	vec4 rect;
	vec3 cutoff_level_and_spread;
};

#define KEEP_CORNER(corner) picture_uv = corner.uv; rect = corner.rect; cutoff_level_and_spread = corner.cutoff_level_and_spread

// The picture's mean colour under the baked light.
vec3 baked_color(Corner corner, vec2 side, float turns) {
	return read_baked_color(corner.frame);
}

// The point of the picture at a corner, and where that lies in the box of its side. pixel is in that box too.
//
// Levels past the last would mix neighbours on the page, so a far pixel reads the last one within a square that blurs
// as much as the wanted level would. The card grows by that.
vec2 find_picture(inout Corner found, Frame frame, vec2 corner, vec2 pixel) {
	vec2 texels = (frame.rect.zw - frame.rect.xy) * page_size;
	vec2 pixel_share = pixel / abs(frame.box.zw - frame.box.xy);
	float area = pixel_share.x * texels.x * pixel_share.y * texels.y * exp2(-2.0 * SHARPENING_LEVELS);
	float spread = sqrt(0.75 * max(area - exp2(2.0 * last_level), 0.0));
	corner += (spread > 0.0 ? 2.0 * corner - 1.0 : vec2(0.0)) * (spread / texels + msaa_margin * pixel_share);
	found.uv = mix(frame.rect.xy, frame.rect.zw, corner);
	found.rect = frame.rect;
	found.cutoff_level_and_spread = vec3(frame.cutoff, 0.5 * log2(area), spread);
	return mix(frame.box.xy, frame.box.zw, corner);
}

// pixel is how much of the model a pixel covers.
Corner place_corner(Entry entry, View view, vec2 corner, float pixel, vec3 eye_offset, bool is_lamps_caster) {
	Corner found;
	Row row = read_row(find_row(entry, view.pitch));
	found.frame = frame_in_row(row, round((view.turns - row.yaw) * row.size));
	// A picture from straight above or below lies flat, and does not turn with the camera.
	float pitch = row.is_pole ? sign(view.pitch) * PI / 2.0 : max(view.pitch, entry.lowest_pitch);
	float turns = row.is_pole ? row.yaw : view.turns;
	Shape shape = read_shape(find_side(entry, turns, pitch));
	Frame frame = read_frame(found.frame);
	vec2 point = find_picture(found, frame, corner, pixel / shape.size) * shape.size;
	found.turn = turns - frame.turns;
	found.tilt = frame.tilt * (pitch - frame.pitch);

	// The card stands upright, so that it meets the ground and its neighbours about where the model does.
	vec2 slope = vec2(sin(pitch), cos(pitch));
	float rise = max(slope.x, 0.0);
	float tangent = row.is_pole ? 0.0 : min(rise / max(slope.y, 1e-3), STEEPEST_TANGENT);
	float lift = clamp((-shape.origin.y * (slope.y + tangent * slope.x) - shape.depth * rise) / (rise + 0.01), 0.0, 1.0);
	vec4 foot = read_foot(entry);
	point += shape.origin * foot.w;
	vec3 position = foot.xyz + view_basis(turns, pitch) * vec3(point, shape.depth * foot.w + tangent * point.y);
	// It slides along the lines of sight until its lower edge is above the ground, and so covers the same pixels.
	// A lamp's caster instead steps back behind the card that it would shade, as far as the ground lets it.
	lift *= foot.w;
	lift -= is_lamps_caster ? clamp(lift + (position.y - foot.y) / max(rise, 1e-3), 0.0, lift + foot.w) : 0.0;
	found.position = position + min(lift, 0.5 / max(view.convergence, 1e-9)) * (view.direction + (entry.anchor - position) * view.convergence);
	return found;
}

// own is the instance's own number.
Surface find_surface(float own, float softness, bool is_caster) {
	float level = stored_level(cutoff_level_and_spread.y);
	vec2 spread = max(cutoff_level_and_spread.z, 1e-2) / page_size;
	// Only the part of the square that lies in the frame is read, since the rest is known to be empty.
	vec2 low = max(rect.xy - picture_uv, -spread);
	vec2 size = max(min(rect.zw - picture_uv, spread) - low, 0.0);
	vec2 start = clamp(picture_uv + low, rect.xy, rect.zw);
	int taps = cutoff_level_and_spread.z > 0.0 ? 4 : 1;
	vec4 sum = vec4(0.0);
	vec2 chosen = start;
	for (int i = 0; i < taps; i++) {
		// Each instance shifts the reads, or all trees smaller than a pixel would miss the same parts. The factors
		// pick the low digits of its number, because the dither goes by the high ones.
		vec2 uv = start + size * fract(FAR_TAPS[i] + own * vec2(64.0, 1583.0));
		vec4 texel = textureLod(color_map, uv, level - level_bias);
		sum += vec4(texel.rgb, 1.0) * texel.a;
		// The other maps are read at just one of these places, picked at random in proportion to its alpha. Always
		// picking the most opaque one would favour the inside of a crown, and darken a far wood.
		chosen = texel.a > sum.a * fract(own * 337.0 + float(i) * 0.618) ? uv : chosen;
	}
	Surface surface = no_surface();
	float alpha = sum.a / float(taps) * size.x * size.y / (4.0 * spread.x * spread.y);
	// The cutoff keeps the area only at the stored levels, so past them alpha itself takes over.
	float dithered = clamp(cutoff_level_and_spread.y - last_level, softness * haziness(alpha), 1.0);
	surface.covered = mix(step(max(cutoff_level_and_spread.x, 1e-6), alpha), alpha, dithered);
	surface.color = sum.rgb / max(sum.a, 1e-6);
	add_relit_maps(surface, chosen, level, 1.0);
	return surface;
}
