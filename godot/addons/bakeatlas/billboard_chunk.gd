## One piece of the world, drawn as models when it is near and as billboards (impostors) when it is far,
## through the RenderingServer and without nodes.
##
## [codeblock]
## var chunk := BillboardChunk.new()
## var palms := chunk.add("object.palm", palm_model, palm_transforms)
## chunk.add("object.rock", rock_model, rock_transforms)
## chunk.build(atlas, get_world_3d().scenario)
## chunk.remove_object(palms[3])
## [/codeblock]
## The engine makes the switch, so nothing has to be called each frame. The chunk is drawn for as
## long as a reference to it is kept.
##
## A chunk switches when its nearest object can no longer be closer than [method BillboardEntry.get_switch_distance], for
## the largest object of its definition. Definitions with similar distances switch together, at the greatest. All its
## billboards are one draw call for each page, and two while some of them may be impostors. An edit touches only its own
## object, unless a MultiMesh has to grow or a definition comes or goes.
##
## Several threads may build chunks from one atlas at once, but one chunk belongs to one thread at a time.
@tool
class_name BillboardChunk
extends RefCounted

enum Mode {
	MIXED, ## Models near, billboards far.
	MODELS, ## Models at any distance.
	BILLBOARDS, ## Billboards at any distance. A definition without one keeps its model.
}

const Batch := preload("drawing/chunk/batch.gd")
const Drawing := preload("drawing/chunk/drawing.gd")
const Kind := preload("drawing/chunk/kind.gd")
const Zoom := preload("drawing/zoom.gd")

## Takes effect at the next [method build].
var mode := Mode.MIXED
## Above 0, each object cross-fades over this many metres, in place of the chunk's switch. Takes effect
## at the next [method build]. A model's [ShaderMaterial] does not fade, and stays until the chunk's billboards are whole.
var fade_length := 0.0
## Takes effect at the next [method build].
var cast_shadows := true
## The render layers, as [member VisualInstance3D.layers]. They take effect at the next [method build].
var layers := 1
## Multiplies the distances of the switch and [member far_distance]. See [method get_distance_scale].
## With fades, a change writes the billboards again and copies meshes, so set it once for each zoom and not in every frame.
var distance_scale := 1.0:
	set(value):
		if value != distance_scale:
			distance_scale = value
			_refresh()
## Multiplies the detail of the models, as [member GeometryInstance3D.lod_bias]. At 1 they have at least
## the detail that they have as scenes, and lose no parts before they switch.
var lod_bias := 1.0:
	set(value):
		lod_bias = value
		_refresh()
## Above 0, small things fade out from this distance on, and are gone a fifth farther.
## This includes models that are too small to have a billboard. One with a [ShaderMaterial] disappears without a fade.
var far_distance := 0.0:
	set(value):
		far_distance = value
		_refresh()
## A kind is small if the longest side of its largest object is below this many metres. With [constant INF], all are.
var small_size := 4.0:
	set(value):
		small_size = value
		_refresh()

var _kinds: Array[Kind] = []
## For each handle, its kind's number and its row there.
var _objects: Dictionary[int, Vector2i] = {}
## Null until the chunk is built.
var _drawing: Drawing


## The [member distance_scale] at which things switch at the same size on a camera's screen as on the one
## that the cache was baked for, which is the settings' auto.screenHeight and auto.fov. The camera must be in
## the tree. An orthographic camera gets a very large number. With that, distance plays no part: a definition is a
## billboard if that is sharp enough at this zoom, and otherwise a model.
static func get_distance_scale(camera: Camera3D, screen_height := 1080.0, fov := 75.0) -> float:
	var viewport := camera.get_viewport()
	var pixels := viewport.get_visible_rect().size.y * viewport.get_stretch_transform().get_scale().y
	var scale := pixels * camera.get_camera_projection().y.y * tan(deg_to_rad(fov) / 2) / screen_height
	return Zoom.of_orthographic(1 / scale) if camera.projection == Camera3D.PROJECTION_ORTHOGONAL else scale


## For a MultiMesh of your own: the LOD bias with which a mesh has the detail that it has as a scene, and
## loses no parts up to [param distance]. The engine's LOD selection ignores the [param scale] inside a MultiMesh.
## Each mesh is measured once, on the main thread. Another thread that asks before then gets a bias that keeps
## the mesh's full detail, and so does a chunk that such a thread builds.
static func get_lod_bias(mesh: Mesh, scale: float, distance: float) -> float:
	return BillboardWorld._state.mesh_levels.lod_bias(mesh, scale, distance)


## Adds objects of one definition, with transforms in the world, and returns a handle for each. Handles
## outlive [method build]. [param model] may be null if there is a billboard, which is then drawn at any
## distance.
func add(id: String, model: BillboardModel, transforms: Array[Transform3D]) -> PackedInt32Array:
	var handles := BillboardWorld._state.new_handles(transforms.size(), _objects)
	_add_rows(id, model, handles, transforms)
	return handles


## Adds one object, which a built chunk shows at once, and returns its handle. That is never 0.
func add_object(id: String, model: BillboardModel, transform: Transform3D) -> int:
	return add(id, model, [transform])[0]


## Whether a handle is this chunk's, and its object has not been removed.
func has_object(handle: int) -> bool:
	return _objects.has(handle)


## This and the other edits act at once. With a stale handle they report an error and do nothing.
func remove_object(handle: int) -> void:
	if not _require(handle):
		return
	var place := _objects[handle]
	var kind := _kinds[place.x]
	_objects[kind.handles[-1]] = place
	_objects.erase(handle)
	kind.remove(place.y)
	if _drawing != null:
		_drawing.remove_row(kind, place.y)


func move_object(handle: int, transform: Transform3D) -> void:
	if not _require(handle):
		return
	var place := _objects[handle]
	var kind := _kinds[place.x]
	if kind.is_mirrored != (transform.basis.determinant() < 0):
		var color := kind.colors[place.y]
		var data := kind.custom_data[place.y]
		remove_object(handle)
		_add_rows(kind.id, kind.model, [handle], [transform])
		set_object_custom_data(handle, data)
		if kind.is_colored:
			set_object_color(handle, color)
		return
	kind.transforms[place.y] = transform
	if _drawing != null:
		_drawing.move_row(kind, place.y)


## The identity, with an error, for a stale handle.
func get_object_transform(handle: int) -> Transform3D:
	if not _require(handle):
		return Transform3D.IDENTITY
	return _kinds[_objects[handle].x].transforms[_objects[handle].y]


## Multiplies the model and the billboard, as [member BaseMaterial3D.albedo_color] would. Alpha is
## ignored. A model's [ShaderMaterial] gets it in COLOR, times the vertex's colour. Standard materials are copied when their
## definition first gets a colour, so later changes to them do not show.
func set_object_color(handle: int, color: Color) -> void:
	if not _require(handle):
		return
	var place := _objects[handle]
	var kind := _kinds[place.x]
	kind.colors[place.y] = Color(color, 1)
	if not kind.is_colored:
		kind.is_colored = true
		_refresh()
	if _drawing != null:
		_drawing.update_row(kind, place.y)


## Sets what the model's shaders read as INSTANCE_CUSTOM. The billboard does not get it.
func set_object_custom_data(handle: int, data: Color) -> void:
	if not _require(handle):
		return
	var place := _objects[handle]
	_kinds[place.x].custom_data[place.y] = data
	if _drawing != null:
		_drawing.update_row(_kinds[place.x], place.y)


## Draws what was added in a [member World3D.scenario], in place of what an earlier call drew. Call it
## again after a change of mode or with a reloaded atlas. A null or empty atlas leaves the models.
func build(atlas: BillboardAtlas, scenario: RID) -> void:
	var target := Batch.Target.new()
	target.scenario = scenario
	target.layers = layers
	target.cast_shadows = cast_shadows
	target.fade_length = fade_length
	target.models_only = mode == Mode.MODELS
	target.billboards_only = mode == Mode.BILLBOARDS
	var drawing := Drawing.new(atlas, target)
	drawing.refresh(distance_scale, lod_bias, far_distance, small_size)
	drawing.add_kinds(_kinds.filter(func(kind: Kind) -> bool: return kind.size() > 0))
	_drawing = drawing


## Stops drawing, and forgets what was added. All its handles are stale after that.
func clear() -> void:
	_drawing = null
	_kinds.clear()
	_objects.clear()


## The box that the built chunk is culled by. Distances are measured to its centre.
func get_box() -> AABB:
	return _drawing.get_box() if _drawing != null else AABB()


## From how far from the box's centre a definition is drawn only as billboards. [constant INF] if never.
func get_switch_distance(id: String) -> float:
	return _drawing.get_switch_distance(id) if _drawing != null else INF


func _add_rows(id: String, model: BillboardModel, handles: PackedInt32Array, transforms: Array[Transform3D]) -> void:
	for is_mirrored: bool in [false, true]:
		var own_handles := PackedInt32Array()
		var own_transforms: Array[Transform3D] = []
		for i in handles.size():
			if (transforms[i].basis.determinant() < 0) == is_mirrored:
				own_handles.append(handles[i])
				own_transforms.append(transforms[i])
		if own_handles.is_empty():
			continue
		var number := _find_kind(id, model, is_mirrored)
		var first := _kinds[number].size()
		for i in own_handles.size():
			_objects[own_handles[i]] = Vector2i(number, first + i)
		_kinds[number].append(own_handles, own_transforms)
		if _drawing != null:
			_drawing.add_rows(_kinds[number], first)


func _find_kind(id: String, model: BillboardModel, is_mirrored: bool) -> int:
	for number in _kinds.size():
		if _kinds[number].model == model and _kinds[number].id == id and _kinds[number].is_mirrored == is_mirrored:
			return number
	_kinds.append(Kind.new(id, model, is_mirrored))
	return _kinds.size() - 1


func _require(handle: int) -> bool:
	if not _objects.has(handle):
		push_error("bakeatlas: the chunk has no object %d: it was removed, or is another chunk's" % handle)
		return false
	return true


func _refresh() -> void:
	if _drawing != null:
		_drawing.refresh(distance_scale, lod_bias, far_distance, small_size)


## Never called. Naming its own class keeps this script, and so the scripts in drawing/chunk, alive until Godot 4.6
## reaches it at exit. Godot stops freeing scripts, and reports the rest as leaks, if one frees the next in its list.
static func _keep_loaded() -> Script:
	return BillboardChunk
