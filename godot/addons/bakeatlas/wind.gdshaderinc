// The wind that billboards sway in. The shader of a model that the game draws itself can include this, to sway in step:
//
//     VERTEX += billboard_sway_vertex(MODEL_MATRIX, VERTEX, TIME);
//
// BillboardWorld.follow(material) keeps the uniforms up to date.
#ifndef BILLBOARD_WIND
#define BILLBOARD_WIND

uniform vec3 billboard_wind = vec3(0.0);
uniform float billboard_wind_period = 4.0;
// The addon sets this in its copies of a near model's materials: where the object stands in the mesh's space, and its sway.
// A game can set it in a material of its own, whose mesh does not stand on its origin or should sway more or less.
uniform vec4 billboard_lean = vec4(0.0, 0.0, 0.0, 1.0);

// How far a point moves in the world, from where its object stands and its height above that. The lean
// is straight, because that is all that a flat card can show.
vec3 billboard_sway(vec3 root, float height, float time) {
	height *= billboard_lean.w;
	if (billboard_wind_period <= 0.0) {
		return billboard_wind * height;
	}
	// Gusts travel with the wind, about 60 m apart, and neighbours are a little out of step.
	float downwind = dot(root, billboard_wind) / max(length(billboard_wind), 1e-6);
	float own = sin(dot(root.xz, vec2(1.3, 1.7)));
	float phase = TAU * (time / billboard_wind_period - downwind / 60.0) + own;
	return billboard_wind * height * (0.5 + 0.35 * sin(phase) + 0.15 * sin(2.0 * phase + 3.0 * own));
}

// The same for a mesh's point that is given in any space, and in that space.
vec3 billboard_sway_point(mat4 model, mat4 to_world, vec3 point, float time) {
	vec3 root = (model * vec4(billboard_lean.xyz, 1.0)).xyz;
	return inverse(mat3(to_world)) * billboard_sway(root, (mat3(to_world) * point).y + (to_world[3].y - root.y), time);
}

// The same in the mesh's own space.
vec3 billboard_sway_vertex(mat4 model, vec3 vertex, float time) {
	return billboard_sway_point(model, model, vertex, time);
}
#endif
