-- Two scenes. Their snapshots are committed in billboards.snapshots, so a bake needs no Godot.
-- The aspen has a wind shader, and the alder has leaves that let light through.
def.object.aspen = { name = "object_aspen", model = "res://models/aspen/aspen.tscn" }
def.object.alder = { name = "object_alder", model = "res://models/alder/alder.tscn" }
