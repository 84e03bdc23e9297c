## Runs the suites that are named. Each reports figures, which world_test.go judges.
extends SceneTree

const Stage := preload("stage.gd")


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	for suite in OS.get_cmdline_user_args():
		var script: GDScript = load("res://%s.gd" % suite)
		var stage: Stage = script.new()
		root.add_child(stage)
		await stage.run()
		stage.free()
	quit()
