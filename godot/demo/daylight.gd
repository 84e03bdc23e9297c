extends WorldEnvironment
## The sun, the sky and the haze at a few times of day. Noon is the light in settings.lua.

const _SHADOW_METRES := 160.0
const _HAZE_PER_METRE := 0.0003

var _hours: Array[Hour] = [
	Hour.new("noon", Vector2(30, 50), Color(1, 1, 1), Color(0.35, 0.35, 0.35), Color("4b8fdc"), Color("cfe3f0")),
	Hour.new("evening", Vector2(-50, 14), Color(1.2, 0.6, 0.25), Color(0.24, 0.19, 0.22), Color("4a5590"), Color("f2ad7c")),
	Hour.new("night", Vector2(10, 40), Color(0.05, 0.08, 0.16), Color(0.02, 0.03, 0.06), Color("070c20"), Color("1d2a48")),
	Hour.new("morning", Vector2(75, 22), Color(1, 0.8, 0.6), Color(0.25, 0.28, 0.33), Color("6a9ad0"), Color("f0dcc8")),
]
var _now := 0
var _sun := DirectionalLight3D.new()
var _sky := ProceduralSkyMaterial.new()


class Hour:
	var name: String
	## Yaw and pitch.
	var sun_degrees: Vector2
	var sun_linear: Color
	var sky_linear: Color
	var zenith: Color
	var horizon: Color

	func _init(title: String, degrees: Vector2, sun: Color, sky: Color, top: Color, rim: Color) -> void:
		name = title
		sun_degrees = degrees
		sun_linear = sun
		sky_linear = sky
		zenith = top
		horizon = rim


func _init() -> void:
	_sun.shadow_enabled = true
	_sun.directional_shadow_mode = DirectionalLight3D.SHADOW_PARALLEL_2_SPLITS
	_sun.directional_shadow_max_distance = _SHADOW_METRES
	_sun.directional_shadow_split_1 = 0.35
	# The default biases lose most of a crown's shadow on itself, which the billboards have.
	_sun.shadow_bias = 0.02
	_sun.shadow_normal_bias = 0.6
	add_child(_sun)
	environment = Environment.new()
	environment.background_mode = Environment.BG_SKY
	environment.sky = Sky.new()
	environment.sky.sky_material = _sky
	environment.sky.radiance_size = Sky.RADIANCE_SIZE_32
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.fog_enabled = true
	environment.fog_density = _HAZE_PER_METRE
	environment.fog_sky_affect = 0
	_apply()


func advance() -> void:
	_now = (_now + 1) % _hours.size()
	_apply()


func hour_name() -> String:
	return _hours[_now].name


func _apply() -> void:
	var hour := _hours[_now]
	_sun.rotation_degrees = Vector3(-hour.sun_degrees.y, hour.sun_degrees.x, 0)
	_sun.light_color = hour.sun_linear.linear_to_srgb()
	environment.ambient_light_color = hour.sky_linear.linear_to_srgb()
	environment.fog_light_color = hour.horizon
	_sky.sky_top_color = hour.zenith
	_sky.sky_horizon_color = hour.horizon
	_sky.ground_horizon_color = hour.horizon
