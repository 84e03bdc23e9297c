## The MultiMeshes that draw one cell of a forest, for as long as this is kept.
@tool
extends RefCounted

const Batch := preload("../chunk/batch.gd")
const Billboards := preload("billboards.gd")
const Catalogue := preload("catalogue.gd")
const Contents := preload("contents.gd")
const Drawing := preload("../chunk/drawing.gd")
const Extent := preload("../chunk/extent.gd")
const Kind := preload("../chunk/kind.gd")
const ModelBatch := preload("../chunk/model_batch.gd")
const Objects := preload("objects.gd")
const Patch := preload("patch.gd")
const Plan := preload("plan.gd")
const Species := preload("species.gd")

var plan: Plan

## By species, and whether the objects are mirrored and whether they fade.
var _groups: Dictionary[Vector3i, Group] = {}
var _billboards: Array[Batch] = []


## The models that share their MultiMeshes.
class Group:
	var kind: Kind
	var batches: Array[ModelBatch] = []
	## All that the batches were made from.
	var source: Array


## Takes over the models of [param old] that are still right. That may be null.
func _init(new_plan: Plan, catalogue: Catalogue, old: Patch) -> void:
	plan = new_plan
	var whole := Contents.new()
	plan.contents.join_into(whole)
	if plan.near:
		whole.rows.clear()
		_add_objects(plan.contents.handles, catalogue, whole)
	else:
		# Contents that took several frames to gather may name objects that are gone.
		_add_objects(Array(whole.models + whole.small).filter(catalogue.objects.has), catalogue, whole)
	var are_cards := plan.is_far or not plan.contents.has_impostors
	for page in whole.rows:
		_billboards.append(Billboards.new(plan.style.target, catalogue.atlas, page, are_cards, whole.rows[page], plan.contents.box))
	for key in _groups:
		var group := _groups[key]
		var species := catalogue.species[key.x]
		var fade_out := plan.fade_out * key.z
		group.source = [plan.style, species.entry, fade_out, group.kind.transforms, group.kind.colors, group.kind.custom_data]
		if old != null and old._groups.has(key) and old._groups[key].source == group.source:
			_groups[key] = old._groups[key]
		else:
			_draw_models(group, species, fade_out)


## With an empty [param scenario] it is not drawn.
func place(scenario: RID, transform: Transform3D) -> void:
	for batch in _billboards:
		batch.place(scenario, transform)
	for group: Group in _groups.values():
		for batch in group.batches:
			batch.place(scenario, transform)


## Puts each object in a group, or in the buffers of [param whole].
func _add_objects(handles: PackedInt32Array, catalogue: Catalogue, whole: Contents) -> void:
	for handle in handles:
		var is_small := whole.small.has(handle)
		if is_small and plan.fade_out == 0:
			continue
		var block := catalogue.objects.get_block(handle)
		var row := handle % Objects.ROWS
		var species := catalogue.species[block.species[row]]
		var transform := block.transforms[row]
		var color := block.colors[row] if block.colors else Color.WHITE
		if species.entry != null and not plan.near.has(handle):
			catalogue.append_row(whole.rows, species, transform, color, plan.fade_out if is_small else 0.0)
		elif species.model != null:
			var kind := _find_kind(Vector3i(block.species[row], int(transform.basis.determinant() < 0), int(is_small)), species)
			kind.handles.append(handle)
			kind.transforms.append(transform)
			kind.colors.append(color)
			kind.custom_data.append(block.custom_data[row] if block.custom_data else Kind.NO_CUSTOM_DATA)


func _find_kind(key: Vector3i, species: Species) -> Kind:
	if not _groups.has(key):
		_groups[key] = Group.new()
		_groups[key].kind = Kind.new(species.id, species.model, key.y == 1)
		_groups[key].kind.is_colored = species.is_colored
	return _groups[key].kind


func _draw_models(group: Group, species: Species, fade_out: float) -> void:
	var extent := Extent.new(species.model.get_bounds(), species.box)
	extent.update(group.kind.transforms, 0, group.kind.size())
	var lossless_until := 0.0
	if species.entry != null:
		lossless_until = species.entry.get_switch_distance(extent.largest_scale) * plan.style.distance_scale
	for part in species.model.meshes.size():
		var batch := ModelBatch.new(plan.style.target, group.kind, part)
		batch.set_fade(fade_out, fade_out * Drawing._FADE_OUT_SHARE)
		batch.set_detail(plan.style.lod_bias, extent.largest_scale, lossless_until)
		batch.show_until(extent.models, extent.box, INF)
		species.mesh_copies[Vector2i(part, int(fade_out > 0))] = batch.get_mesh()
		group.batches.append(batch)
