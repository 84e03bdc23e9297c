// What the engine says of one corner of a billboard: which billboard it is, and how the camera sees it.

// How much each of the page's billboards sways, in rows of INDEX_BASE.
uniform highp sampler2D entry_sways : filter_nearest, repeat_disable;

// chunk/drawing.gd has the same number.
const float FADE_OUT_SHARE = 0.2;
// Decides which way a billboard faces when the camera is right above it.
const float NUDGE = 1e-4;

struct Instance {
	vec4 custom; // as make_buffer lays it out
	vec2 corner; // 0 or 1, from the left and from the top
	vec3 color;
	float far_distance; // or 0
};

// The camera, in the model's space. In a shadow pass it is the light.
struct View {
	float scale; // the largest of the instance's
	float depth; // of the anchor, in metres of the world; 0 for an orthographic camera
	float convergence; // one over the distance to the anchor, where rays meet; 0 if they are parallel
	vec3 direction; // from the anchor
	float turns; // its yaw
	float pitch;
};

// A page's mesh has the corner as its vertex, and no UV. A BillboardMesh has the corner's number and its index + 1
// there. The index is negative if the mesh does not take an instance's colour.
Instance read_instance(vec3 vertex, vec2 uv, vec4 color, vec4 custom) {
	if (uv.y == 0.0) {
		bool has_color = fract(custom.y) > 0.125;
		return Instance(custom, vertex.xy, has_color ? color.rgb : vec3(1.0), has_color ? color.a : 0.0);
	}
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	// A MultiMesh with custom data and no colours has leftover bytes as its colour here.
	color = color.a == 1.0 ? color : vec4(1.0);
#endif
	vec2 corner = vec2(ivec2(int(uv.x) & 1, int(uv.x) >> 1));
	uint index = uint(abs(uv.y) - 0.5);
	return Instance(vec4(float(index % uint(INDEX_BASE)), float(index / uint(INDEX_BASE)), 0.0, 0.0), corner, uv.y > 0.0 ? color.rgb : vec3(1.0), 0.0);
}

// An XR eye's projection includes its offset from the head, so [3][3] is not 0 there either.
bool is_orthographic(mat4 projection) {
	return projection[2][3] == 0.0;
}

vec3 squared_scales(mat4 model) {
	return vec3(dot(model[0].xyz, model[0].xyz), dot(model[1].xyz, model[1].xyz), dot(model[2].xyz, model[2].xyz));
}

// INV_VIEW_MATRIX will not do for the camera's place, because an engine built with double precision negates its origin.
View find_view(mat4 model, mat4 model_view, mat4 projection, vec3 anchor) {
	bool is_parallel = is_orthographic(projection);
	vec3 to_camera = is_parallel ? vec3(0.0, 0.0, 1.0) : -(model_view * vec4(anchor, 1.0)).xyz;
	vec3 squares = squared_scales(model);
	vec3 eye = (to_camera - vec3(0.0, NUDGE * to_camera.z, 0.0)) * mat3(model_view) / squares;
	float nearness = inversesqrt(dot(eye, eye));
	vec3 direction = eye * nearness;
	float turns = (eye.x < 0.0 ? -1.0 : 1.0) / TAU * acos(clamp(eye.z * inversesqrt(dot(eye.xz, eye.xz) + 1e-20), -1.0, 1.0));
	float scale = sqrt(max(squares.x, max(squares.y, squares.z)));
	return View(scale, is_parallel ? 0.0 : to_camera.z, is_parallel ? 0.0 : nearness, direction, turns, asin(clamp(direction.y, -1.0, 1.0)));
}

// From 0, not drawn, to 1. The far side of a model is what fades first, so a billboard fades in by that.
float find_fade(Instance placed, float camera_distance, float radius) {
	float faded_in = placed.custom.w > 0.0 ? smoothstep(0.0, 1.0, (camera_distance + radius - placed.custom.z) / placed.custom.w) : 1.0;
	float faded_out = placed.far_distance > 0.0 ? smoothstep(1.0, 1.0 + FADE_OUT_SHARE, camera_distance / placed.far_distance) : 0.0;
	return faded_in * (1.0 - faded_out);
}

// A number from 0 to 1 that is an instance's own, from the sixteenth of a metre that it stands in. The
// offset keeps round coordinates away from the cells' edges.
float own_number(vec3 origin) {
	uvec3 cell = uvec3(ivec3(floor(origin * 16.0 + 0.37)));
	uint mixed = (cell.x * 73856093u) ^ (cell.y * 19349663u) ^ (cell.z * 83492791u);
	mixed = (mixed ^ (mixed >> 15u)) * 2654435761u;
	return float(mixed >> 20u) / 4096.0;
}
