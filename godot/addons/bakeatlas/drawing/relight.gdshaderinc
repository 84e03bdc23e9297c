// The standard material's light, averaged over normals of which only the mean is known.
//
// A texel of a crown covers many leaves. Lighting it by their mean normal, made unit length, would be too bright towards
// the sun and too dark away from it. So the normal map keeps the mean m as it is, and its length r says how much the
// normals differ, as in Toksvig's "Mipmapping Normal Maps" (2004). They are taken to follow a von Mises-Fisher
// distribution, whose concentration is close to k = r (3 - r^2) / (1 - r^2).

uniform sampler2D lobe_albedo : filter_linear, repeat_disable;
// What rounding can take off a unit normal's squared length in the page's map.
uniform float rounding_variance;

// The mean of max(0, n.direction), for normals whose mean is m.
//
// The normals' variance is 1 - r^2, of which r / k lies along each axis across m, and the rest along m. So the cosine has
// the mean u = m.direction and the variance (1 - r^2) (1 - u^2) / (3 - r^2). It is taken as uniform within h of u, where h
// is the root of three times that variance. This is exact for a flat surface, and for normals in all directions, where it
// gives 1/4. It replaces both cosines in the engine's Burley term.
float mean_cosine(vec3 m, vec3 direction) {
	float mean = dot(m, direction);
	float squared = dot(m, m);
	float half_range = sqrt(max(3.0 * (1.0 - squared) * (1.0 - mean * mean) / (3.0 - squared), 1e-8));
	float lit = max(mean + half_range, 0.0);
	return mean >= half_range ? mean : lit * lit / (4.0 * half_range);
}

float schlick(float cosine) {
	float rest = clamp(1.0 - cosine, 0.0, 1.0);
	return (rest * rest) * (rest * rest) * rest;
}

float burley(float n_dot_l, float n_dot_v, float l_dot_h, float roughness) {
	float grazing = 2.0 * l_dot_h * l_dot_h * roughness - 0.5;
	return (1.0 + grazing * schlick(n_dot_v)) * (1.0 + grazing * schlick(n_dot_l)) * n_dot_l / PI;
}

// The spread of the normals widens the lobe: slopes add their variances, so alpha^2 grows by 2 / k.
// Masking and cosines belong to the normals that glint, which lie nearer to the halfway vector than their mean does.
float ggx(vec3 m, vec3 light, vec3 view, vec3 halfway, float roughness) {
	float squared = max(dot(m, m), 1e-6);
	vec3 middle = m * inversesqrt(squared);
	float alpha = max(roughness * roughness, 3e-3);
	float spread = max(2.0 * (1.0 - squared), 0.0) / (sqrt(squared) * (3.0 - squared));
	float widened = min(alpha * alpha + spread, 1.0);
	float n_dot_h = max(dot(middle, halfway), 0.0);
	float falloff = 1.0 + (widened - 1.0) * n_dot_h * n_dot_h;

	vec3 glinting = normalize(alpha * alpha * middle + spread * halfway);
	float n_dot_l = max(dot(glinting, light), 0.0);
	float n_dot_v = max(dot(glinting, view), 1e-4);
	float visibility = 0.5 / mix(2.0 * n_dot_l * n_dot_v, n_dot_l + n_dot_v, alpha);
	// Those that are seen more edge-on than their mean cover less of the pixel.
	float seen = min(n_dot_v / max(dot(middle, view), 1e-4), 1.0);
	return widened / (PI * falloff * falloff) * visibility * n_dot_l * seen;
}

// What Forward+ adds for light that is scattered more than once.
vec3 energy_compensation(vec3 f0, float n_dot_v, float roughness) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return vec3(1.0);
#else
	// lobe_albedo.gd has the same number.
	const float SIDE = 12.0;
	float albedo = textureLod(lobe_albedo, (vec2(n_dot_v, roughness) * (SIDE - 1.0) + 0.5) / SIDE, 0.0).r;
	return 1.0 + f0 * (1.0 / albedo - 1.0);
#endif
}
