## Keeps what [BillboardWorld] is told, and passes it on. Materials and pages listen to signals, which
## do not keep them alive.
@tool
extends RefCounted

signal code_changed
signal sways_changed
signal parameter_set(name: StringName, value: Variant)

const InstanceBuffer := preload("instance_buffer.gd")
const Surroundings := preload("surroundings.gd")

static var shared := Surroundings.new()

## What a page's shader has before its own source.
var code := ""

var _parameters: Dictionary[StringName, Variant] = {}
## Amounts by pattern, in the order in which they were set.
var _sways: Dictionary[String, float] = {}


func set_code(include: ShaderInclude) -> void:
	code = ""
	if include != null:
		# A file is named, so that it can include its neighbours.
		var is_file := include.resource_path.get_extension() == "gdshaderinc"
		code = '#include "%s"\n' % include.resource_path if is_file else include.code + "\n"
	code_changed.emit()


func set_sway(pattern: String, amount: float) -> void:
	_sways.erase(pattern)
	_sways[pattern] = amount
	sways_changed.emit()


func set_parameter(name: StringName, value: Variant) -> void:
	_parameters[name] = value
	parameter_set.emit(name, value)


func follow(material: ShaderMaterial) -> void:
	for name in _parameters:
		material.set_shader_parameter(name, _parameters[name])
	if not parameter_set.is_connected(material.set_shader_parameter):
		parameter_set.connect(material.set_shader_parameter)


## The shader's entry_sways, for the ids of a page.
func build_sways(ids: PackedStringArray) -> ImageTexture:
	var width := mini(ids.size(), InstanceBuffer.INDEX_BASE)
	var rows := ceili(float(ids.size()) / width)
	var amounts := PackedFloat32Array()
	amounts.resize(width * rows)
	amounts.fill(1)
	for pattern in _sways:
		for index in ids.size():
			if ids[index].match(pattern):
				amounts[index] = _sways[pattern]
	return ImageTexture.create_from_image(Image.create_from_data(width, rows, false, Image.FORMAT_RF, amounts.to_byte_array()))
