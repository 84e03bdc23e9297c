def.relit.oak = { model = def.object.oak.model, billboard = { quality = "medium" } }
