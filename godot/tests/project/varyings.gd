## Has the engine count the varyings of each page's shader, in the caches that are named.
extends SceneTree

## More than any engine allows.
const TOO_MANY := 64
const EMPTY := "shader_type spatial;\nuniform float tint;\n"


func _initialize() -> void:
	var room := _room(EMPTY)
	print("known ", room - _room(EMPTY + "varying mat3 a;\nvarying flat float b[2];\n"))
	for path in OS.get_cmdline_user_args():
		var atlas := BillboardAtlas.open(path)
		for id in atlas.get_ids():
			var material := atlas.get_material(atlas.get_entry(id).page)
			while material != null:
				print("varyings ", id, " ", room - _room(material.shader.code))
				material = material.next_pass
	quit()


## How many more varyings the engine takes. A shader that it refuses has no uniforms.
static func _room(code: String) -> int:
	var extra := TOO_MANY
	Engine.print_error_messages = false
	Engine.print_to_stdout = false
	while extra > 0:
		var shader := Shader.new()
		shader.code = code + "varying vec4 padding[%d];\n" % extra
		if not shader.get_shader_uniform_list().is_empty():
			break
		extra -= 1
	Engine.print_error_messages = true
	Engine.print_to_stdout = true
	return extra
