## A whole world's trees, rocks and houses in one node: each is its model when it is near, and its billboard
## (impostor) when it is far.
##
## Put a level's scenes, meshes and MultiMeshes below it, and click Bake Billboards. They keep their collision, scripts and
## groups, and only their drawing changes. A script can also add objects that have no nodes:
## [codeblock]
## var forest := BillboardForest.new()
## add_child(forest)
## var palms := forest.add("object.palm", palm_model, palm_transforms)
## forest.remove_object(palms[3])
## [/codeblock]
## Far objects are merged into few draw calls. The work is spread over frames, and what is near a camera comes first.
## It goes on while the game is paused. Use the forest from the main thread.
## Until a part of the work is done, that part keeps its earlier picture, so no object is missing or drawn twice.
## Hiding, moving, turning or scaling the forest itself shows in the same frame.
##
## Each object switches by itself, at [method BillboardEntry.get_switch_distance] for its scale, and without a cross-fade.
## With several cameras, it is a model if any of them needs that. An orthographic camera keeps a model only if it is in
## or near the picture, and its billboard would be blurred at that zoom.
##
## To notice a move, the forest gives each placed mesh an internal child. That child is not saved or duplicated, and
## [method Node.find_children] lists it only if its [code]owned[/code] is false. A placed MultiMesh is read within one
## frame, and again whenever it is hidden, shown or moved.
## After you edit a placed tree's own scene or replace its file, the tree keeps its old billboard until the next bake.
@tool
class_name BillboardForest
extends Node3D

const Cameras := preload("drawing/forest/cameras.gd")
const Octree := preload("drawing/forest/octree.gd")
const Placed := preload("drawing/placed/placed.gd")
const Plan := preload("drawing/forest/plan.gd")

## The camera that the distances are measured from, besides the current ones of all viewports that show this world.
## Another viewport's camera counts only if it shows the objects' render layers.
## By default it is that of the forest's viewport.
@export var camera: Camera3D:
	get:
		if is_instance_valid(camera):
			return camera
		return get_viewport().get_camera_3d() if is_inside_tree() and not Engine.is_editor_hint() else null
## Whether objects are models near and billboards far, or one of the two at any distance.
@export var mode := BillboardChunk.Mode.MIXED
## Whether the objects that the forest draws cast shadows.
@export var cast_shadows := true
## The render layers of the objects that a script adds. The nodes below the forest keep their own.
@export_flags_3d_render var layers := 1
## Multiplies the distances of the switch and [member far_distance]. Each camera's lens and screen count already.
## If the settings have another auto.screenHeight or auto.fov, set it to what [method BillboardChunk.get_distance_scale]
## gives with those two, divided by what it gives without them.
@export var distance_scale := 1.0
## Multiplies the detail of the models, as [member BillboardChunk.lod_bias].
@export var lod_bias := 1.0
## Above 0, small things fade out from this distance on, and are gone a fifth farther.
## A model with a [ShaderMaterial] does not fade, and disappears together with the objects around it.
@export var far_distance := 0.0
## An object is small if its longest side, in the forest's own space, is below this. With [constant INF], all are.
@export var small_size := 4.0
## About how many milliseconds of each frame it may work for. Raise it behind a loading screen.
## While it looks at newly placed nodes, as after a level has loaded, it takes a quarter of each frame if that is more.
@export var work_msec := 2.0

## By default, and after null is set, the project's cache as [BillboardMesh] shares it, which follows a rebake.
## Objects that have no billboard in it stay models.
var atlas: BillboardAtlas:
	get:
		return atlas if atlas != null else _default_atlas.get_atlas()

var _octree := Octree.new()
## An empty mesh, which finds the project's newest atlas.
var _default_atlas := BillboardMesh.new()
## Follows the nodes below it. Null outside the tree.
var _placed: Placed
var _has_drawn := true
var _worked_usec := 0


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			# Unlike _process, these also run while the game is paused. frame_pre_draw comes after all scripts and tweens.
			RenderingServer.frame_pre_draw.connect(_before_drawing)
			get_tree().process_frame.connect(_start_frame)
			_placed = Placed.new(self)
		NOTIFICATION_EXIT_TREE:
			RenderingServer.frame_pre_draw.disconnect(_before_drawing)
			get_tree().process_frame.disconnect(_start_frame)
			_octree.place(RID(), Transform3D.IDENTITY)
			_placed.dismiss()
			_placed = null


func _get_configuration_warnings() -> PackedStringArray:
	return PackedStringArray(_placed.warnings.read(self).values() if _placed != null else [])


## Adds objects of one definition, with transforms in the forest's own space, and returns a handle for each.
## [param model] may be null if there is a billboard, which is then drawn at any distance. A transform that is not
## finite is left out with an error, and its handle is 0.
## The call only checks and copies the transforms, in any order. The objects appear over the next frames.
func add(id: String, model: BillboardModel, transforms: Array[Transform3D]) -> PackedInt32Array:
	if transforms.is_empty():
		return PackedInt32Array()
	var box := AABB(transforms[0].origin, Vector3.ZERO)
	var origins := PackedVector3Array()
	for each in transforms:
		if not each.is_finite():
			return PackedInt32Array(transforms.map(func(one: Transform3D) -> int: return add_object(id, model, one)))
		box = box.expand(each.origin)
		origins.append(each.origin)
	var handles := _octree.catalogue.add(id, model, transforms)
	_octree.insert_many(handles, origins, box)
	return handles


## Adds one object and returns its handle, which is 0 only after an error.
func add_object(id: String, model: BillboardModel, object_transform: Transform3D) -> int:
	return _octree.add(id, model, object_transform) if _require_finite(id, object_transform) else 0


## Whether a handle is this forest's, and its object has not been removed.
func has_object(handle: int) -> bool:
	return _octree.catalogue.objects.has(handle)


## Near a camera, this and the other edits show in the next frame. With a stale handle they report an error and do nothing.
func remove_object(handle: int) -> void:
	if _require(handle):
		_octree.remove(handle)


func move_object(handle: int, object_transform: Transform3D) -> void:
	if _require(handle) and _require_finite(_octree.catalogue.species_of(handle).id, object_transform):
		_octree.erase(handle, get_object_transform(handle).origin)
		_octree.catalogue.objects.set_transform(handle, object_transform)
		_octree.insert(handle, object_transform.origin)


## The identity, with an error, for a stale handle.
func get_object_transform(handle: int) -> Transform3D:
	return _octree.catalogue.objects.get_transform(handle) if _require(handle) else Transform3D.IDENTITY


## As [method BillboardChunk.set_object_color].
func set_object_color(handle: int, color: Color) -> void:
	if _require(handle):
		_octree.catalogue.set_color(handle, Color(color, 1))
		_octree.touch(get_object_transform(handle).origin)


## Sets what the model's shaders read as INSTANCE_CUSTOM. The billboard does not get it.
func set_object_custom_data(handle: int, data: Color) -> void:
	if _require(handle):
		_octree.catalogue.objects.set_custom_data(handle, data)
		_octree.touch(get_object_transform(handle).origin)


## Removes all objects that were added, whose handles are stale after that.
func clear() -> void:
	_octree = Octree.new()


## The handles, in no order, of the objects whose origins are in a box of the forest's own space.
func get_objects_in(box: AABB) -> PackedInt32Array:
	return _octree.find_objects(box.abs())


## Whether the next frame shows all that was added or placed, as it should be from where the cameras are now. It does this
## frame's share of the work first, so that it also becomes true while a camera moves.
func is_settled() -> bool:
	if _placed == null:
		return true
	_update(false)
	var octrees: Array[Octree] = _placed.stage.octrees.values()
	if _octree.catalogue.species:
		octrees.append(_octree)
	var is_placed := _placed.is_empty() or not is_visible_in_tree() or _placed.is_settled() and _placed.stage.atlas == atlas
	return is_placed and octrees.all(func(octree: Octree) -> bool: return octree.is_settled() and octree.catalogue.atlas == atlas)


func _start_frame() -> void:
	# A game that is headless or minimized draws no frames.
	if not _has_drawn:
		_update(true)
	_has_drawn = false
	_worked_usec = 0


func _before_drawing() -> void:
	_has_drawn = true
	_update(true)


## [param is_last] says that the frame has no later chance to show an edit.
func _update(is_last: bool) -> void:
	if is_last:
		_placed.sweep()
	# While it is hidden it draws no billboards, so changes to its nodes can wait.
	if not _placed.is_empty() and is_visible_in_tree():
		_placed.update(atlas, 1000 * work_msec)
	var stage := _placed.stage
	for own_layers in stage.octrees:
		_update_octree(stage.octrees[own_layers], stage.atlas, own_layers, is_last)
		if stage.is_edited:
			stage.octrees[own_layers].finish()
		stage.octrees[own_layers].catalogue.near_nodes.announce()
	stage.is_edited = false
	# Until an atlas has its manifest, the forest goes on with the one before, or waits if there was none.
	if _octree.catalogue.species and (_octree.style != null or atlas.is_ready()):
		_update_octree(_octree, atlas, layers, is_last)


func _update_octree(octree: Octree, own_atlas: BillboardAtlas, own_layers: int, is_last: bool) -> void:
	var start := Time.get_ticks_usec()
	if own_atlas.is_ready() and octree.catalogue.configure(own_atlas, mode, small_size if far_distance > 0 else 0.0):
		octree.cameras.make_all_due()
	_apply_style(octree, own_layers)
	octree.place(get_world_3d().scenario if is_visible_in_tree() else RID(), global_transform)
	octree.cameras.follow(Cameras.find(self, camera, own_layers), global_transform, distance_scale)
	if is_last or _worked_usec < 1000 * work_msec:
		octree.update(1000 * work_msec - _worked_usec)
	_worked_usec += Time.get_ticks_usec() - start


func _apply_style(octree: Octree, own_layers: int) -> void:
	var properties := [cast_shadows, own_layers, lod_bias, distance_scale, far_distance]
	if octree.style != null and properties == octree.style.source:
		return
	octree.style = Plan.Style.new()
	octree.style.source = properties
	octree.style.target.cast_shadows = cast_shadows
	octree.style.target.layers = own_layers
	octree.style.lod_bias = lod_bias
	octree.style.distance_scale = distance_scale
	octree.style.far_distance = far_distance
	octree.cameras.make_all_due()


func _require(handle: int) -> bool:
	if not has_object(handle):
		push_error("bakeatlas: the forest has no object %d: it was removed, or is another forest's" % handle)
		return false
	return true


static func _require_finite(id: String, object_transform: Transform3D) -> bool:
	if not object_transform.is_finite():
		push_error('bakeatlas: the forest cannot place "%s" by a transform that is not finite: %s' % [id.c_escape(), object_transform])
		return false
	return true


## Never called. See BillboardChunk._keep_loaded.
static func _keep_loaded() -> Script:
	return BillboardForest
