## Receives the shader of a standard material. The engine gives it to scripts only through this group,
## which is meant for the editor's dialog "Inspect Native Shader Code". In the editor that dialog would open.
@tool
extends Node

signal received(shader: RID)

const _GROUP := &"_native_shader_source_visualizer"


## [signal received] is emitted by a deferred call, and the node then frees itself.
func ask(material: BaseMaterial3D, tree: SceneTree) -> Signal:
	tree.root.add_child(self, false, INTERNAL_MODE_FRONT)
	add_to_group(_GROUP)
	material.get_rid()
	material.inspect_native_shader_code()
	# The call is queued by now, and the next material's is for another node.
	remove_from_group(_GROUP)
	return received


## The values of all uniforms, with textures as RIDs. It waits for the RenderingServer.
static func read_uniforms(material: Material, shader: RID) -> Dictionary[String, Variant]:
	var values: Dictionary[String, Variant] = {}
	for uniform in RenderingServer.get_shader_parameter_list(shader):
		var key: String = uniform["name"]
		values[key] = RenderingServer.material_get_param(material.get_rid(), key)
		if values[key] == null and RenderingServer.shader_get_default_texture_parameter(shader, key).is_valid():
			values[key] = RenderingServer.shader_get_default_texture_parameter(shader, key)
	return values


func _inspect_shader(shader: RID) -> void:
	received.emit(shader)
	queue_free()
