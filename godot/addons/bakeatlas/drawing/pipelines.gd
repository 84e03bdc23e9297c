## Has Forward+ compile shaders and their pipelines before anything is drawn with them, so that no frame waits.
##
## The engine compiles on its thread pool, but the next frame waits for a shader as soon as a material has it, and for a
## pipeline as soon as it is drawn. So materials are made only after the pool is done with the shaders, and a page
## is called ready only after it is done with the pipelines. Compatibility compiles while it draws, and nothing helps there.
@tool
extends RefCounted

signal msaa_prepared

const Background := preload("background.gd")
const Materials := preload("materials.gd")

## The engine compiles pipelines ahead for this setting's MSAA, whatever a viewport has.
const MSAA_SETTING := "rendering/anti_aliasing/quality/msaa_3d"
## How long to wait for a thread of the pool after another is free. It may be in a long task of the game's.
const PATIENCE_MSEC := 3000
const POLL_MSEC := 5

var _background: Background
var _materials: Materials
## By instance id, which does not keep a shader alive.
var _prepared: Dictionary[int, bool] = {}
var _roll_lock := Mutex.new()


func _init(background: Background, materials: Materials) -> void:
	_background = background
	_materials = materials


## Call it on the main thread. [param then] is called there when the shaders can be drawn with, which may be at once.
func prepare(shaders: Array[Shader], then: Callable) -> void:
	var new := shaders.filter(func(shader: Shader) -> bool: return not _prepared.has(shader.get_instance_id()))
	if new.is_empty() or RenderingServer.get_rendering_device() == null:
		_finish(shaders, then)
	else:
		_background.run(_compile_shaders.bind(shaders), _compile_pipelines.bind(shaders, then))


func prepare_msaa(mode: Viewport.MSAA) -> void:
	ProjectSettings.set_setting(MSAA_SETTING, mode)
	_prepared.clear()
	# The engine reads the setting when it draws, so a frame has to pass first.
	_background.run(_wait_for_pool, func() -> void: prepare(_materials.get_shaders(), msaa_prepared.emit))


func _compile_shaders(shaders: Array[Shader]) -> void:
	for shader in shaders:
		shader.get_rid()
	_wait_for_pool()


func _compile_pipelines(shaders: Array[Shader], then: Callable) -> void:
	for shader in shaders:
		# On any other thread the engine would wait for the pipelines, and meanwhile draw nothing that needs them.
		RenderingServer.call_on_render_thread(_make_mesh_with.bind(shader))
	_background.run(_wait_for_pool, _finish.bind(shaders, then))


func _finish(shaders: Array[Shader], then: Callable) -> void:
	for shader in shaders:
		_prepared[shader.get_instance_id()] = true
	if then.is_valid():
		then.call()


## The engine starts on the pipelines of a mesh that is made with its material. They serve every mesh of that vertex
## format, which the pages' meshes and BillboardMesh share.
static func _make_mesh_with(shader: Shader) -> void:
	var material := ShaderMaterial.new()
	material.shader = shader
	RenderingServer.free_rid(RenderingServer.mesh_create_from_surfaces([{
		"primitive": RenderingServer.PRIMITIVE_TRIANGLES,
		"format": RenderingServer.ARRAY_FORMAT_VERTEX | RenderingServer.ARRAY_FORMAT_TEX_UV | RenderingServer.ARRAY_FLAG_FORMAT_CURRENT_VERSION,
		"vertex_count": 3,
		"vertex_data": PackedVector3Array([Vector3.ZERO, Vector3.ZERO, Vector3.ZERO]).to_byte_array(),
		"attribute_data": PackedVector2Array([Vector2.ZERO, Vector2.ZERO, Vector2.ZERO]).to_byte_array(),
		"aabb": AABB(),
		"material": material.get_rid(),
	}]))


## The engine does not say when it has compiled something. But its pool takes urgent tasks in order, so once each of
## its threads has answered a roll call, all tasks from before are done.
func _wait_for_pool() -> void:
	var size: int = ProjectSettings.get_setting("threading/worker_pool/max_threads")
	size = size if size > 0 else OS.get_processor_count()
	var present: Dictionary[int, bool] = {}
	_call_roll(size, present)
	var deadline := Time.get_ticks_msec() + PATIENCE_MSEC
	while present.size() < size and Time.get_ticks_msec() < deadline:
		OS.delay_msec(POLL_MSEC)
		_call_roll(size, present)


func _call_roll(size: int, present: Dictionary[int, bool]) -> void:
	WorkerThreadPool.wait_for_group_task_completion(WorkerThreadPool.add_group_task(_answer.bind(present), size, size, true))


func _answer(_number: int, present: Dictionary[int, bool]) -> void:
	_roll_lock.lock()
	present[OS.get_thread_caller_id()] = true
	_roll_lock.unlock()
	# Otherwise the first thread to wake would answer for all.
	OS.delay_msec(1)
