-- A relit sprite holds the albedo, without any light.
return { billboard = { size = 64, yaw = 0, pitch = 0, shading = "relit" } }
