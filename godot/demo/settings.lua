-- The light is the demo's noon (see daylight.gd). It counts only for billboards that are not relit.
return {
  billboard = { quality = "medium" },
  light = { yaw = 30, pitch = 50, sun = 1, sky = 0.35, shadows = true },
}
