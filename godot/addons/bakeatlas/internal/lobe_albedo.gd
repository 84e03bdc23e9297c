## Tabulates how much light a white GGX lobe reflects, by view angle (x) and roughness (y). Forward+
## raises highlights by the inverse of this, and does not hand its own table to a shader's light().
extends RefCounted

const SIDE := 12
const SAMPLES := 128
const GOLDEN_ANGLE := 2.399963229728653


static func build() -> ImageTexture:
	var image := Image.create_empty(SIDE, SIDE, false, Image.FORMAT_RH)
	for y in SIDE:
		for x in SIDE:
			var albedo := _integrate(maxf(x / (SIDE - 1.0), 0.01), y / (SIDE - 1.0))
			image.set_pixel(x, y, Color(albedo, 0, 0))
	return ImageTexture.create_from_image(image)


## Draws half vectors as the lobe spreads them, so that only the visibility term is left to average.
static func _integrate(n_dot_v: float, roughness: float) -> float:
	var alpha := roughness * roughness
	var view := Vector3(sqrt(1 - n_dot_v * n_dot_v), 0, n_dot_v)
	var sum := 0.0
	for i in SAMPLES:
		var share := (i + 0.5) / SAMPLES
		var n_dot_h := sqrt((1 - share) / (1 + (alpha * alpha - 1) * share))
		var across := Vector2.from_angle(i * GOLDEN_ANGLE) * sqrt(1 - n_dot_h * n_dot_h)
		var v_dot_h := view.dot(Vector3(across.x, across.y, n_dot_h))
		var n_dot_l := 2 * v_dot_h * n_dot_h - n_dot_v
		if n_dot_l > 0:
			var visibility := 0.5 / lerpf(2 * n_dot_l * n_dot_v, n_dot_l + n_dot_v, alpha)
			sum += 4 * visibility * n_dot_l * v_dot_h / n_dot_h
	return sum / SAMPLES
