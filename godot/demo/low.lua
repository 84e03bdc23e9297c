-- settings.lua at the lowest quality, for --against-low.
return {
  billboard = { quality = "low" },
  light = { yaw = 30, pitch = 50, sun = 1, sky = 0.35, shadows = true },
}
