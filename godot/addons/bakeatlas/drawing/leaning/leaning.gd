## Decides which near models lean in the wind as their billboards do, and shares the materials that make them.
##
## A lean is a [Vector4]: where the object stands in a mesh's own space, and then its sway. All but
## [method get_amount] is for the main thread.
@tool
extends RefCounted

const LeaningCode := preload("leaning_code.gd")
const LeaningMaterial := preload("leaning_material.gd")
const Materials := preload("../materials.gd")
const WeakCache := preload("../weak_cache.gd")

var _shared: Materials
## The editor would answer the question for a standard material's shader with a dialog, and a headless game has none.
var _is_possible := not Engine.is_editor_hint() and DisplayServer.get_name() != "headless"
## Materials, by their original and their lean.
var _made := WeakCache.new()
## By the instance id of a game's shader.
var _motions: Dictionary[int, LeaningCode.Motion] = {}
## The copies of standard materials, in the order in which they are next compared with those.
var _turns: Array[WeakRef] = []


func _init(shared: Materials) -> void:
	_shared = shared


## The lean of a mesh that has this transform in its object's space. One that is flattened has no place for the foot.
static func of_part(transform: Transform3D, amount: float) -> Vector4:
	if transform.basis.determinant() == 0:
		return Vector4.ZERO
	var foot := transform.affine_inverse().origin
	return Vector4(foot.x, foot.y, foot.z, amount)


## The material that one leans in place of, or else itself.
static func get_original(material: Material) -> Material:
	return (material as LeaningMaterial).original if material is LeaningMaterial else material


## How much a definition's model has to sway now, if its entry has [param own].
func get_amount(id: String, own: float) -> float:
	return _shared.get_sway(id, own) if _is_possible else 0.0


## If this is false for one material of a model, none may lean, or the model would tear.
func can_lean(material: Material) -> bool:
	return material == null or _get_motion(material) != LeaningCode.Motion.OTHER and can_lean(material.next_pass)


## Other kinds of meshes are empty when they are duplicated.
func can_lean_mesh(mesh: Mesh) -> bool:
	return (mesh is ArrayMesh or mesh is PrimitiveMesh) and range(mesh.get_surface_count()).map(mesh.surface_get_material).all(can_lean)


## Gives [param then] the material that leans, in a deferred call. [param original] may be null.
func convert(original: Material, lean: Vector4, then: Callable) -> void:
	# Asking for a shader adds a node, which fails while a scene is entering the tree.
	_convert.call_deferred(original, lean, then)


## Call it in each frame. A standard material has too many properties to compare those of all at once.
func follow_next() -> void:
	while not _turns.is_empty():
		var turn: WeakRef = _turns.pop_front()
		var material: LeaningMaterial = turn.get_ref()
		if material != null:
			material.follow()
			_turns.append(turn)
			return


func _convert(original: Material, lean: Vector4, then: Callable) -> void:
	var tree := Engine.get_main_loop() as SceneTree
	if tree != null and tree.root != null and tree.root.is_inside_tree() and then.is_valid():
		# Deferred calls keep their order, so the shaders of all passes arrive before this one.
		then.call_deferred(_find(get_original(original), lean))


func _find(original: Material, lean: Vector4) -> Material:
	if lean.w == 0:
		return original
	var leans_itself := _get_motion(original) == LeaningCode.Motion.LEANS
	if leans_itself and lean == Vector4(0, 0, 0, 1) and original.next_pass == null:
		return original
	var key: Array = [original.get_instance_id() if original != null else 0, lean]
	var material := _made.find(key) as LeaningMaterial
	if material == null:
		material = LeaningMaterial.new(original, lean, leans_itself, _shared)
		if original != null and original.next_pass != null:
			material.next_pass = _find(original.next_pass, lean)
		if original is BaseMaterial3D:
			_turns.append(weakref(material))
		_made.put(key, material)
	return material


func _get_motion(material: Material) -> LeaningCode.Motion:
	if material == null or material is BaseMaterial3D:
		return LeaningCode.Motion.NONE
	var shader := (material as ShaderMaterial).shader if material is ShaderMaterial else null
	if shader == null:
		return LeaningCode.Motion.OTHER
	if not _motions.has(shader.get_instance_id()):
		_motions[shader.get_instance_id()] = LeaningCode.new(RenderingServer.shader_get_code(shader.get_rid())).get_motion()
	return _motions[shader.get_instance_id()]
