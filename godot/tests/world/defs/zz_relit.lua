def.relit.oak = { model = def.object.oak.model, billboard = { quality = "medium" } }
def.relit.hut = { model = def.object.hut.model, billboard = { quality = "medium" } }
def.stiff.oak = { model = def.object.oak.model, billboard = { sway = 0.5 } }
