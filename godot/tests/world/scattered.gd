## Edits a forest and moves its cameras at random, and compares what it draws with a plain list.
extends "stage.gd"

const Batch := preload("res://addons/bakeatlas/drawing/chunk/batch.gd")
const Cell := preload("res://addons/bakeatlas/drawing/forest/cell.gd")
const Patch := preload("res://addons/bakeatlas/drawing/forest/patch.gd")

enum Tier { MODEL, BILLBOARD, FAR_BILLBOARD }

## The last has no billboard.
const _IDS: Array[String] = ["object.hut", "object.rock1", "relit.oak", "object.axe"]
const _ROUNDS := 24
## Far from the origin, and as tall as it is wide.
const _WORLD := AABB(Vector3(9000, -400, -20000), Vector3(800, 800, 800))
const _HYSTERESIS := 1.03

var _random := RandomNumberGenerator.new()
var _forest := BillboardForest.new()
var _cube := BillboardModel.from_mesh(BoxMesh.new())
var _second := Camera3D.new()
var _ids: Dictionary[int, String] = {}
var _transforms: Dictionary[int, Transform3D] = {}
var _faults: Dictionary[String, int] = {"missing or doubled": 0, "in the wrong tier": 0, "wrong in a box": 0}
var _seen: Array[int] = [0, 0, 0]
var _unsettled_frames := 0


func run() -> void:
	_random.seed = 1
	var other_view := SubViewport.new()
	other_view.size = Vector2i(8, 540)
	other_view.render_target_update_mode = UPDATE_DISABLED
	other_view.add_child(_second)
	size = Vector2i(8, 1080)
	_forest.atlas = atlas
	# The rocks are then small things, which are kept apart, but never far enough to fade.
	_forest.far_distance = 50000
	add_child(other_view)
	add_child(_forest)
	for number in _ROUNDS:
		_add_many(_IDS[number % _IDS.size()], 200)
		for edit in 40:
			_edit()
		_check_box()
		await settle(_forest)
		_check_tiers()
		_move_cameras(number)
		# One step a frame, so that the frames in between are seen.
		_forest.work_msec = 0
		for frame in 6:
			await get_tree().process_frame
			_unsettled_frames += int(not _forest._octree.is_settled())
			_check_each_is_drawn_once(_find_drawn())
		_forest.work_msec = 50
		await settle(_forest)
		_check_tiers()
		_check_box()
	for fault: String in _faults:
		report("objects of a random forest that are " + fault, _faults[fault])
	report("objects seen in the rarest tier", mini(_seen[0], mini(_seen[1], _seen[2])))
	report("frames seen before it settled", _unsettled_frames)
	_edit_without_pause()


## Objects that are edited in every frame ask for more work than a frame has time for. That must not hold up the others.
func _edit_without_pause() -> void:
	var restless: Array = _ids.keys().slice(0, 40)
	for handle: int in _ids.keys().slice(40, 80):
		_remove(handle)
	var first: int = restless[0]
	camera.position = _forest.transform * _transforms[first].origin
	_forest.work_msec = 0
	for frame in 100:
		for handle: int in restless:
			_forest.move_object(handle, _transforms[handle])
		# Each call takes one step.
		_forest._update(true)
	_faults = {"missing or doubled": 0, "in the wrong tier": 0}
	_check_tiers()
	report("faults while some objects are edited in every frame", _faults["missing or doubled"] + _faults["in the wrong tier"])


func _add_many(id: String, count: int) -> void:
	var transforms: Array[Transform3D] = []
	var clump := _somewhere().origin
	for object in count:
		transforms.append(_somewhere())
		if object % 2 == 0:
			transforms[-1].origin = clump.lerp(transforms[-1].origin, 0.1)
	var handles := _forest.add(id, _cube, transforms)
	for object in count:
		_ids[handles[object]] = id
		_transforms[handles[object]] = transforms[object]


func _edit() -> void:
	var handle: int = _ids.keys()[_random.randi() % _ids.size()]
	var place := _somewhere()
	match _random.randi() % 4:
		0:
			var added := _forest.add_object(_ids[handle], _cube, place)
			_ids[added] = _ids[handle]
			_transforms[added] = place
		1:
			_remove(handle)
		2:
			_transforms[handle] = place
			_forest.move_object(handle, place)
		3:
			_forest.set_object_color(handle, Color.RED)


func _remove(handle: int) -> void:
	_forest.remove_object(handle)
	_ids.erase(handle)
	_transforms.erase(handle)


## Steps, jumps, zooms, and moves the world under the cameras.
func _move_cameras(number: int) -> void:
	if number % 6 == 0:
		_forest.transform = Transform3D(Basis(Vector3.UP, _random.randf() * TAU) * _random.randf_range(0.5, 2), _somewhere().origin)
	for each: Camera3D in [camera, _second]:
		if number % 2 == 0:
			var beside: Transform3D = _transforms.values()[_random.randi() % _transforms.size()]
			each.position = _forest.transform * beside.origin
			each.fov = _random.randf_range(40, 90)
		each.position += Vector3(_random.randfn(), _random.randfn(), _random.randfn()) * 8


func _somewhere() -> Transform3D:
	var basis := Basis(Vector3.UP, _random.randf() * TAU) * _random.randf_range(0.5, 2)
	var spot := _WORLD.position + _WORLD.size * Vector3(_random.randf(), _random.randf(), _random.randf())
	return Transform3D(basis * Basis.FLIP_X if _random.randf() < 0.2 else basis, spot)


func _check_box() -> void:
	var box := AABB(_somewhere().origin, Vector3.ZERO).expand(_somewhere().origin)
	var wanted := PackedInt32Array(_ids.keys().filter(func(handle: int) -> bool: return box.has_point(_transforms[handle].origin)))
	var found := _forest.get_objects_in(box)
	wanted.sort()
	found.sort()
	_faults["wrong in a box"] += int(found != wanted)


func _check_each_is_drawn_once(drawn: Dictionary[Vector3, Array]) -> void:
	_faults["missing or doubled"] += absi(drawn.size() - _ids.size())
	for place: Transform3D in _transforms.values():
		_faults["missing or doubled"] += int(not drawn.has(place.origin) or drawn[place.origin].size() != 1)


func _check_tiers() -> void:
	var drawn := _find_drawn()
	_check_each_is_drawn_once(drawn)
	for handle in _ids:
		for tier: Tier in drawn.get(_transforms[handle].origin, []):
			_seen[tier] += 1
			_faults["in the wrong tier"] += int(not _is_allowed(tier, _ids[handle], _forest.transform * _transforms[handle]))


func _is_allowed(tier: Tier, id: String, place: Transform3D) -> bool:
	if not atlas.has_billboard(id):
		return tier == Tier.MODEL
	# The distance from which a screen of 1080 lines and 75 degrees shows it as large as either camera does.
	var distance := INF
	for each: Camera3D in [camera, _second]:
		var zoom := each.get_viewport().get_visible_rect().size.y / 1080 * tan(deg_to_rad(37.5)) / tan(deg_to_rad(each.fov / 2))
		distance = minf(distance, each.position.distance_to(place.origin) / zoom)
	var entry := atlas.get_entry(id)
	var scale := place.basis.y.length()
	var rounding := 0.05
	if tier == Tier.MODEL:
		return distance < entry.get_switch_distance(scale) * _HYSTERESIS + rounding
	var least := maxf(entry.get_switch_distance(scale), entry.get_far_distance(scale) if tier == Tier.FAR_BILLBOARD else 0.0)
	return distance > least - rounding


## The tiers in which each origin is drawn, read back from the MultiMeshes that are in the world.
func _find_drawn() -> Dictionary[Vector3, Array]:
	var drawn: Dictionary[Vector3, Array] = {}
	var cells: Array[Cell] = [_forest._octree._root]
	while cells:
		var cell: Cell = cells.pop_back()
		cells.append_array(cell.children.values())
		if cell.patch == null:
			continue
		for batch in cell.patch._billboards:
			_read(batch, Tier.BILLBOARD if batch.get("_far_material") == null else Tier.FAR_BILLBOARD, drawn)
		for group: Patch.Group in cell.patch._groups.values():
			_read(group.batches[0], Tier.MODEL, drawn)
	return drawn


func _read(batch: Batch, tier: Tier, drawn: Dictionary[Vector3, Array]) -> void:
	if batch._scenario != find_world_3d().scenario:
		return
	var multimesh := batch._multimesh
	for row in multimesh.visible_instance_count if multimesh.visible_instance_count >= 0 else multimesh.instance_count:
		var tiers: Array = drawn.get_or_add(batch._place * multimesh.get_instance_transform(row).origin, [])
		tiers.append(tier)
