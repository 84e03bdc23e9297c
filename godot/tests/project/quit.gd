## Says whether the shader of a closed cache is alive while the game runs, and after it has quit.
extends SceneTree

var _shader: WeakRef


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	_use(arguments[0], arguments[1])
	await process_frame
	await process_frame
	print("running: ", _shader.get_ref() != null)
	quit()


func _finalize() -> void:
	print("ended: ", _shader.get_ref() != null)


func _use(cache: String, id: String) -> void:
	var instance := BillboardAtlas.open(cache).create_instance(id) as MultiMeshInstance3D
	var material: ShaderMaterial = instance.multimesh.mesh.surface_get_material(0)
	_shader = weakref(material.shader)
	instance.free()
