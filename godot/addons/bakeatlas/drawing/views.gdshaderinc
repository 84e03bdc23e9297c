// Chooses the three frames that show a model from a direction in its own space.

// Beyond its lowest and highest frames a model is still shown from where the camera is, up to this
// many radians. Further on, too much of it would be in no frame.
const float PITCH_REACH = 0.7;
// More than there are frames in a row. It bounds a loop that rounding could keep going.
const int MOST_STEPS = 256;

struct Choice {
	ivec3 frames; // their places
	vec3 weights;
	float pitch; // the nearest that they can show
};

// Two neighbours in a row, and a pole that has some of the weight.
Choice choose_in_row(Row row, float turns, int pole, float share, float pitch) {
	float steps = (turns - row.yaw) * row.size;
	return Choice(
			ivec3(frame_in_row(row, floor(steps)), frame_in_row(row, floor(steps) + 1.0), pole),
			vec3(vec2(1.0 - fract(steps), fract(steps)) * (1.0 - share), share),
			pitch);
}

// The band between two rows is cut into triangles: each pair of neighbours, with the frame of the other
// row that is nearest to their middle. This walks along the band to the one that holds the direction.
// In each vec2, x belongs to the lower row and y to the upper.
Choice choose_between_rows(Row lower, Row upper, float turns, float rise, float pitch) {
	// Rows whose middles coincide are cut the same way all round, whatever the rounding.
	const float TIE_BREAK = 1e-5;
	vec2 shares = vec2(1.0 - rise, rise);
	vec2 stride = 1.0 / vec2(lower.size, upper.size);
	vec2 origin = vec2(lower.yaw, upper.yaw + TIE_BREAK) - turns;
	vec2 edge = round(-origin / stride);
	float way = dot(shares, origin + edge * stride) > 0.0 ? -1.0 : 1.0;
	vec2 moving = vec2(0.0);
	float weight = 0.0;
	for (int i = 0; i < MOST_STEPS; i++) {
		vec2 ahead = way * (origin + edge * stride);
		vec2 middles = ahead + 0.5 * stride;
		moving = middles.x < middles.y ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
		weight = -dot(shares, ahead) / dot(moving, stride);
		if (weight <= dot(moving, shares)) {
			break;
		}
		edge += way * moving;
	}
	int third = moving.x > 0.0 ? frame_in_row(lower, edge.x + way) : frame_in_row(upper, edge.y + way);
	return Choice(ivec3(frame_in_row(lower, edge.x), frame_in_row(upper, edge.y), third), vec3(shares - weight * moving, weight), pitch);
}

Choice choose_frames(Entry entry, int last_row, float turns, float pitch) {
	int place = find_row(entry, pitch);
	Row nearest = read_row(place);
	int next = place + (pitch > nearest.pitch ? 1 : -1);
	if (next < entry.first_row || next > last_row) {
		return choose_in_row(nearest, turns, nearest.first, 0.0, clamp(pitch, nearest.pitch - PITCH_REACH, nearest.pitch + PITCH_REACH));
	}
	Row lower = read_row(min(place, next));
	Row upper = read_row(max(place, next));
	float rise = (pitch - lower.pitch) / max(upper.pitch - lower.pitch, 1e-6);
	if (upper.is_pole) {
		return choose_in_row(lower, turns, upper.first, rise, pitch);
	}
	if (lower.is_pole) {
		return choose_in_row(upper, turns, lower.first, 1.0 - rise, pitch);
	}
	return choose_between_rows(lower, upper, turns, rise, pitch);
}

Choice heaviest_first(Choice choice) {
	vec3 weights = choice.weights;
	if (weights.y > weights.x && weights.y >= weights.z) {
		return Choice(choice.frames.yzx, weights.yzx, choice.pitch);
	}
	if (weights.z > weights.x) {
		return Choice(choice.frames.zxy, weights.zxy, choice.pitch);
	}
	return choice;
}
