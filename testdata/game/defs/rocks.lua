for i = 1, 3 do
  def.object["rock" .. i] = {
    name = "object_rock",
    model = "res://models/rock" .. i .. ".glb",
    spawn = { scaleRange = {0.7, 1.5}, surfaceAlign = 1 },
  }
end
