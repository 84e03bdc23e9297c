def.object.pine.model = def.object.hut.model
