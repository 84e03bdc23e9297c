shader_type spatial;
render_mode cull_disabled;
#include "lift.gdshaderinc"

global uniform vec4 season : source_color;
instance uniform vec3 own : source_color;
// The capturing code has a parameter and a variable of these names.
uniform vec3 albedo : source_color;
uniform sampler2D curve;
varying vec2 place;

void vertex() {
	place = VERTEX.xy;
	VERTEX.y += LIFT;
}

void fragment() {
	if (length(place) < 0.7) {
		discard;
	}
	ALBEDO = place.y > 0.0 ? (place.x < 0.0 ? albedo : season.rgb) : own;
	if (!FRONT_FACING) {
		ALBEDO = vec3(1.0, 0.0, 0.0);
	}
	SPECULAR = 0.2;
	BACKLIGHT = vec3(place.y < 0.0 && place.x > 0.0 ? 1.0 : 0.0);
}

void light() {
	DIFFUSE_LIGHT += LIGHT_COLOR;
}
