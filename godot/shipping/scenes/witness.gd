## Leaves a file behind if anything of it runs.
extends Node


static func _static_init() -> void:
	FileAccess.open("res://a script ran", FileAccess.WRITE)
