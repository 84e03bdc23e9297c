// Gives pictures with baked light the mean colour that their model would have under the scene's lights.
// It divides a picture by the colour of its side under the baked light, and has the engine light the rest.

// A fully rough highlight returns this share of the light, 2 (1 - ln 2), over one plus the cosine to the camera.
const float ROUGH_ALBEDO = 0.6137056;

// The side's response, and its right and the model's up in view space.
varying flat vec4 response_first;
varying flat vec4 response_second;
varying flat vec4 right_and_yy;
// Its w is the albedo of a fully rough reflection from the normal that takes the sky's light.
varying flat vec4 up_and_lobe;
// The factors that turn the picture into its colour under a white sky, and into its glow. The first's
// w is the share of that colour that is a reflection.
// That one share stands for all three channels, which makes dark leaves a little too blue at night.
varying flat vec4 to_color;
varying flat vec3 to_glow;

float answer(vec3 to_light) {
	mat3 axes = mat3(right_and_yy.xyz, up_and_lobe.xyz, cross(right_and_yy.xyz, up_and_lobe.xyz));
	return respond(Response(response_first, response_second, right_and_yy.w), to_light * axes);
}

#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
// Colours are still sRGB in fragment(), and the engine's curve is right only up to 1. So the albedo is
// scaled down, and both the sky's light and the others' are scaled up.
float albedo_scale() {
	return max(max(to_color.r, to_color.g), max(to_color.b, 1e-6));
}

void light() {
	// A sun with shadows is added in sRGB here, so a little of it on every pixel would be far brighter than
	// all of it on a few, which is what a model gets. This curve makes up for that under a daytime sky.
	const float WHOLLY_LIT = 0.35;
	const float DIMMING_POWER = 0.6;
	float lit = answer(LIGHT);
	if (LIGHT_IS_DIRECTIONAL && dot(LIGHT, mat3(VIEW_MATRIX) * to_sun) > 0.999) {
		lit *= pow(clamp(lit / WHOLLY_LIT, 1e-6, 1.0), DIMMING_POWER);
	}
	DIFFUSE_LIGHT += LIGHT_COLOR * ATTENUATION * lit * albedo_scale() / PI;
}
#else
// A model's reflection of the sky fades at night, and is missing where a scene has ambient light but no
// sky. A card that is partly rough metal loses as much. This is such a surface's colour under a white sky.
vec3 color_of_metal(vec3 albedo, float metal, float lobe) {
	return albedo * (1.0 - metal + metal * (lobe + albedo * metal * (1.0 - lobe)));
}

// The x that is not negative, for which x (linear + square x) is the sum.
vec3 positive_root(float square, float linear, vec3 sum) {
	return 2.0 * sum / (linear + sqrt(linear * linear + 4.0 * square * sum));
}

// The inverse: the albedo and the metal that give a colour, of which a share is a reflection.
vec4 as_metal(vec3 color, float mirror, float lobe) {
	float whole = dot(color, vec3(0.2126, 0.7152, 0.0722));
	float reflectance = positive_root(1.0 - lobe, lobe, vec3(whole * mirror)).x;
	float metal = reflectance / (reflectance + whole * (1.0 - mirror) + 1e-9);
	return vec4(positive_root(metal * metal * (1.0 - lobe), mix(1.0, lobe, metal), color), metal);
}

// The response holds all that the model returns, and the engine adds SPECULAR_LIGHT as it is.
void light() {
	SPECULAR_LIGHT += LIGHT_COLOR * ATTENUATION * answer(LIGHT) / PI * color_of_metal(ALBEDO, METALLIC, up_and_lobe.w);
}
#endif
