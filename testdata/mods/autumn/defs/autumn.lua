-- A path without res:// is in the mod's own folder.
def.object.oak.model = "models/oak.glb"
