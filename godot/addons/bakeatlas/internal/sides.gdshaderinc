// Reads how a model looks from a side, and shapes the card of a one-view billboard to match.
// docs/cache-format.md gives the formulas, and side_cells.gd writes the texture.

uniform highp sampler2D side_cells : filter_linear, repeat_disable;

const int SIDE_CELLS_ACROSS = 64;
const float SIDE_YAWS = 8.0;
const float SIDE_PITCHES = 4.0;
const float SIDE_PITCH_STEP = PI / 6.0;
const vec2 SIDE_CELL_SIZE = vec2(36.0, 9.0);

// A side's texels.
const float SIDE_OPEN = 0.0;
const float SIDE_SHADOWED = 2.0;
const float SIDE_SKYWARD = 4.0;
const float SIDE_COLOR = 5.0;
const float SIDE_GLOW = 6.0;
const float SIDE_AXES = 7.0;
const float SIDE_ORIGIN = 8.0;

// Keeps the axes of a model that is seen edge-on apart.
const float LEAST_SIDE_WIDTH = 0.01;
// From higher than 60 degrees a card tips back, or it would grow without end.
const float STEEPEST_TANGENT = 1.7320508;
// The picture turns over while the cosine between its yaw and the camera's is this near to 0.
const float TURNING_COSINE = 0.15;

// Where a side lies in the texture, in texels. The filter blends the four around it.
vec2 find_side(Sides sides, vec2 yaw, vec2 pitch) {
	vec2 cell = vec2(ivec2(sides.cell % SIDE_CELLS_ACROSS, sides.cell / SIDE_CELLS_ACROSS));
	float row = clamp(atan(pitch.x, pitch.y) / SIDE_PITCH_STEP, 0.0, SIDE_PITCHES - 1.0);
	return cell * SIDE_CELL_SIZE + vec2(row, fract(atan(yaw.x, yaw.y) / TAU) * SIDE_YAWS);
}

vec4 side_texel(vec2 side, float texel) {
	return textureLod(side_cells, (side + vec2(texel * SIDE_PITCHES, 0.0) + 0.5) / vec2(textureSize(side_cells, 0)), 0.0);
}

vec4 signed_side_texel(vec2 side, float texel) {
	return (side_texel(side, texel) * 255.0 - 128.0) / 127.0;
}

// A silhouette's frame, along the camera's right and up from the foot. A point of the picture has the
// same coordinates in the frame of every side.
struct Shape {
	vec2 origin;
	mat2 axes;
	float depth;
};

Shape read_shape(Sides sides, vec2 side) {
	vec4 axes = signed_side_texel(side, SIDE_AXES);
	vec3 origin = signed_side_texel(side, SIDE_ORIGIN).xyz * sides.size;
	float along = fract(side.y);
	float bulge = signed_side_texel(vec2(side.x, side.y - along), SIDE_GLOW).a;
	axes.x = max(axes.x * (1.0 + 4.0 * along * (1.0 - along) * bulge), LEAST_SIDE_WIDTH);
	return Shape(origin.xy, mat2(axes.xy, axes.zw), origin.z);
}

// An upright card in the model's space, which covers the silhouette from one direction.
struct Card {
	vec3 origin;
	vec3 across;
	vec3 upward;
	// Its length along the direction is 1.
	vec3 normal;
	// How far the card must move towards the camera, for its lower edge to be above the ground.
	float lift;
};

// half_width is half the picture's width in the frame's coordinates.
Card place_card(Sides sides, vec2 yaw, vec2 pitch, float half_width) {
	Shape shape = read_shape(sides, find_side(sides, yaw, pitch));
	mat3 view = view_basis(yaw, pitch);
	float rise = max(pitch.x, 0.0);
	float tangent = min(rise / max(pitch.y, 1e-3), STEEPEST_TANGENT);
	mat3 card = mat3(view[0], view[1] + tangent * view[2], view[2]);
	float sunk = (abs(shape.axes[0].y) * half_width - shape.origin.y) * card[1].y - shape.depth * rise;
	return Card(
			sides.foot + card * vec3(shape.origin, shape.depth),
			card * vec3(shape.axes[0], 0.0),
			card * vec3(shape.axes[1], 0.0),
			view[2] - tangent * view[1],
			clamp(sunk / (rise + 0.01), 0.0, sides.size));
}

// The share of the picture's height that is mirrored, from the foot up. From behind it is all of it.
// Turning it over row by row keeps its area, and nothing snaps or flickers.
float mirrored_share(vec2 yaw, vec2 pictured_yaw) {
	return clamp(0.5 - 0.5 * dot(yaw, pictured_yaw) / TURNING_COSINE, 0.0, 1.0);
}

// One corner of a one-view billboard's card.
struct Corner {
	// In the model's space, before the card is lifted.
	vec3 place;
	// In the picture, in metres from the anchor: as it is, and mirrored.
	vec2 plain;
	vec2 mirrored;
	// Above 0 where the card shows the mirrored one.
	float is_mirrored;
	float half_width;
	float lift;
};

// A picture's left, bottom, right and top, in metres from the anchor.
vec4 read_quad(Entry entry, Frame frame) {
	return (frame.rect.xwzy - frame.anchor_uv.xyxy) * (vec2(1.0, -1.0) * entry.texel * page_size).xyxy;
}

// The sine and cosine of the pitch that a card is placed for. Seen from below, it stays as upright as it was baked.
vec2 card_pitch(Frame frame, vec3 direction) {
	vec2 lowest = frame.pitch.x < 0.0 ? frame.pitch : vec2(0.0, 1.0);
	return direction.y < lowest.x ? lowest : vec2(direction.y, length(direction.xz));
}

// outline is the corner with this number, in metres from the anchor, and share is a mirrored_share.
Corner place_corner(Sides sides, vec3 anchor, Frame frame, vec4 quad, vec2 outline, int number, vec2 yaw, vec2 pitch, float share) {
	Shape pictured = read_shape(sides, find_side(sides, frame.yaw, frame.pitch));
	vec2 origin = ((sides.foot - anchor) * view_basis(frame.yaw, frame.pitch)).xy + pictured.origin;
	mat2 to_frame = inverse(pictured.axes);
	vec2 middle = to_frame * ((quad.xy + quad.zw) / 2.0 - origin);
	vec2 half_size = mat2(abs(to_frame[0]), abs(to_frame[1])) * (quad.zw - quad.xy) / 2.0;
	float half_width = abs(middle.x) + half_size.x;

	vec2 point = to_frame * (outline - origin);
	float is_mirrored = 2.0 * share - 1.0;
	if (abs(is_mirrored) < 1.0) {
		// While it turns over, the card is a box that holds the picture both ways round.
		vec2 box = vec2(number == 1 || number == 2 ? 1.0 : -1.0, number < 2 ? -1.0 : 1.0);
		point = vec2(box.x * half_width, middle.y + box.y * half_size.y);
		is_mirrored -= box.y;
	} else {
		point.x *= -is_mirrored;
	}
	Card card = place_card(sides, yaw, pitch, half_width);
	return Corner(
			card.origin + point.x * card.across + point.y * card.upward,
			origin + pictured.axes * point,
			origin + pictured.axes * vec2(-point.x, point.y),
			is_mirrored, half_width, card.lift);
}
