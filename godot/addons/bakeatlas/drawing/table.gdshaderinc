// Reads the table that table.gd writes. Lengths are in metres of the model's own space.

uniform highp sampler2D table : filter_nearest, repeat_disable;

const int TABLE_WIDTH_BITS = 10;
const int INDEX_BASE = 1024;
const int ENTRY_TEXELS = 6;
const int ROW_TEXELS = 2;
const int FRAME_TEXELS = 5;

struct Entry {
	int first_row;
	int last_row;
	float lowest_pitch; // that a card is turned to, in radians
	float card_pixel; // a pixel of the screen covers this much of the model where the card has taken over
	vec3 anchor; // the point that it turns about
	float radius; // around the anchor, of the whole model
	vec3 half_size; // of a box around the anchor
	float girth; // the radius of a cylinder on the model's upright axis
	vec3 foot;
	float size;
	vec2 sides; // the corner of its cell in the texture of sides
	float texel;
	vec4 material; // for a page that has no map of it
};

// Frames that are evenly spaced around the model.
struct Row {
	int first; // the place of its first frame
	float size;
	float yaw; // of its first frame, in turns
	float pitch;
	bool is_pole;
};

struct Frame {
	vec4 rect; // left, top, right and bottom on the page
	vec4 box; // the same edges in the Shape of its side
	vec2 yaw; // sine and cosine
	vec2 pitch;
	vec3 baked_color; // the mean of its side under the baked light
	float cutoff;
	vec2 anchor_uv;
	float depth_start; // from the anchor
	float depth_range;
};

vec4 table_texel(int place) {
	return texelFetch(table, ivec2(place & ((1 << TABLE_WIDTH_BITS) - 1), place >> TABLE_WIDTH_BITS), 0);
}

int entry_place(vec4 custom) {
	return (int(custom.x + 0.5) + INDEX_BASE * int(custom.y + 0.5)) * ENTRY_TEXELS;
}

Entry read_entry(int place) {
	vec4 views = table_texel(place);
	vec4 ball = table_texel(place + 1);
	vec4 hull = table_texel(place + 2);
	vec4 stand = table_texel(place + 3);
	vec4 picture = table_texel(place + 4);
	return Entry(
			int(views.x), int(views.y), views.z, views.w, ball.xyz, ball.w, hull.xyz, hull.w, stand.xyz, stand.w,
			picture.xy, picture.z, table_texel(place + 5));
}

// The place of the row that is nearest to a pitch. Each row holds the greatest pitch for which it is.
// The loop carries no Row, because Mesa's software driver garbles its angles on some processors.
int find_row(Entry entry, float pitch) {
	int place = entry.first_row;
	while (place < entry.last_row && pitch > table_texel(place + 1).y) {
		place += ROW_TEXELS;
	}
	return place;
}

Row read_row(int place) {
	vec4 row = table_texel(place);
	return Row(int(row.x), row.y, row.z, row.w, table_texel(place + 1).x > 0.0);
}

// The place of the frame that lies a whole number of steps along a row, either way round.
int frame_in_row(Row row, float steps) {
	return row.first + FRAME_TEXELS * int(mod(steps + 0.5, row.size));
}

Frame read_frame(int place) {
	vec4 angles = table_texel(place + 2);
	vec4 look = table_texel(place + 3);
	vec4 depth = table_texel(place + 4);
	return Frame(table_texel(place), table_texel(place + 1), angles.xy, angles.zw, look.rgb, look.a, depth.xy, depth.z, depth.w);
}

// Right, up and towards the camera, from the sine and cosine of its yaw and pitch.
mat3 view_basis(vec2 yaw, vec2 pitch) {
	return mat3(
			vec3(yaw.y, 0.0, -yaw.x),
			vec3(-yaw.x * pitch.x, pitch.y, -yaw.y * pitch.x),
			vec3(yaw.x * pitch.y, pitch.x, yaw.y * pitch.y));
}

// The greatest dot product of a vector with a point of the model, measured from the anchor.
float extent(Entry entry, vec3 along) {
	float of_cylinder = entry.girth * length(along.xz) - dot(entry.anchor.xz, along.xz);
	return min(of_cylinder, dot(entry.half_size.xz, abs(along.xz))) + entry.half_size.y * abs(along.y);
}
