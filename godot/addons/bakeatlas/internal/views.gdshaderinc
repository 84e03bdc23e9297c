// Chooses the frames that show a model from a direction in its own space.

struct Choice {
	ivec3 frames;
	vec3 weights;
	vec2 pitch; // sine and cosine of the nearest pitch that the frames can show
};

// Two neighbours on the ring, and the top.
Choice choose_on_ring(Entry entry, Frame first, vec2 yaw, vec2 pitch) {
	float turn = atan(yaw.x * first.yaw.y - yaw.y * first.yaw.x, dot(yaw, first.yaw));
	float place = (turn / TAU + 1.0) * float(entry.count);
	int before = int(place);
	float ring_pitch = atan(first.pitch.x, first.pitch.y);
	float rise = atan(pitch.x, pitch.y) - ring_pitch;
	bool is_above = entry.has_top && rise > 0.0;
	float top = is_above ? rise / (PI / 2.0 - ring_pitch) : 0.0;
	return Choice(
			ivec3(before % entry.count, (before + 1) % entry.count, is_above ? entry.count : 0),
			vec3(vec2(1.0 - fract(place), fract(place)) * (1.0 - top), top),
			is_above ? pitch : first.pitch);
}

// The corners of the grid's triangle that the direction falls in.
Choice choose_on_grid(Entry entry, vec2 yaw, vec2 pitch) {
	bool is_hemisphere = entry.views == VIEWS_HEMISPHERE;
	vec2 shown = is_hemisphere && pitch.x < 0.0 ? vec2(0.0, 1.0) : pitch;
	vec2 point = yaw * shown.y;
	point /= abs(point.x) + abs(point.y) + abs(shown.x);
	if (is_hemisphere) {
		point = vec2(point.x - point.y, point.x + point.y);
	} else if (shown.x < 0.0) {
		point = (1.0 - abs(point.yx)) * (2.0 * step(0.0, point) - 1.0);
	}
	float last = float(entry.count - 1);
	vec2 place = clamp(point * 0.5 + 0.5, 0.0, 1.0) * last;
	vec2 cell = min(floor(place), last - 1.0);
	vec2 within = place - cell;
	ivec2 start = ivec2(cell);
	ivec2 stride = ivec2(1);
	// Cells are cut along the edges of the octahedron, whose slant differs from quarter to quarter.
	vec2 quarter = cell + 0.5 - last / 2.0;
	if ((quarter.x * quarter.y > 0.0) != is_hemisphere) {
		start.x += 1;
		stride.x = -1;
		within.x = 1.0 - within.x;
	}
	int first = start.y * entry.count + start.x;
	int beside = within.x > within.y ? stride.x : entry.count;
	return Choice(
			ivec3(first, first + beside, first + stride.x + entry.count),
			vec3(1.0 - max(within.x, within.y), abs(within.x - within.y), min(within.x, within.y)),
			shown);
}

Choice choose_frames(Entry entry, Frame first, vec2 yaw, vec2 pitch) {
#ifdef SEVERAL_VIEWS
	if (entry.views == VIEWS_RING) {
		return choose_on_ring(entry, first, yaw, pitch);
	}
	if (entry.views != VIEWS_SINGLE) {
		return choose_on_grid(entry, yaw, pitch);
	}
#endif
	return Choice(ivec3(0), vec3(1.0, 0.0, 0.0), first.pitch);
}
