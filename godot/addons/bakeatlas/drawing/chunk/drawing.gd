## A built chunk: which MultiMeshes draw its kinds, and between which distances.
extends RefCounted

const Batch := preload("batch.gd")
const BillboardBatch := preload("billboard_batch.gd")
const Extent := preload("extent.gd")
const Kind := preload("kind.gd")
const ModelBatch := preload("model_batch.gd")
const Zoom := preload("../zoom.gd")

## Kinds switch together if their distances are within this ratio, which bounds the MultiMeshes made.
const _STAGE_RATIO := 1.5
## Small things fade out over this share of their distance. instance.gdshaderinc has the same number.
const _FADE_OUT_SHARE := 0.2
## Compatibility keeps an instance's colour and custom data as 16-bit floats, which overflow soon after this.
const _MAX_METRES := 60000.0
## A cross-fade copies its meshes for each distance, so the scales of its objects count in steps of this ratio.
const _FADE_SCALE_STEP := 1.2

var _atlas: BillboardAtlas
var _target: Batch.Target
## The chunk's properties that can change without a build.
var _scale: float
var _lod_bias: float
var _far: float
var _small_size: float
## The kinds that have objects.
var _drawn: Dictionary[Kind, Drawn] = {}
## Each page's stages, from the nearest.
var _pages: Dictionary[int, Array] = {}
## Ranges are measured to the centre of an instance's box, so all instances that have a range get this one.
var _box: AABB


## What is drawn for one kind.
class Drawn:
	var kind: Kind
	## Null if the atlas has no billboard for it.
	var entry: BillboardEntry
	## Where the billboard of its largest object is sharp enough, before the chunk's scale: 0 for always, and INF for never.
	var distance := INF
	## The model's longest side.
	var size: float
	## Where its models end, from the centre.
	var end: float
	var extent: Extent
	var models: Array[ModelBatch] = []
	## The model batches, and the billboard batches that include this kind.
	var batches: Array[Batch] = []


## Kinds of one page that switch together. The batch holds the billboards of the stages before it too,
## so a page is always one draw call.
class Stage:
	## The kinds that switch at this stage, and those together with all earlier stages'.
	var own: Array[Drawn] = []
	var held: Array[Drawn] = []
	var batch: BillboardBatch


func _init(atlas: BillboardAtlas, target: Batch.Target) -> void:
	_atlas = atlas
	_target = target


## Starts to draw kinds that it does not draw yet.
func add_kinds(kinds: Array[Kind]) -> void:
	for kind in kinds:
		_drawn[kind] = _describe(kind)
	_arrange()


func add_rows(kind: Kind, first: int) -> void:
	if not _drawn.has(kind):
		add_kinds([kind])
		return
	for batch in _drawn[kind].batches:
		batch.add_rows(kind, first)
	if _drawn[kind].extent.update(kind.transforms, first, kind.size()):
		_follow_extent(_drawn[kind])


func update_row(kind: Kind, row: int) -> void:
	for batch in _drawn[kind].batches:
		batch.update_row(kind, row)


func move_row(kind: Kind, row: int) -> void:
	update_row(kind, row)
	if _drawn[kind].extent.update(kind.transforms, row, row + 1):
		_follow_extent(_drawn[kind])


## Call it after [method Kind.remove].
func remove_row(kind: Kind, row: int) -> void:
	var drawn := _drawn[kind]
	for batch in drawn.batches:
		batch.remove_row(kind, row)
	if kind.size() == 0:
		_drawn.erase(kind)
		_arrange()
		return
	var has_end_changed := drawn.extent.update(kind.transforms, kind.size(), kind.size() + 1)
	if drawn.extent.update(kind.transforms, row, row + 1) or has_end_changed:
		_follow_extent(drawn)


## Also call it when a kind gets its first colour.
func refresh(scale: float, lod_bias: float, far: float, small_size: float) -> void:
	_scale = scale
	_lod_bias = lod_bias
	_far = far
	_small_size = small_size
	_set_ranges()


func get_box() -> AABB:
	return _box if not _drawn.is_empty() else AABB()


func get_switch_distance(id: String) -> float:
	var ends: Array[float] = []
	for kind in _drawn:
		if kind.id == id:
			ends.append(_drawn[kind].end)
	return INF if ends.is_empty() else ends.max()


func _describe(kind: Kind) -> Drawn:
	var drawn := Drawn.new()
	drawn.kind = kind
	var box := kind.model.get_bounds() if kind.model != null else AABB()
	drawn.size = box.get_longest_axis_size()
	if _atlas != null and _atlas.has_billboard(kind.id):
		drawn.entry = _atlas.get_entry(kind.id)
		drawn.size = drawn.entry.bounds.get_longest_axis_size()
	kind.sway = drawn.entry.sway if drawn.entry != null else 0.0
	drawn.extent = Extent.new(box, box.merge(drawn.entry.reach) if drawn.entry != null else box)
	drawn.extent.update(kind.transforms, 0, kind.size())
	drawn.distance = _find_distance(drawn)
	if kind.model != null and drawn.distance > 0:
		for part in kind.model.meshes.size():
			drawn.models.append(ModelBatch.new(_target, kind, part))
	return drawn


func _find_distance(drawn: Drawn) -> float:
	if drawn.entry == null or _target.models_only:
		return INF
	if _target.billboards_only or drawn.kind.model == null:
		return 0
	var larger := maxf(drawn.extent.largest_scale / drawn.entry.scale, 1)
	if _target.fade_length > 0:
		# Rounding can make a rotation's scale a little more than 1.
		larger = pow(_FADE_SCALE_STEP, ceilf(log(larger) / log(_FADE_SCALE_STEP) - 1e-3))
	return drawn.entry.get_switch_distance(drawn.entry.scale * larger)


func _follow_extent(drawn: Drawn) -> void:
	var before := drawn.distance
	drawn.distance = _find_distance(drawn)
	if drawn.distance == before:
		_set_ranges()
	else:
		_arrange()


## Sorts the kinds into stages. Batches keep the billboards that they already hold.
func _arrange() -> void:
	var by_page: Dictionary[int, Array] = {}
	for drawn: Drawn in _drawn.values():
		drawn.batches.assign(drawn.models)
		if drawn.distance < INF:
			var on_page: Array = by_page.get_or_add(drawn.entry.page, [])
			on_page.append(drawn)
	var old_pages := _pages
	_pages = {}
	for page in by_page:
		var old: Array = old_pages.get(page, [])
		_pages[page] = _to_stages(by_page[page])
		var indices: Dictionary[Kind, int] = {}
		for stage: Stage in _pages[page]:
			var before: Stage = old.pop_front()
			stage.batch = before.batch if before != null else _make_batch(page)
			for drawn in stage.held:
				indices[drawn.kind] = drawn.entry.index
				drawn.batches.append(stage.batch)
			stage.batch.set_kinds(indices)
	_set_ranges()


func _make_batch(page: int) -> BillboardBatch:
	return BillboardBatch.new(_target, _atlas.get_mesh(page), _atlas.get_far_material(page))


## In a cross-fade each billboard knows its own distance, so one stage holds them all.
func _to_stages(on_page: Array) -> Array[Stage]:
	on_page.sort_custom(func(a: Drawn, b: Drawn) -> bool: return a.distance < b.distance)
	var stages: Array[Stage] = []
	for drawn: Drawn in on_page:
		if stages.is_empty() or (_target.fade_length <= 0 and drawn.distance > stages[-1].own[0].distance * _STAGE_RATIO):
			var next := Stage.new()
			if not stages.is_empty():
				next.held.assign(stages[-1].held)
			stages.append(next)
		stages[-1].own.append(drawn)
		stages[-1].held.append(drawn)
	return stages


func _set_ranges() -> void:
	var is_first := true
	for drawn: Drawn in _drawn.values():
		_box = drawn.extent.box if is_first else _box.merge(drawn.extent.box)
		is_first = false
	for drawn: Drawn in _drawn.values():
		if drawn.distance == INF:
			_show_models(drawn, INF, INF)
	for stages: Array[Stage] in _pages.values():
		if _target.fade_length > 0:
			_set_fading_ranges(stages[0])
		else:
			_set_switching_ranges(stages)


func _set_switching_ranges(stages: Array[Stage]) -> void:
	var spread := _spread(stages[-1].held)
	var end := INF
	for number: int in range(stages.size() - 1, -1, -1):
		var stage := stages[number]
		var distance := _zoomed(stage.own[-1].distance)
		var begin := distance + spread if distance > 0 else 0.0
		for drawn in stage.own:
			_show_models(drawn, begin, INF)
		for drawn in stage.held:
			stage.batch.set_fades(drawn.kind, 0, 0, _fade_out(drawn))
		_show_billboards(stage, begin, end)
		end = begin


## The shaders cross-fade by dithering (screen-door transparency). The ranges only cull what is fully faded out.
func _set_fading_ranges(stage: Stage) -> void:
	for drawn in stage.own:
		var begin := minf(ceilf(_zoomed(drawn.distance)), _MAX_METRES)
		stage.batch.set_fades(drawn.kind, begin, _target.fade_length if begin > 0 else 0.0, _fade_out(drawn))
		_show_models(drawn, begin + _target.fade_length + _radius() if begin > 0 else 0.0, begin if begin > 0 else INF)
	_show_billboards(stage, maxf(_zoomed(stage.own[0].distance) - _radius(), 0), INF)


func _show_billboards(stage: Stage, begin: float, end: float) -> void:
	var cull_distance := 0.0
	var far := 0.0
	for drawn in stage.held:
		cull_distance = maxf(cull_distance, _cull_distance(drawn))
		far = maxf(far, drawn.entry.get_far_distance(drawn.extent.largest_scale))
	stage.batch.far_from = _zoomed(far) + _spread(stage.held)
	stage.batch.show_between(_box, begin, minf(end, cull_distance))


## [param cross_fade] is where a cross-fade begins, or INF.
func _show_models(drawn: Drawn, end: float, cross_fade: float) -> void:
	drawn.end = end
	var fade := Vector2(cross_fade, _target.fade_length) if cross_fade < INF else Vector2.ZERO
	var fade_out := _fade_out(drawn)
	if fade_out > 0 and fade_out < minf(cross_fade, end + _radius()):
		fade = Vector2(fade_out, fade_out * _FADE_OUT_SHARE)
	# The engine's LOD selection already accounts for zoom and resolution, so the scale is divided out again.
	var lossless_until := drawn.entry.distance if drawn.entry != null else 0.0
	if end < INF and _scale > 0:
		lossless_until = end / _scale
	for batch in drawn.models:
		batch.set_fade(fade.x, fade.y)
		batch.set_detail(_lod_bias, drawn.extent.largest_scale, lossless_until)
		batch.show_until(drawn.extent.models, _box, minf(end, _cull_distance(drawn)))


## Where a kind starts to fade out, or 0 if it never does.
func _fade_out(drawn: Drawn) -> float:
	if _far <= 0 or drawn.size * drawn.extent.largest_scale >= _small_size:
		return 0
	return clampf(ceilf(_zoomed(_far)), 1, _MAX_METRES)


func _zoomed(metres: float) -> float:
	return Zoom.apply(metres, _scale)


## The distance from the centre beyond which nothing of a kind shows.
func _cull_distance(drawn: Drawn) -> float:
	var fade_out := _fade_out(drawn)
	return fade_out * (1 + _FADE_OUT_SHARE) + _radius() if fade_out > 0 else INF


func _radius() -> float:
	return _box.size.length() / 2


## How far from the centre an object can stand.
func _spread(kinds: Array[Drawn]) -> float:
	var spread := 0.0
	for drawn in kinds:
		var origins := drawn.extent.origins
		spread = maxf(spread, ((origins.get_center() - _box.get_center()).abs() + origins.size / 2).length())
	return spread
