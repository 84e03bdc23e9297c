## Decides which cells of a forest are drawn whole, and brings their patches up to date, a little in each frame.
##
## Along each path from the root, exactly one patch is shown. A cell that is divided keeps its patch until all those
## below it are ready, so no frame lacks an object or has it twice.
@tool
extends RefCounted

const Cameras := preload("cameras.gd")
const Catalogue := preload("catalogue.gd")
const Cell := preload("cell.gd")
const Contents := preload("contents.gd")
const Patch := preload("patch.gd")
const Plan := preload("plan.gd")

## A cell is drawn whole from this many of its sides away, and is only merged again this many farther.
const _WHOLE_FROM_SIDES := 0.5
const _HYSTERESIS_SIDES := 0.1
## Near a camera, a cell with more objects is divided. These leaves are what the engine culls, so smaller ones would
## cost draw calls, and larger ones vertices.
const _NEAR_CAPACITY := 128
## Elsewhere a leaf may have as many as can be packed in one step.
const _FAR_CAPACITY := 768
## The most billboards in one patch, which bounds the time that it takes to make.
const _MAX_ROWS := 32768
## An object that is written by itself takes as long as this many billboards that are copied in buffers.
const _ROWS_AN_OBJECT := 48
## The work within each of these distances of a camera comes before that beyond, until this share of a frame's time
## is used. The rest is left over so that a fast flight does not leave a trail of models behind.
const _RINGS: Dictionary[float, float] = {64: 0.6, 256: 0.8, 1024: 0.9, INF: 1}

var catalogue := Catalogue.new()
var cameras := Cameras.new()
var style: Plan.Style

var _root := Cell.new()
var _scenario: RID
var _transform: Transform3D
## The leaves that were edited since the last update, and are drawn by themselves.
var _edited: Dictionary[Cell, bool] = {}
var _deadline_usec: float
var _is_out_of_time: bool


## [param box] holds the origins.
func insert_many(handles: PackedInt32Array, origins: PackedVector3Array, box: AABB) -> void:
	_root = _root.grown_around(box)
	_root.append(handles, origins)
	_root.mark_changed()


func insert(handle: int, origin: Vector3) -> void:
	_root = _root.grown_around(AABB(origin, Vector3.ZERO))
	touch(origin)[-1].append([handle], [origin])


func erase(handle: int, origin: Vector3) -> void:
	var path := touch(origin)
	path.reverse()
	for cell in path:
		if cell.erase(handle):
			return


## Marks the cells that hold a point as changed, and returns them from the root down.
func touch(point: Vector3) -> Array[Cell]:
	var path := _root.find_path(point)
	var is_merged := false
	for cell in path:
		cell.mark_changed()
		is_merged = is_merged or (cell != path[-1] and (cell.patch != null or not cell.is_open))
	if not is_merged:
		_edited[path[-1]] = true
	return path


func find_objects(box: AABB) -> PackedInt32Array:
	var found := PackedInt32Array()
	_root.find_objects(box, found)
	return found


## With an empty [param scenario] nothing is drawn.
func place(scenario: RID, transform: Transform3D) -> void:
	if scenario != _scenario or transform != _transform:
		_scenario = scenario
		_transform = transform
		_root.place(scenario, transform)


func is_settled() -> bool:
	return _root.due >= cameras.travelled


## Shows the edits near the cameras, however long that takes. Then it works for about [param usec], and for at least one step.
func update(usec: float) -> void:
	_deadline_usec = INF
	_is_out_of_time = false
	for leaf in _edited:
		if leaf.handles.size() <= 2 * _NEAR_CAPACITY:
			_visit(leaf, false, INF)
	_edited.clear()
	var start := Time.get_ticks_usec()
	for ring in _RINGS:
		_deadline_usec = start + usec * _RINGS[ring]
		if _is_out_of_time:
			_check_time()
		_visit(_root, false, ring)


## [param is_covered] says that an ancestor's patch still draws the cell.
func _visit(cell: Cell, is_covered: bool, ring: float) -> void:
	if _is_out_of_time or cell.due >= cameras.travelled:
		return
	var distance := cameras.gap_to(cell.get_cube())
	if distance > ring and not is_covered:
		return
	var gap := distance - 2 * cell.half_side * (_WHOLE_FROM_SIDES + (_HYSTERESIS_SIDES if cell.is_open else 0.0))
	var due := cameras.after(absf(gap))
	var is_leaf := cell.is_leaf(_NEAR_CAPACITY)
	if gap >= 0 or is_leaf:
		if not _pack(cell):
			return
		var plan := Plan.new(cell.contents, style, cameras)
		if is_leaf:
			plan.choose_models(catalogue, cameras, cell.patch.plan if cell.patch != null else null)
		due = minf(due, plan.due)
		if is_leaf or (plan.is_far and _cost_in_rows(plan) <= _MAX_ROWS):
			_draw(cell, plan, is_covered)
			cell.due = due
			return
	cell.due = minf(due, _open(cell, is_covered, ring))


## Lets the children draw a cell. Returns when the first of them is due.
func _open(cell: Cell, is_covered: bool, ring: float) -> float:
	cell.is_open = true
	# What is sorted already follows the cameras first, however many new objects wait.
	if cell.handles:
		_visit_children(cell, is_covered, ring)
	if not _sort(cell):
		return -INF
	var due := _visit_children(cell, is_covered, ring)
	if cell.patch != null:
		if due == -INF:
			return due
		cell.patch = null
		cell.place(RID() if is_covered else _scenario, _transform)
	return due


func _visit_children(cell: Cell, is_covered: bool, ring: float) -> float:
	var due := INF
	for child: Cell in cell.children.values():
		_visit(child, is_covered or cell.patch != null, ring)
		due = minf(due, child.due)
	cell.drop_empty_children()
	return due


## Returns whether it has finished.
func _sort(cell: Cell) -> bool:
	while cell.handles:
		if _is_out_of_time:
			return false
		cell.sort_step()
		_check_time()
	cell.finish_sorting()
	return true


## Gives a cell, and all below it, their contents. Returns whether it has finished.
func _pack(cell: Cell) -> bool:
	if cell.contents != null and cell.contents.edition == catalogue.edition:
		return true
	if _is_out_of_time:
		return false
	if cell.is_leaf(_FAR_CAPACITY):
		cell.contents = catalogue.pack(cell.handles)
		_check_time()
		return cell.contents != null
	if not _sort(cell) or not cell.children.values().all(_pack):
		return false
	cell.drop_empty_children()
	cell.contents = Contents.new()
	cell.contents.edition = catalogue.edition
	for child: Cell in cell.children.values():
		cell.contents.include(child.contents)
	return true


func _draw(cell: Cell, plan: Plan, is_covered: bool) -> void:
	cell.close()
	if cell.patch != null and plan.draws_as(cell.patch.plan):
		cell.patch.plan = plan
		return
	cell.patch = Patch.new(plan, catalogue, cell.patch)
	cell.place(RID() if is_covered else _scenario, _transform)
	_check_time()


static func _cost_in_rows(plan: Plan) -> int:
	var objects := plan.contents.model_count + (plan.contents.small_count if plan.fade_out > 0 else 0)
	return plan.contents.row_count + _ROWS_AN_OBJECT * objects


func _check_time() -> void:
	_is_out_of_time = Time.get_ticks_usec() > _deadline_usec
