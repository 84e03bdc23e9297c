## What a game sets once for all billboards (impostors), in every atlas and scene: the sun, the main viewport, wind,
## and its own shader code. All of it is optional.
##
## [codeblock]
## BillboardWorld.sun = $Sun
## BillboardWorld.wind = Vector3(0.04, 0, 0)
## [/codeblock]
@tool
class_name BillboardWorld
extends RefCounted

const WorldState := preload("drawing/world_state.gd")

## The addon's only global state. The properties below store nothing, and forward to it.
static var _state := WorldState.new()

## The light whose shadow settings billboards follow when they shade themselves. While it is null or outside the tree,
## the brightest visible one is used.
static var sun: DirectionalLight3D:
	get: return _state.tree.sun if is_instance_valid(_state.tree.sun) else null
	set(value): _state.tree.sun = value
## The viewport whose pixel size selects a billboard's level of detail in shadow maps. While it is null, outside the
## tree or without a camera, the largest one with a camera is used.
static var viewport: Viewport:
	get: return _state.tree.viewport if is_instance_valid(_state.tree.viewport) else null
	set(value): _state.tree.viewport = value
## How far the strongest gust moves a point, for each metre of its height. 0.04 is a fresh breeze.
static var wind: Vector3:
	get: return _state.materials.game_uniforms.get_value(&"billboard_wind", Vector3.ZERO)
	set(value): set_shader_parameter(&"billboard_wind", value)
## The seconds from gust to gust, 4 by default. With 0 the wind is steady.
static var wind_period: float:
	get: return _state.materials.game_uniforms.get_value(&"billboard_wind_period", 4.0)
	set(value): set_shader_parameter(&"billboard_wind_period", value)
## Code for every billboard's shader. The macros BILLBOARD_VERTEX and BILLBOARD_FRAGMENT, if it defines
## them, run inside vertex() and fragment(). A change compiles the shaders again.
static var shader_code: ShaderInclude:
	get: return _state.materials.include
	set(value): _state.materials.set_include(value)


## Scales the wind for the definitions whose ids match a pattern, in which * stands for any text, in place of
## their [member BillboardEntry.sway]. The last pattern that matches counts.
static func set_sway(pattern: String, amount: float) -> void:
	_state.materials.set_sway(pattern, amount)


## Sets a uniform of [member shader_code], now and in every atlas that is opened later.
static func set_shader_parameter(name: StringName, value: Variant) -> void:
	_state.materials.set_game_uniform(name, value)


## Gives a material of the game's the same uniforms for as long as it lives, so that a near model can
## include wind.gdshaderinc, or the game's own code, and look like its billboard.
static func follow(material: ShaderMaterial) -> void:
	_state.materials.game_uniforms.add_material(material)
