-- Two scenes. Their snapshots are committed in billboards.snapshots, so a bake needs no Godot.
-- The aspen has a wind shader, and the birch has leaves that let light through.
def.object.aspen = { name = "object_aspen", model = "res://models/aspen/aspen.tscn" }
def.object.birch = { name = "object_birch", model = "res://models/birch/birch.tscn" }
