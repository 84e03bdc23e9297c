extends RefCounted
## Turns what a scene shows into the nodes and meshes of a GLB.

const Part := preload("../../drawing/scene/part.gd")
const Parts := preload("../../drawing/scene/parts.gd")
const Surfaces := preload("../../drawing/scene/surfaces.gd")
const EngineLog := preload("engine_log.gd")
const GlbWriter := preload("glb_writer.gd")
const Unsupported := preload("unsupported.gd")
const MaterialConverter := preload("material_converter.gd")
const Primitive := preload("glb_writer.gd").Primitive
const Layer := preload("capture/layer.gd")
const Layers := preload("capture/layers.gd")
const CaptureMaterial := preload("capture/capture_material.gd")
const CaptureViewport := preload("capture/capture_viewport.gd")

## Captured textures have this many texels along the scene's longest side: the largest automatic size.
## A tree's snapshot is then about 0.1 MB if its leaves look alike, and 1 to 2 MB if their colour varies by place.
const _TEXELS_ACROSS: float = 512.0
## The density is lowered if they would need more texels than this in all.
const _MAX_TEXELS: float = 4 << 20
const _MAX_CAPTURED_TRIANGLES: int = 1_000_000

var writer: GlbWriter = GlbWriter.new()
var warnings: Array[String] = []
## Why the scene has no snapshot, if its own files are the cause.
var error: String
## Why this engine cannot take the snapshot, though another might.
var engine_error: String
## The names of the project's shader globals that the materials use.
var globals: Array[String] = []

var _tree: SceneTree
var _log: EngineLog
var _viewport: CaptureViewport
var _converter: MaterialConverter = MaterialConverter.new()
var _default_material: Material = MaterialConverter.default_material()
var _captures: Dictionary[Material, CaptureMaterial] = {}
var _nodes: Dictionary[Node3D, int] = {}
var _checked_shaders: Array[Shader] = []
var _captured_triangles: int


## A part's surfaces, split into those whose material is converted and those whose material is captured.
class Piece:
	var part: Part
	var converted_arrays: Array[Array] = []
	var converted_materials: Array[BaseMaterial3D] = []
	var layers: Array[Layer] = []


func _init(tree: SceneTree, engine_log: EngineLog) -> void:
	_tree = tree
	_log = engine_log


func take(root: Node) -> void:
	var parts: Parts = Parts.new(root)
	for node: Node3D in parts.left_out:
		_warn('the %s "%s" is left out: only meshes are drawn' % [node.get_class(), node.name])
	var bounds: AABB = Parts.bounds_of(parts.all)
	if not bounds.is_finite():
		error = "its meshes have a size or a place that is not a finite number"
		return
	_viewport = CaptureViewport.new(bounds)
	_tree.root.add_child(_viewport)
	var pieces: Array[Piece] = []
	var area: float = 0.0
	for part: Part in parts.all:
		pieces.append(await _sort(part))
		for layer: Layer in pieces[-1].layers:
			area += layer.area()
	if error.is_empty() and engine_error.is_empty():
		var density: float = minf(_TEXELS_ACROSS / bounds.get_longest_axis_size(), sqrt(_MAX_TEXELS / area))
		for piece: Piece in pieces:
			_write(piece, density if is_finite(density) else 0.0)
		if _nodes.is_empty():
			error = "it shows no meshes (its scripts are not run, so save what they would make in the scene)"
	_viewport.free()


func _warn(text: String) -> void:
	if text not in warnings:
		warnings.append(text)


func _sort(part: Part) -> Piece:
	var piece: Piece = Piece.new()
	piece.part = part
	for surface: int in part.mesh.get_surface_count():
		var arrays: Array = Surfaces.triangles(part.mesh, surface)
		if arrays.is_empty():
			_warn('the points or lines of "%s" are left out' % part.node.name)
			continue
		for material: Material in _passes(part, surface):
			if not error.is_empty():
				return piece
			if material is BaseMaterial3D:
				_warn_unsupported(part, material, Unsupported.of_standard(material as BaseMaterial3D))
			if MaterialConverter.can_convert(material):
				piece.converted_arrays.append(arrays)
				piece.converted_materials.append(material)
			else:
				piece.layers.append_array(await _capture(part, surface, arrays, material))
	return piece


## The materials that a surface is drawn with, one over the other.
func _passes(part: Part, surface: int) -> Array[Material]:
	var first: Material = part.get_material(surface)
	var passes: Array[Material] = []
	for material: Material in [first if _is_spatial(first) else _default_material, part.get_overlay()]:
		while _is_spatial(material):
			if material is ShaderMaterial:
				_check_shader(part, material as ShaderMaterial)
			if Unsupported.changes_background(material):
				_warn("%s is left out: it only brightens or darkens what is behind it" % _name(part, material))
			else:
				passes.append(material)
			material = material.next_pass
	return passes


static func _is_spatial(material: Material) -> bool:
	var custom := material as ShaderMaterial
	if custom == null:
		return material is BaseMaterial3D
	return custom.shader != null and custom.shader.get_mode() == Shader.MODE_SPATIAL


func _check_shader(part: Part, material: ShaderMaterial) -> void:
	if not error.is_empty() or material.shader in _checked_shaders:
		return
	_checked_shaders.append(material.shader)
	if Unsupported.needs_script(material.shader):
		error = "%s has a custom node in its visual shader, and scripts are not run" % _name(part, material)
		return
	# The log does not say which shader an error is from, so this shader is compiled again, by itself.
	var code: String = RenderingServer.shader_get_code(material.shader.get_rid())
	_log.clear(Logger.ERROR_TYPE_SHADER)
	var copy: RID = RenderingServer.shader_create()
	RenderingServer.shader_set_path_hint(copy, material.shader.resource_path)
	RenderingServer.shader_set_code(copy, code)
	RenderingServer.free_rid(copy)
	var fault: String = _log.first(Logger.ERROR_TYPE_SHADER)
	if not fault.is_empty():
		error = "the shader of %s does not compile: %s" % [_name(part, material), fault]


func _capture(part: Part, surface: int, arrays: Array, material: Material) -> Array[Layer]:
	if DisplayServer.get_name() == "headless":
		engine_error = "%s has to be drawn, and with --headless Godot has no renderer" % _name(part, material)
		return []
	var indices: PackedInt32Array = arrays[Mesh.ARRAY_INDEX]
	_captured_triangles += floori(indices.size() / 3.0) * part.copies.size()
	if _captured_triangles > _MAX_CAPTURED_TRIANGLES:
		error = "it is past the limit of %d triangles whose materials have to be drawn" % _MAX_CAPTURED_TRIANGLES
		return []
	_log.clear(Logger.ERROR_TYPE_SHADER)
	if not _captures.has(material):
		_captures[material] = CaptureMaterial.new()
		await _captures[material].prepare(material, _tree)
		globals.append_array(_captures[material].code.globals())
	var capture: CaptureMaterial = _captures[material]
	var layers: Layers = Layers.new(_viewport, part, surface, arrays, capture)
	var fault: String = _log.first(Logger.ERROR_TYPE_SHADER)
	if not fault.is_empty():
		error = "the shader of %s cannot be captured: %s" % [_name(part, material), fault]
	elif not layers.all[0].is_valid:
		engine_error = "the renderer did not draw %s as it was asked to" % _name(part, material)
	elif material is ShaderMaterial:
		var features: Array[String] = Unsupported.of_shader(material as ShaderMaterial, capture.code)
		_warn_unsupported(part, material, features + layers.all[0].unsupported)
	if layers.follows_camera:
		_warn("%s turns to the camera, and is captured as crossed cards" % _name(part, material))
	return layers.all


func _warn_unsupported(part: Part, material: Material, features: Array[String]) -> void:
	if not features.is_empty():
		_warn("%s has what a billboard cannot show exactly: %s" % [_name(part, material), ", ".join(features)])


static func _name(part: Part, material: Material) -> String:
	if material.resource_path.begins_with("res://") and not material.is_built_in():
		return "the material %s" % material.resource_path
	return 'the material of "%s"' % part.node.name


func _write(piece: Piece, density: float) -> void:
	var part: Part = piece.part
	var geometry := part.node as GeometryInstance3D
	var opacity: float = 1.0 if geometry == null else 1 - geometry.transparency
	var captured: Array[Primitive] = []
	for layer: Layer in piece.layers:
		captured.append_array(layer.bake(density, opacity))
	var is_single: bool = part.copies == [Transform3D.IDENTITY] and not part.node.is_class("GridMap")
	if is_single:
		captured = _converted_primitives(piece, 0, opacity) + captured
	if not captured.is_empty():
		var node: int = _node(part.node)
		if not is_single:
			node = writer.add_node("", Transform3D.IDENTITY, node)
		writer.set_mesh(node, writer.add_mesh(captured, part.casts_shadow()), part.begin, part.end)
	if is_single or piece.converted_arrays.is_empty():
		return
	var meshes: Dictionary[Color, int] = {}
	for copy: int in part.copies.size():
		if not meshes.has(_tint(part, copy)):
			meshes[_tint(part, copy)] = writer.add_mesh(_converted_primitives(piece, copy, opacity), part.casts_shadow())
		var node: int = writer.add_node("", part.copies[copy], _node(part.node))
		writer.set_mesh(node, meshes[_tint(part, copy)], part.begin, part.end)


func _converted_primitives(piece: Piece, copy: int, opacity: float) -> Array[Primitive]:
	var primitives: Array[Primitive] = []
	var tint: Color = _tint(piece.part, copy)
	for i: int in piece.converted_arrays.size():
		primitives.append(_converter.primitive(piece.converted_arrays[i], piece.converted_materials[i], tint, opacity))
	return primitives


static func _tint(part: Part, copy: int) -> Color:
	return Color.WHITE if part.colors.is_empty() else part.colors[copy]


## A node's index in the file. Its ancestors come with it, so that onBake finds the scene's names.
func _node(node: Node3D) -> int:
	if not _nodes.has(node):
		var parent: int = _node(node.get_parent() as Node3D) if Parts.follows_parent(node) else GlbWriter.NO_PARENT
		_nodes[node] = writer.add_node(node.name, node.transform, parent)
	return _nodes[node]
