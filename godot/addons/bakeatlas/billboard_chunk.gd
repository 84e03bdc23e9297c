## One piece of the world, drawn as models when it is near and as billboards when it is far, through
## the RenderingServer and without nodes.
##
## [codeblock]
## var chunk := BillboardChunk.new()
## chunk.add("object.palm", palm_model, palm_transforms)
## chunk.add("object.rock", rock_model, rock_transforms)
## chunk.build(atlas, get_world_3d().scenario)
## [/codeblock]
## The engine makes the switch, so nothing has to be called each frame. The chunk is drawn for as
## long as a reference to it is kept.
class_name BillboardChunk
extends RefCounted

enum Mode {
	MIXED, ## Models near, billboards far.
	MODELS, ## Models at any distance.
	BILLBOARDS, ## Billboards at any distance. A definition without one keeps its model.
}

const InstanceBuffer := preload("internal/instance_buffer.gd")

## Kinds switch together if their distances are within this ratio, which bounds the MultiMeshes made.
const _STAGE_RATIO := 1.5
const _MIRROR := Transform3D.FLIP_X

## Takes effect at the next [method build], as do the other properties.
var mode := Mode.MIXED
## Multiplies the distances of the switch: the screen's height over the settings' screenHeight.
var distance_scale := 1.0
## Above 0, each object cross-fades over this many metres, in place of the chunk's switch.
var fade_length := 0.0
var cast_shadows := true
## The render layers, as [member VisualInstance3D.layers].
var layers := 1

var _kinds: Array[Kind] = []
var _instances: Array[RID] = []
var _multimeshes: Array[MultiMesh] = []
var _scenario: RID
## Ranges are measured to the centre of an instance's box, so all instances get this one.
var _box: AABB


class Kind:
	var id: String
	var model: BillboardModel
	var transforms: Array[Transform3D]
	var entry: BillboardEntry


## Adds objects of one definition, with transforms in the world. [param model] may be null if there
## is a billboard, which is then drawn at any distance.
func add(id: String, model: BillboardModel, transforms: Array[Transform3D]) -> void:
	if transforms.is_empty():
		return
	var kind := Kind.new()
	kind.id = id
	kind.model = model
	kind.transforms = transforms.duplicate()
	_kinds.append(kind)


## Draws what was added in a [member World3D.scenario], in place of what an earlier call drew. Call it
## again after a change of mode or with a reloaded atlas. A null or empty atlas leaves the models.
func build(atlas: BillboardAtlas, scenario: RID) -> void:
	_free_instances()
	_scenario = scenario
	var pages: Dictionary[int, Array] = {}
	for kind in _kinds:
		var wanted := mode != Mode.MODELS and atlas != null and atlas.has_billboard(kind.id)
		kind.entry = atlas.get_entry(kind.id) if wanted else null
	_box = _measure()
	for kind in _kinds:
		if kind.entry == null:
			_draw_model(kind, 0)
		elif pages.has(kind.entry.page):
			pages[kind.entry.page].append(kind)
		else:
			pages[kind.entry.page] = [kind]
	for page in pages:
		var kinds: Array[Kind] = []
		kinds.assign(pages[page])
		kinds.sort_custom(func(a: Kind, b: Kind) -> bool: return _distance(a) < _distance(b))
		if fade_length > 0:
			_draw_fading(atlas, kinds)
		else:
			_draw_switching(atlas, kinds)


## Stops drawing, and forgets what was added.
func clear() -> void:
	_free_instances()
	_kinds.clear()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		# Methods can no longer be called on a RefCounted at this point.
		for instance in _instances:
			RenderingServer.free_rid(instance)


func _free_instances() -> void:
	for instance in _instances:
		RenderingServer.free_rid(instance)
	_instances.clear()
	_multimeshes.clear()


func _measure() -> AABB:
	var box := AABB()
	var is_first := true
	for kind in _kinds:
		var own := kind.model.get_bounds() if kind.model != null else AABB()
		if kind.entry != null:
			own = own.merge(kind.entry.reach)
		for transform in kind.transforms:
			box = transform * own if is_first else box.merge(transform * own)
			is_first = false
	return box


## How far from the camera a kind's billboard is sharp enough, or 0 if it is always drawn.
func _distance(kind: Kind) -> float:
	if mode == Mode.BILLBOARDS or kind.model == null:
		return 0
	return kind.entry.distance * distance_scale


## How far the outermost object stands from the centre.
func _spread(kinds: Array[Kind]) -> float:
	var centre := _box.get_center()
	var spread := 0.0
	for kind in kinds:
		for transform in kind.transforms:
			spread = maxf(spread, centre.distance_to(transform.origin))
	return spread


## Each stage holds the billboards of the stages before it too, so a page is always one draw call.
func _draw_switching(atlas: BillboardAtlas, kinds: Array[Kind]) -> void:
	var spread := _spread(kinds)
	var buffer := PackedFloat32Array()
	var previous := RID()
	var previous_begin := 0.0
	var first := 0
	while first < kinds.size():
		var end := first + 1
		while end < kinds.size() and _distance(kinds[end]) <= _distance(kinds[first]) * _STAGE_RATIO:
			end += 1
		var distance := _distance(kinds[end - 1])
		var begin := distance + spread if distance > 0 else 0.0
		for kind: Kind in kinds.slice(first, end):
			buffer.append_array(atlas.make_buffer(kind.id, kind.transforms))
			if begin > 0:
				_draw_model(kind, begin)
		if previous.is_valid():
			_set_range(previous, previous_begin, begin)
		previous = _draw(atlas.create_multimesh(kinds[0].entry.page, buffer), begin, 0)
		previous_begin = begin
		first = end


## The shaders choose pixel by pixel; the ranges only leave out what they would discard whole.
func _draw_fading(atlas: BillboardAtlas, kinds: Array[Kind]) -> void:
	var radius := _box.size.length() / 2
	var buffer := PackedFloat32Array()
	for kind in kinds:
		var begin := ceilf(_distance(kind))
		buffer.append_array(atlas.make_buffer(kind.id, kind.transforms, begin, fade_length if begin > 0 else 0.0))
		if begin > 0:
			_draw_model(kind, begin + fade_length + radius, begin)
	_draw(atlas.create_multimesh(kinds[0].entry.page, buffer), maxf(_distance(kinds[0]) - radius, 0), 0)


func _draw_model(kind: Kind, end: float, fade_begin := 0.0) -> void:
	if kind.model == null:
		return
	for part in kind.model.meshes.size():
		var inner := kind.model.transforms[part]
		# The engine turns faces inside out for a mirrored instance, but not within a MultiMesh.
		var outer := _MIRROR if inner.basis.determinant() < 0 else Transform3D.IDENTITY
		var buffer := InstanceBuffer.of_meshes(outer, kind.transforms, inner)
		var whole := InstanceBuffer.to_multimesh(kind.model.meshes[part], buffer, false)
		if fade_begin == 0:
			_draw(whole, 0, end, outer)
			continue
		# In a shadow map the engine's fade goes by the distance to the light, so the original casts.
		var mesh := kind.model.get_fading_mesh(part, fade_begin, fade_length)
		var fading := _draw(InstanceBuffer.to_multimesh(mesh, buffer, false), 0, end, outer)
		_set_shadows(fading, RenderingServer.SHADOW_CASTING_SETTING_OFF)
		if cast_shadows:
			_set_shadows(_draw(whole, 0, end, outer), RenderingServer.SHADOW_CASTING_SETTING_SHADOWS_ONLY)


func _draw(multimesh: MultiMesh, begin: float, end: float, place := Transform3D.IDENTITY) -> RID:
	var instance := RenderingServer.instance_create2(multimesh.get_rid(), _scenario)
	RenderingServer.instance_set_transform(instance, place)
	RenderingServer.instance_set_custom_aabb(instance, place * _box)
	RenderingServer.instance_set_layer_mask(instance, layers)
	if not cast_shadows:
		_set_shadows(instance, RenderingServer.SHADOW_CASTING_SETTING_OFF)
	_set_range(instance, begin, end)
	_multimeshes.append(multimesh)
	_instances.append(instance)
	return instance


static func _set_shadows(instance: RID, setting: RenderingServer.ShadowCastingSetting) -> void:
	RenderingServer.instance_geometry_set_cast_shadows_setting(instance, setting)


static func _set_range(instance: RID, begin: float, end: float) -> void:
	RenderingServer.instance_geometry_set_visibility_range(
		instance, begin, end, 0, 0, RenderingServer.VISIBILITY_RANGE_FADE_DISABLED
	)
