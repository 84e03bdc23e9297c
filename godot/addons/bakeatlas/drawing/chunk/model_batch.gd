## Draws one part of a kind's model. Each object has the slot of its row.
extends "batch.gd"

const ModelBatch := preload("model_batch.gd")
const MeshCopies := preload("mesh_copies.gd")
const MeshLevels := preload("../mesh_levels.gd")

## The strongest wind for which a model that leans into the picture is not culled.
const _MAX_WIND := 0.25

var _target: Target
var _kind: Kind
var _part: int
var _mesh: Mesh
var _inner: Transform3D
var _takes_linear: bool
## The begin and length of the fade, and whether colours show. They select the copy of the mesh, and are
## infinite until [method set_fade].
var _variant := Vector3.INF
## The scale of the largest object, and how much the mesh that is drawn sways.
var _scale := 1.0
var _sway := 0.0
## Casts the shadows of a fading copy, whose fade would use the distance to the light in a shadow pass.
var _shadow_batch: ModelBatch
## The engine measures a range to the centre of the box that it culls by. So this instance, which is on no layer, has the
## chunk's box and the range, and hides the models as their visibility parent.
var _gate: RID


func _init(target: Target, kind: Kind, part: int) -> void:
	super(target)
	_target = target
	_kind = kind
	_part = part
	_mesh = kind.model.meshes[part]
	_inner = kind.model.transforms[part]
	_takes_linear = target.is_linear and not MeshCopies.has_srgb_colors(_mesh)
	_multimesh.mesh = _mesh
	if kind.model._shadowless.has(part):
		_caster.setting = RenderingServer.SHADOW_CASTING_SETTING_OFF
	# The engine flips culling for a mirrored instance, but not for a mirrored transform inside a MultiMesh.
	if (_inner.basis.determinant() < 0) != kind.is_mirrored:
		_place = Transform3D.FLIP_X
		RenderingServer.instance_set_transform(_instance, _place)
	add_rows(kind, 0)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _gate.is_valid():
		RenderingServer.free_rid(_gate)


func add_rows(kind: Kind, first: int) -> void:
	_write(0 if _resize(kind.size()) else first, kind.size())
	if _shadow_batch != null:
		_shadow_batch.add_rows(kind, first)


func update_row(kind: Kind, row: int) -> void:
	_write(row, row + 1)
	if _shadow_batch != null:
		_shadow_batch.update_row(kind, row)


func remove_row(kind: Kind, row: int) -> void:
	_resize(kind.size())
	_write(row, mini(row + 1, kind.size()))
	if _shadow_batch != null:
		_shadow_batch.remove_row(kind, row)


## Draws up to [param end] metres from the centre of [param chunk_box], and is culled by its own [param box].
func show_until(box: AABB, chunk_box: AABB, end: float) -> void:
	show_between(box, 0, INF if end > 0 else 0.0)
	_caster.set_range(_scenario, chunk_box.get_center(), 0, end)
	if end < INF and not _gate.is_valid():
		_gate = _make_instance(_target)
		RenderingServer.instance_set_layer_mask(_gate, 0)
		RenderingServer.instance_geometry_set_cast_shadows_setting(_gate, RenderingServer.SHADOW_CASTING_SETTING_OFF)
		RenderingServer.instance_geometry_set_flag(_gate, RenderingServer.INSTANCE_FLAG_USE_BAKED_LIGHT, false)
		RenderingServer.instance_set_transform(_gate, _place)
	if _gate.is_valid():
		_set_range(_gate, chunk_box, end, INF)
		RenderingServer.instance_set_visibility_parent(_instance, _gate if end < INF else RID())
	if _shadow_batch != null:
		_shadow_batch.show_until(box, chunk_box, end)


func place(scenario: RID, transform: Transform3D) -> void:
	super(scenario, transform)
	if _shadow_batch != null:
		_shadow_batch.place(scenario, transform)


## Dithers out over [param length] metres from [param begin], or not at all with a length of 0.
func set_fade(begin: float, length: float) -> void:
	var variant := Vector3(begin, length, float(_kind.is_colored))
	if variant == _variant:
		return
	_set_variant(variant)
	if not _target.cast_shadows or _kind.model._shadowless.has(_part):
		return
	if length == 0:
		_shadow_batch = null
		_caster.setting = RenderingServer.SHADOW_CASTING_SETTING_ON
	elif _shadow_batch == null:
		_shadow_batch = ModelBatch.new(_target, _kind, _part)
		_shadow_batch._set_variant(Vector3.ZERO)
		_shadow_batch._caster.setting = RenderingServer.SHADOW_CASTING_SETTING_SHADOWS_ONLY
		_caster.setting = RenderingServer.SHADOW_CASTING_SETTING_OFF


## The engine's LOD selection ignores the scale inside a MultiMesh, so the bias includes it.
func set_detail(bias: float, largest_scale: float, lossless_until: float) -> void:
	var scale := largest_scale * MeshLevels.largest_scale(_inner.basis)
	_scale = largest_scale
	if _sway != 0:
		_set_margin()
	var needed := BillboardWorld._state.mesh_levels.lod_bias(_mesh, scale, lossless_until)
	RenderingServer.instance_geometry_set_lod_bias(_instance, bias * needed)
	if _shadow_batch != null:
		_shadow_batch.set_detail(bias, largest_scale, lossless_until)


func _set_variant(variant: Vector3) -> void:
	var is_first := _variant == Vector3.INF
	_variant = variant
	if is_first:
		BillboardWorld._state.materials.sways_changed.connect(_update_mesh)
		if variant == Vector3.ZERO and BillboardWorld._state.leaning.get_amount(_kind.id, _kind.sway) == 0:
			return
	# Copying reads the mesh back, which waits for the main thread and deadlocks if that is waiting for this one.
	if OS.get_thread_caller_id() == OS.get_main_thread_id():
		_update_mesh()
	else:
		_update_mesh.call_deferred()


func _update_mesh() -> void:
	var lean := _kind.model._get_lean(_part, _kind.id, _kind.sway)
	var mesh := MeshCopies.find(_mesh, _variant.x, _variant.y, _variant.z > 0, lean)
	if mesh != _multimesh.mesh:
		_multimesh.mesh = mesh
		_sway = absf(lean.w)
		_set_margin()


func _set_margin() -> void:
	var height := _scale * absf((_inner * _mesh.get_aabb()).end.y)
	RenderingServer.instance_set_extra_visibility_margin(_instance, _MAX_WIND * _sway * height)


func _write(first: int, end: int) -> void:
	for row: int in range(first, end):
		var color := _kind.colors[row]
		_multimesh.set_instance_transform(row, _place * _kind.transforms[row] * _inner)
		_multimesh.set_instance_color(row, color.srgb_to_linear() if _takes_linear else color)
		_multimesh.set_instance_custom_data(row, _kind.custom_data[row])
