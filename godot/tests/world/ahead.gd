## Counts the pipelines that frames have to wait for. It has to be the first suite, so that nothing is compiled yet.
extends "stage.gd"

const _MSAA_SETTING := "rendering/anti_aliasing/quality/msaa_3d"


func run() -> void:
	aim(16, 50)
	await atlas.loaded
	report("pipelines compiled while loading", RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_PIPELINE_COMPILATIONS_MESH))
	report("pipelines that the first billboards wait for", await _count_late_pipelines())
	await BillboardAtlas.prepare_msaa(MSAA_4X)
	msaa_3d = MSAA_4X
	report("pipelines that they wait for after a change of MSAA", await _count_late_pipelines())
	ProjectSettings.set_setting(_MSAA_SETTING, MSAA_DISABLED)


## Not a number if nothing was drawn.
func _count_late_pipelines() -> float:
	var before := _late_pipelines()
	var plain := MeshInstance3D.new()
	plain.mesh = atlas.get_billboard_mesh("object.oak")
	var covered := minf(area(await shoot_node(atlas.create_instance("relit.oak"))), area(await shoot_node(plain)))
	return float(_late_pipelines() - before) if covered > 0 else NAN


static func _late_pipelines() -> int:
	return (
		RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_PIPELINE_COMPILATIONS_SURFACE)
		+ RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_PIPELINE_COMPILATIONS_DRAW)
	)
