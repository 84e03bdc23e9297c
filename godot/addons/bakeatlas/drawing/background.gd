## Runs work on threads while the scene tree's frames go on, and sees to it that none outlives the tree.
##
## They are not the engine's pooled threads: a game's own long tasks can hold all of those that take low-priority work,
## and the engine can hang at exit while such work is queued. There are callbacks in place of await, because a
## coroutine that is never resumed leaks its variables.
@tool
extends RefCounted

var _jobs: Array[Job] = []


class Job:
	var thread := Thread.new()
	## A Callable does not keep its object alive. This way the main thread is also the one that frees it.
	var worker: Object
	var then: Callable

	func join() -> void:
		if thread.is_started():
			thread.wait_to_finish()


## Call it on the main thread, during a frame. [param then] is called there in a later frame, unless its object is
## gone or the game quits first.
func run(work: Callable, then: Callable) -> void:
	var tree := Engine.get_main_loop() as SceneTree
	if not tree.process_frame.is_connected(_finish_jobs):
		tree.process_frame.connect(_finish_jobs)
		tree.root.tree_exiting.connect(_drop_jobs)
	var job := Job.new()
	job.worker = work.get_object()
	job.then = then
	if not OS.has_feature("threads") or job.thread.start(work) != OK:
		work.call()
	_jobs.append(job)


func _finish_jobs() -> void:
	for job: Job in _jobs.duplicate():
		if not job.thread.is_alive():
			job.join()
			_jobs.erase(job)
			if job.then.is_valid():
				job.then.call()


func _drop_jobs() -> void:
	for job in _jobs:
		job.join()
	_jobs.clear()
