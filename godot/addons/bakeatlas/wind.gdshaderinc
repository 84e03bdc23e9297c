// The wind that billboards sway in. A near model's shader can include this, to sway in step with them:
//
//     VERTEX += billboard_sway_vertex(MODEL_MATRIX, VERTEX, TIME);
//
// BillboardWorld.follow(material) keeps the uniforms up to date.
#ifndef BILLBOARD_WIND
#define BILLBOARD_WIND

uniform vec3 billboard_wind = vec3(0.0);
uniform float billboard_wind_period = 4.0;

// How far a point moves in the world, from where its object stands and its height above that. The lean
// is straight, because that is all that a flat card can show.
vec3 billboard_sway(vec3 root, float height, float time) {
	if (billboard_wind_period <= 0.0) {
		return billboard_wind * height;
	}
	// Gusts travel with the wind, about 60 m apart, and neighbours are a little out of step.
	float downwind = dot(root, billboard_wind) / max(length(billboard_wind), 1e-6);
	float own = sin(dot(root.xz, vec2(1.3, 1.7)));
	float phase = TAU * (time / billboard_wind_period - downwind / 60.0) + own;
	return billboard_wind * height * (0.5 + 0.35 * sin(phase) + 0.15 * sin(2.0 * phase + 3.0 * own));
}

// The same in the mesh's own space, for a mesh whose origin is where the object stands.
vec3 billboard_sway_vertex(mat4 model, vec3 vertex, float time) {
	return inverse(mat3(model)) * billboard_sway(model[3].xyz, (mat3(model) * vertex).y, time);
}
#endif
