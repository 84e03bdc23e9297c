// Reads a model's silhouette, and how its mean colour answers to a light, from any side.
// docs/reference/cache-format.md gives the formulas, and sides.gd writes the texture.

uniform highp sampler2D side_cells : filter_linear, repeat_disable;
uniform vec2 side_texel_size;

// The texture has 64 cells in a row.
const int SIDE_CELL_BITS = 6;
const vec2 SIDE_CELL_SIZE = vec2(36.0, 9.0);
const float SIDE_YAWS = 8.0;
const float SIDE_PITCHES = 4.0;
const float SIDE_PITCH_STEP = PI / 6.0;

// A side's texels.
const float SIDE_OPEN = 0.0;
const float SIDE_SHADOWED = 2.0;
const float SIDE_SKYWARD = 4.0;
const float SIDE_COLOR = 5.0;
const float SIDE_GLOW = 6.0;
const float SIDE_SIZE = 7.0;
const float SIDE_ORIGIN = 8.0;

// Keeps a model that is seen edge-on from having no width at all.
const float LEAST_SIDE_WIDTH = 0.01;

// A box that stands for a silhouette, along the camera's right and up from the foot. A point of the picture
// has the same place in the box of every side. Its origin and depth are shares of the model's size.
struct Shape {
	vec2 origin;
	vec2 size;
	float depth;
};

// A quadratic function of the direction to a light. It weighs 1, x, y and z; then xy, yz, zx and xx - zz; and yy.
struct Response {
	vec4 first;
	vec4 second;
	float yy;
};

// Where a side lies in the texture, in texels. The filter blends the four around it.
vec2 find_side(Entry entry, float turns, float pitch) {
	vec2 cell = vec2(ivec2(entry.sides & ((1 << SIDE_CELL_BITS) - 1), entry.sides >> SIDE_CELL_BITS));
	return cell * SIDE_CELL_SIZE + vec2(clamp(pitch / SIDE_PITCH_STEP, 0.0, SIDE_PITCHES - 1.0), fract(turns) * SIDE_YAWS);
}

vec4 side_texel(vec2 side, float texel) {
	return textureLod(side_cells, (side + 0.5) * side_texel_size + vec2(texel * SIDE_PITCHES * side_texel_size.x, 0.0), 0.0);
}

vec4 to_signed(vec4 texel) {
	return texel * (255.0 / 127.0) - 128.0 / 127.0;
}

Shape read_shape(vec2 side) {
	vec2 size = to_signed(side_texel(side, SIDE_SIZE)).xw;
	vec3 origin = to_signed(side_texel(side, SIDE_ORIGIN)).xyz;
	float along = fract(side.y);
	float bulge = to_signed(side_texel(vec2(side.x, side.y - along), SIDE_GLOW)).a;
	size.x = max(size.x * (1.0 + 4.0 * along * (1.0 - along) * bulge), LEAST_SIDE_WIDTH);
	return Shape(origin.xy, size, origin.z);
}

// shadowed goes from 0, for lights that cast no shadows, to 1.
Response read_response(vec2 side, float shadowed) {
	vec4 first = side_texel(side, SIDE_OPEN);
	vec4 second = side_texel(side, SIDE_OPEN + 1.0);
	if (shadowed > 0.0) {
		first = mix(first, side_texel(side, SIDE_SHADOWED), shadowed);
		second = mix(second, side_texel(side, SIDE_SHADOWED + 1.0), shadowed);
	}
	vec2 last = to_signed(side_texel(side, SIDE_SKYWARD)).xy;
	return Response(to_signed(first), to_signed(second), mix(last.x, last.y, shadowed));
}

// The direction's x is the side's right, y is the model's up, and z leads towards the camera.
float respond(Response response, vec3 to_light) {
	vec3 squares = to_light * to_light;
	vec4 products = vec4(to_light * to_light.yzx, squares.x - squares.z);
	return max(dot(response.first, vec4(1.0, to_light)) + dot(response.second, products) + response.yy * squares.y, 0.0);
}

// The share of the sun's light on a side that the model's own shadow leaves. sun is in the model's space.
float own_shade(vec2 side, float turns, vec3 sun, float shadowed) {
	const float DIM = 0.01;
	vec3 to_light = sun * view_basis(turns, 0.0);
	float open = respond(read_response(side, 0.0), to_light) + DIM;
	return mix(1.0, min((respond(read_response(side, 1.0), to_light) + DIM) / open, 1.0), shadowed);
}
