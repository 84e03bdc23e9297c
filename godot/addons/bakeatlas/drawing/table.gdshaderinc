// Reads the table that table.gd writes. Lengths are in metres of the model's own space.

uniform highp sampler2D table : filter_nearest, repeat_disable;

// Entries, rows and frames are records of this many texels, and a record's place is its number. The table is 256 records wide.
const int RECORD_TEXELS = 6;
const int TABLE_WIDTH_BITS = 8;
const int INDEX_BASE = 1024;

struct Entry {
	int place;
	int first_row;
	int sides; // the number of its cell in the texture of sides
	float lowest_pitch; // that a card is turned to, in radians
	float card_pixel; // a pixel of the screen covers this much of the model where the card has taken over
	vec3 anchor; // the point that it turns about
	float radius; // around the anchor, of the whole model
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
	float turns; // its yaw
	float pitch;
	float cutoff;
	float tilt; // the share of a change in pitch that a card's normals follow
	vec2 anchor_uv;
	float depth_start; // from the anchor
	float depth_range;
};

vec4 table_texel(int place, int texel) {
	return texelFetch(table, ivec2((place & ((1 << TABLE_WIDTH_BITS) - 1)) * RECORD_TEXELS + texel, place >> TABLE_WIDTH_BITS), 0);
}

int entry_place(vec4 custom) {
	return int(custom.x) + INDEX_BASE * int(custom.y);
}

Entry read_entry(int place) {
	vec4 views = table_texel(place, 0);
	vec4 ball = table_texel(place, 1);
	return Entry(place, int(views.x), int(views.y), views.z, views.w, ball.xyz, ball.w);
}

// The model's foot and size, by which its sides are measured.
vec4 read_foot(Entry entry) {
	return table_texel(entry.place, 2);
}

// The greatest dot product of a vector with a point of the model, measured from the anchor. The model lies both in a box
// around the anchor and in a cylinder on its upright axis.
float extent(Entry entry, vec3 along) {
	vec4 box_and_radius = table_texel(entry.place, 3);
	float of_cylinder = box_and_radius.w * length(along.xz) - dot(entry.anchor.xz, along.xz);
	return min(of_cylinder, dot(box_and_radius.xz, abs(along.xz))) + box_and_radius.y * abs(along.y);
}

// For a page that has no map of it.
vec4 read_material(Entry entry) {
	return table_texel(entry.place, 4);
}

// The side of a texel, and the place of the highest row.
vec2 read_texel_and_last_row(Entry entry) {
	return table_texel(entry.place, 5).xy;
}

// 1 if its alpha is a density and else 0, and the factor on that alpha in a shadow map.
vec2 read_softness_and_shadow(Entry entry) {
	return table_texel(entry.place, 5).zw;
}

// The place of the row that is nearest to a pitch. Each row holds the greatest pitch for which it is.
// The loop carries no Row, because Mesa's software driver garbles its angles on some processors.
int find_row(Entry entry, float pitch) {
	int place = entry.first_row;
	while (pitch > table_texel(place, 0).w) {
		place++;
	}
	return place;
}

// A pole has a size of 0.
Row read_row(int place) {
	vec4 row = table_texel(place, 0);
	return Row(int(row.x), max(row.y, 1.0), row.z, table_texel(place, 1).x, row.y == 0.0);
}

// The place of the frame that lies a whole number of steps along a row, either way round.
int frame_in_row(Row row, float steps) {
	return row.first + int(mod(steps + 0.5, row.size));
}

Frame read_frame(int place) {
	vec4 angles = table_texel(place, 2);
	vec4 depth = table_texel(place, 3);
	return Frame(table_texel(place, 0), table_texel(place, 1), angles.x, angles.y, angles.z, angles.w, depth.xy, depth.z, depth.w);
}

// The mean colour of a frame's side under the baked light.
vec3 read_baked_color(int place) {
	return table_texel(place, 4).rgb;
}

// Right, up and towards the camera, from its yaw in turns and its pitch in radians.
mat3 view_basis(float turns, float pitch) {
	vec3 right = vec3(cos(TAU * turns), 0.0, -sin(TAU * turns));
	vec3 level = vec3(-right.z, 0.0, right.x);
	return mat3(right, vec3(0.0, cos(pitch), 0.0) - sin(pitch) * level, vec3(0.0, sin(pitch), 0.0) + cos(pitch) * level);
}
