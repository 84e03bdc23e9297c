## Draws the billboards of several kinds that share a page.
extends "batch.gd"

const InstanceBuffer := preload("../instance_buffer.gd")

## The distance from which the page's far material is used, if it has one. It applies at the next [method show_between].
var far_from := INF

var _is_linear: bool
## Draws the same MultiMesh with the far material.
var _far_instance: RID
var _far_caster: BillboardCaster
var _members: Dictionary[Kind, Member] = {}
## For each instance slot, the member and the row that it draws.
var _owners: Array[Member] = []
var _rows := PackedInt32Array()


class Member:
	var kind: Kind
	var index: int
	## Where it fades in, over what length, and where it fades out.
	var fades := Vector3.ZERO
	## The instance slot of each row.
	var slots := PackedInt32Array()


func _init(target: Target, mesh: Mesh, far_material: Material) -> void:
	super(target)
	_is_linear = target.is_linear
	_multimesh.mesh = mesh
	if far_material == null:
		return
	_far_instance = _make_instance(target)
	RenderingServer.instance_geometry_set_material_override(_far_instance, far_material.get_rid())
	_far_caster = BillboardCaster.new(_far_instance)
	_far_caster.setting = _caster.setting


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _far_instance.is_valid():
		RenderingServer.free_rid(_far_instance)


func show_between(box: AABB, begin: float, end: float) -> void:
	var far := end if _far_caster == null else minf(maxf(far_from, begin), end)
	super(box, begin, far)
	if _far_caster != null:
		_set_range(_far_instance, box, far, end)
		_far_caster.set_range(_scenario, box.get_center(), far, end)


## Draws these kinds and no others. Each comes with its entry's index.
func set_kinds(indices: Dictionary[Kind, int]) -> void:
	for kind: Kind in _members.keys():
		if not indices.has(kind):
			for row: int in range(_members[kind].slots.size() - 1, -1, -1):
				remove_row(kind, row)
			_members.erase(kind)
	var first := _owners.size()
	for kind in indices:
		if not _members.has(kind):
			_members[kind] = Member.new()
			_members[kind].kind = kind
			_members[kind].index = indices[kind]
			_take_slots(_members[kind], 0)
	_write_from(first)


## 0 means no fade. A billboard that fades out is gone a little after [param out_begin].
func set_fades(kind: Kind, in_begin: float, in_length: float, out_begin: float) -> void:
	var member := _members[kind]
	var fades := Vector3(in_begin, in_length, out_begin)
	if fades != member.fades:
		member.fades = fades
		for slot in member.slots:
			_write(slot)


func add_rows(kind: Kind, first: int) -> void:
	var first_slot := _owners.size()
	_take_slots(_members[kind], first)
	_write_from(first_slot)


func update_row(kind: Kind, row: int) -> void:
	_write(_members[kind].slots[row])


func remove_row(kind: Kind, row: int) -> void:
	var member := _members[kind]
	var freed := member.slots[row]
	# The kind has moved its last row to this one.
	member.slots[row] = member.slots[-1]
	_rows[member.slots[row]] = row
	member.slots.resize(member.slots.size() - 1)
	var last := _owners.size() - 1
	if freed != last:
		_owners[freed] = _owners[last]
		_rows[freed] = _rows[last]
		_owners[freed].slots[_rows[freed]] = freed
		_write(freed)
	_owners.resize(last)
	_rows.resize(last)
	_resize(last)


## Global illumination would voxelize the mesh as it is before the shader places its corners.
func _make_instance(target: Target) -> RID:
	var instance := super(target)
	RenderingServer.instance_geometry_set_flag(instance, RenderingServer.INSTANCE_FLAG_USE_BAKED_LIGHT, false)
	return instance


func _take_slots(member: Member, first_row: int) -> void:
	for row: int in range(first_row, member.kind.size()):
		member.slots.append(_owners.size())
		_owners.append(member)
		_rows.append(row)


func _write_from(first: int) -> void:
	for slot: int in range(0 if _resize(_owners.size()) else first, _owners.size()):
		_write(slot)


func _write(slot: int) -> void:
	var member := _owners[slot]
	var color := member.kind.colors[_rows[slot]]
	_multimesh.set_instance_transform(slot, member.kind.transforms[_rows[slot]])
	_multimesh.set_instance_color(slot, Color(color.srgb_to_linear() if _is_linear else color, member.fades.z))
	_multimesh.set_instance_custom_data(slot, InstanceBuffer.custom_data(member.index, member.fades.x, member.fades.y, true))
