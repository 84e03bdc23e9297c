-- A scene with a wind shader. Its snapshot is committed in billboards.snapshots, so a bake needs no Godot.
def.object.aspen = { name = "object_aspen", model = "res://models/aspen/aspen.tscn" }
