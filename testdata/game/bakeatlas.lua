-- The sample game's settings. What is left out has its default.
return {
  defs = { "defs" },
  light = { yaw = 30, pitch = 50, sun = 0.8, sky = 0.3 },
}
