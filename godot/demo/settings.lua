-- The demo's noon (see daylight.gd), which overrides the sample game's own light.
return {
  light = { yaw = 30, pitch = 50, sun = 1, sky = 0.35, shadows = true },
}
