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
## Lights that are Sky Only do not count. While a named sun is hidden there is no sun, so name the moon at night.
static var sun: DirectionalLight3D:
	get: return _state.tree.sun if is_instance_valid(_state.tree.sun) else null
	set(value): _state.tree.sun = value
## The viewport whose pixel size selects a billboard's level of detail in shadow maps. While it is null, outside the
## tree or without a camera, the largest one with a camera is used.
## Its camera decides from what distance a flat card casts a billboard's shadow, in place of the impostor.
static var viewport: Viewport:
	get: return _state.tree.viewport if is_instance_valid(_state.tree.viewport) else null
	set(value): _state.tree.viewport = value
## How far the strongest gust moves a point, for each metre of its height. 0.04 is a fresh breeze.
## Starting or stopping the wind compiles shaders and copies the near meshes. While there are gusts, the engine also
## draws the shadows of omni and spot lights again in each frame.
##
## Near models lean through copies of their materials, and the game's own are not changed. A change to a standard material
## reaches its copy within some frames, unless the object is also coloured or fading. The copy of a shader gets its parameters
## in each frame, but not new code. A shader that calls wind.gdshaderinc leans only by that call. If any shader of a model
## moves vertices by TIME in its own way, or writes POSITION, no part of that model leans, so that it does not tear.
##
## A model also stands still in the editor, with an [ImmediateMesh], and in a [BillboardSwitch] that holds other geometry than
## [MeshInstance3D]s. A switch takes its nodes' materials and places as they are when it is ready, or when the wind starts.
static var wind: Vector3:
	get: return _state.materials.game_uniforms.get_value(&"billboard_wind", Vector3.ZERO)
	set(value): set_shader_parameter(&"billboard_wind", value)
## The seconds from gust to gust, 4 by default. With 0 the wind is steady.
static var wind_period: float:
	get: return _state.materials.game_uniforms.get_value(&"billboard_wind_period", 4.0)
	set(value): set_shader_parameter(&"billboard_wind_period", value)
## Code for every billboard's shader. The macros BILLBOARD_VERTEX and BILLBOARD_FRAGMENT, if it defines
## them, run inside vertex() and fragment(). A change compiles the shaders again.
##
## In BILLBOARD_VERTEX, VERTEX is a corner of the billboard in the model's space. The file can declare uniforms, global uniforms
## and functions, and include other files. Its names share the shader with the addon's, so give them a prefix if they clash.
## Some graphics cards have room for only one more varying.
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
