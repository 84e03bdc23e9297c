// Reads a model's silhouette, and how its mean colour answers to a light, from any side.
// docs/cache-format.md gives the formulas, and sides.gd writes the texture.

uniform highp sampler2D side_cells : filter_linear, repeat_disable;
uniform vec2 side_texel_size;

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
// has the same place in the box of every side.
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
	return entry.sides + vec2(clamp(pitch / SIDE_PITCH_STEP, 0.0, SIDE_PITCHES - 1.0), fract(turns) * SIDE_YAWS);
}

vec4 side_texel(vec2 side, float texel) {
	return textureLod(side_cells, (side + vec2(texel * SIDE_PITCHES + 0.5, 0.5)) * side_texel_size, 0.0);
}

vec4 signed_side_texel(vec2 side, float texel) {
	return side_texel(side, texel) * (255.0 / 127.0) - 128.0 / 127.0;
}

Shape read_shape(Entry entry, vec2 side) {
	vec2 size = signed_side_texel(side, SIDE_SIZE).xw;
	vec3 origin = signed_side_texel(side, SIDE_ORIGIN).xyz * entry.size;
	float along = fract(side.y);
	float bulge = signed_side_texel(vec2(side.x, side.y - along), SIDE_GLOW).a;
	size.x = max(size.x * (1.0 + 4.0 * along * (1.0 - along) * bulge), LEAST_SIDE_WIDTH);
	return Shape(origin.xy, size, origin.z);
}

// shadowed goes from 0, for lights that cast no shadows, to 1.
Response read_response(vec2 side, float shadowed) {
	vec2 last = signed_side_texel(side, SIDE_SKYWARD).xy;
	return Response(
			mix(signed_side_texel(side, SIDE_OPEN), signed_side_texel(side, SIDE_SHADOWED), shadowed),
			mix(signed_side_texel(side, SIDE_OPEN + 1.0), signed_side_texel(side, SIDE_SHADOWED + 1.0), shadowed),
			mix(last.x, last.y, shadowed));
}

// The direction's x is the side's right, y is the model's up, and z leads towards the camera.
float respond(Response response, vec3 to_light) {
	vec3 squares = to_light * to_light;
	vec4 products = vec4(to_light * to_light.yzx, squares.x - squares.z);
	return max(dot(response.first, vec4(1.0, to_light)) + dot(response.second, products) + response.yy * squares.y, 0.0);
}

// The share of the sun's light on a side that the model's own shadow leaves. sun is in the model's space.
float own_shade(vec2 side, vec2 yaw, vec3 sun, float shadowed) {
	const float DIM = 0.01;
	vec3 to_light = sun * view_basis(yaw, vec2(0.0, 1.0));
	float open = respond(read_response(side, 0.0), to_light) + DIM;
	return mix(1.0, min((respond(read_response(side, 1.0), to_light) + DIM) / open, 1.0), shadowed);
}
