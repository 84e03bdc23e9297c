## Draws a finished buffer of one page's billboards.
@tool
extends "../chunk/batch.gd"

## A transform, a colour and custom data.
const _FLOATS_PER_ROW := 20

## The engine does not keep an override alive.
var _far_material: Material


func _init(target: Target, atlas: BillboardAtlas, page: int, are_cards: bool, rows: PackedFloat32Array, box: AABB) -> void:
	super(target)
	_multimesh.mesh = atlas.get_mesh(page)
	show_between(box, 0, INF)
	@warning_ignore("integer_division")
	_multimesh.instance_count = rows.size() / _FLOATS_PER_ROW
	_multimesh.buffer = rows
	_far_material = atlas.get_far_material(page) if are_cards else null
	if _far_material != null:
		RenderingServer.instance_geometry_set_material_override(_instance, _far_material.get_rid())
	# Global illumination would voxelize the mesh as it is before the shader places its corners.
	RenderingServer.instance_geometry_set_flag(_instance, RenderingServer.INSTANCE_FLAG_USE_BAKED_LIGHT, false)
