def.object.hut = { name = "object_hut", model = "res://models/hut.glb" }

def.item.axe = {
  name = "item_axe",
  model = "res://models/axe.glb",
  icon = { brightness = 1, rotation = {0, 20, -40} },
}
