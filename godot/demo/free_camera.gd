extends Camera3D
## Flies with W, A, S, D, Q and E, faster with Shift, and turns while the right mouse button is held.

const _METRES_PER_SECOND := 25.0
const _SHIFT_FACTOR := 8.0
const _RADIANS_PER_PIXEL := 0.003
const _FAR_METRES := 12000.0


func _init() -> void:
	near = 0.5
	far = _FAR_METRES


func _process(delta: float) -> void:
	var direction := basis * Vector3(_axis(KEY_A, KEY_D), 0, _axis(KEY_W, KEY_S))
	direction.y += _axis(KEY_Q, KEY_E)
	var haste := _SHIFT_FACTOR if Input.is_key_pressed(KEY_SHIFT) else 1.0
	position += direction * _METRES_PER_SECOND * haste * delta


func _unhandled_input(event: InputEvent) -> void:
	var button := event as InputEventMouseButton
	if button != null and button.button_index == MOUSE_BUTTON_RIGHT:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED if button.pressed else Input.MOUSE_MODE_VISIBLE
	var motion := event as InputEventMouseMotion
	if motion != null and motion.button_mask & MOUSE_BUTTON_MASK_RIGHT:
		var turn := motion.screen_relative * _RADIANS_PER_PIXEL
		rotation = Vector3(clampf(rotation.x - turn.y, -PI / 2, PI / 2), rotation.y - turn.x, 0)


static func _axis(negative: Key, positive: Key) -> float:
	return float(Input.is_physical_key_pressed(positive)) - float(Input.is_physical_key_pressed(negative))
