## Owns all that billboards share across atlases and scenes. [BillboardWorld] holds the one instance.
##
## That instance is made while scripts are still being compiled, so nothing that this script preloads may name a
## Billboard class: in a dependency cycle it might not be compiled yet.
@tool
extends RefCounted

## A cache file may have changed, so every [BillboardMesh] checks its own.
signal caches_changed

const Background := preload("background.gd")
const CasterSchedule := preload("caster_schedule.gd")
const Leaning := preload("leaning/leaning.gd")
const Materials := preload("materials.gd")
const MeshLevels := preload("mesh_levels.gd")
const Pipelines := preload("pipelines.gd")
const SceneFacts := preload("scene_facts.gd")
const TreeWatch := preload("tree_watch.gd")
const WeakCache := preload("weak_cache.gd")

## The most that a [PackedInt32Array] holds. After it, handles start again at 1.
const _MAX_HANDLE := 0x7fffffff

var tree := TreeWatch.new()
var background := Background.new()
var materials := Materials.new()
var pipelines := Pipelines.new(background, materials)
var casters := CasterSchedule.new()
var mesh_levels := MeshLevels.new()
var leaning := Leaning.new(materials)
var atlases := WeakCache.new()
var billboard_meshes := WeakCache.new()
var mesh_copies := WeakCache.new()
## The file that meshes show in place of the project's cache, or empty.
var cache_override := ""

var _last_handle := 0
var _handle_mutex := Mutex.new()


func _init() -> void:
	RenderingServer.frame_pre_draw.connect(_before_frame)


## Whether any mesh follows a cache file.
func has_followers() -> bool:
	return caches_changed.has_connections()


## Object handles that are not keys of [param taken]. All chunks share one counter, so that one chunk's handle is
## never valid in another.
func new_handles(count: int, taken: Dictionary) -> PackedInt32Array:
	var handles := PackedInt32Array()
	_handle_mutex.lock()
	while handles.size() < count:
		_last_handle = _last_handle % _MAX_HANDLE + 1
		if not taken.has(_last_handle):
			handles.append(_last_handle)
	_handle_mutex.unlock()
	return handles


func _before_frame() -> void:
	leaning.follow_next()
	if materials.is_in_use or casters.is_in_use:
		tree.start()
		SceneFacts.update(tree, materials.scene_uniforms)
		casters.update(tree)
