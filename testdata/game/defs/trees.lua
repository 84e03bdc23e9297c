-- No tree mentions its billboard: the model's size and scaleRange decide.
treeSpawn = { scaleRange = {1, 1.3}, surfaceAlign = 0.25 }

for i = 1, 3 do
  def.object["palm" .. i] = {
    name = "object_palm",
    model = "res://models/palm" .. i .. ".glb",
    spawn = treeSpawn,
    onDestroy = function(id) entity.dropLeaves(id) end,
  }
end

def.object.oak = { name = "object_oak", model = "res://models/oak.glb", spawn = treeSpawn }
def.object.pine = { name = "object_pine", model = "res://models/pine.glb", spawn = treeSpawn }
def.object.spruce = { name = "object_spruce", model = "res://models/spruce.glb", spawn = treeSpawn }
