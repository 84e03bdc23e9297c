// What shader_code.gd adds to a game's shader, so that it draws its surface flat into cells of a
// picture, and one of its outputs in place of light. Parameters end in an underscore, because the engine
// takes one for the game's uniform of the same name.

// These are the values of Channel in shader_code.gd.
const int BAKEATLAS_COLOR = 0;
const int BAKEATLAS_ALPHA = 1;
const int BAKEATLAS_ORM = 2;
const int BAKEATLAS_EMISSION = 3;
const int BAKEATLAS_NORMAL_MAP = 4;
const int BAKEATLAS_BACKLIGHT = 5;
const int BAKEATLAS_SPECULAR = 6;
const int BAKEATLAS_NORMAL = 7;
const int BAKEATLAS_TANGENT = 8;
const int BAKEATLAS_BINORMAL = 9;
const int BAKEATLAS_POSITION = 10;
const int BAKEATLAS_UV = 11;
const int BAKEATLAS_FACTS = 12;
const int BAKEATLAS_CHECK = 13;

uniform int bakeatlas_channel;
// A texel for each quad of each copy: its cell's corner and size in pixels, or zeros to leave it out.
uniform highp sampler2D bakeatlas_cells : filter_nearest;
// A texel for each corner of a quad: its number in the game's mesh.
uniform highp sampler2D bakeatlas_vertices : filter_nearest;
uniform int bakeatlas_quads;
uniform vec2 bakeatlas_size;
// Mirrors the picture, which shows every triangle's back.
uniform bool bakeatlas_back;
// The centre and side of the cube that positions are measured in.
uniform vec4 bakeatlas_cube;
uniform float bakeatlas_cutoff;
uniform float bakeatlas_emission_scale = 1.0;

ivec2 bakeatlas_texel(int index_, int width_) {
	return ivec2(index_ % width_, index_ / width_);
}

int bakeatlas_vertex_id(int corner_) {
	return int(texelFetch(bakeatlas_vertices, bakeatlas_texel(corner_, textureSize(bakeatlas_vertices, 0).x), 0).r);
}

// A quad's corners lie on the centres of its cell's corner pixels, so that nothing outside the cell is
// read later. They reach a little further, so that those pixels are drawn, and so that the diagonal
// belongs to the first triangle.
vec4 bakeatlas_place(mat4 projection_, int copy_, int corner_) {
	int quad = copy_ * bakeatlas_quads + corner_ / 4;
	vec4 cell = texelFetch(bakeatlas_cells, bakeatlas_texel(quad, textureSize(bakeatlas_cells, 0).x), 0);
	vec2 toward = vec2(float(corner_ % 2), float(corner_ / 2 % 2));
	vec2 pixel = cell.z == 0.0 ? vec2(0.0) : cell.xy + mix(vec2(0.5 - 1.0 / 64.0), cell.zw - 0.5 + 3.0 / 64.0, toward);
	vec2 centred = pixel - bakeatlas_size / 2.0;
	return projection_ * vec4(bakeatlas_back ? -centred.x : centred.x, -centred.y, -1.0, 1.0);
}

// The mean angle at which a round thing is seen has a cosine of 2/3.
vec3 bakeatlas_mean_view(vec3 normal_) {
	vec3 unit = normalize(normal_);
	vec3 aside = normalize(cross(unit, abs(unit.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0)));
	return unit * 0.6667 + aside * 0.7454;
}

vec3 bakeatlas_direction(mat4 to_world_, vec3 direction_) {
	return normalize(mat3(to_world_) * direction_) * 0.5 + 0.5;
}

// A cell's three columns hold x, y and z, each in 24 bits.
vec3 bakeatlas_position(vec3 world_, float column_) {
	vec3 inside = clamp((world_ - bakeatlas_cube.xyz) / bakeatlas_cube.w + 0.5, 0.0, 1.0);
	int axis = int(column_) % 3;
	int bits = min(int((axis == 0 ? inside.x : (axis == 1 ? inside.y : inside.z)) * 16777216.0), 16777215);
	return vec3(float(bits >> 16), float((bits >> 8) & 255), float(bits & 255)) / 255.0;
}

// The map with its depth applied, as the engine mixes it with the plain normal.
vec3 bakeatlas_normal_map(vec3 map_, float depth_) {
	vec2 tilt = map_.xy * 2.0 - 1.0;
	vec3 bent = vec3(tilt, sqrt(max(0.0, 1.0 - dot(tilt, tilt))));
	return normalize(mix(vec3(0.0, 0.0, 1.0), bent, depth_)) * 0.5 + 0.5;
}

#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
// This renderer's shaders work in sRGB, which it decodes with this cubic.
vec3 bakeatlas_linear(vec3 x_) {
	return x_ * (x_ * (x_ * 0.305306011 + 0.682171111) + 0.012522878);
}

// The albedo that ends as the given bytes. The renderer encodes with a bare power, and Newton's method
// undoes the cubic.
vec3 bakeatlas_albedo(vec3 value_) {
	vec3 wanted = pow((round(clamp(value_, 0.0, 1.0) * 255.0) / 255.0 + 0.055) / 1.055, vec3(2.4));
	vec3 x = pow(wanted, vec3(1.0 / 2.2));
	for (int i = 0; i < 4; i++) {
		x -= (bakeatlas_linear(x) - wanted) / (x * (x * 0.915918033 + 1.364342222) + 0.012522878);
	}
	return x;
}
#else
vec3 bakeatlas_linear(vec3 color_) {
	return color_;
}

// The albedo that ends as the given bytes.
vec3 bakeatlas_albedo(vec3 value_) {
	vec3 srgb = round(clamp(value_, 0.0, 1.0) * 255.0) / 255.0;
	return mix(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, lessThan(srgb, vec3(0.04045)));
}
#endif

vec3 bakeatlas_srgb(vec3 linear_) {
	vec3 curve = 1.055 * pow(max(linear_, 0.0), vec3(1.0 / 2.4)) - 0.055;
	return mix(curve, linear_ * 12.92, lessThan(linear_, vec3(0.0031308)));
}

float bakeatlas_brightest(vec3 color_) {
	return max(max(color_.r, color_.g), max(color_.b, 0.0));
}
