-- Settings for machines that draw no models at all, and so see billboards from close by:
--
--   bakeatlas GAME --settings addons/bakeatlas/billboards_only.lua --cache low.cache
return {
  -- A texel is a pixel from 5 m on a 720p screen, up to the largest automatic size of 512 pixels.
  -- Small things get a billboard too.
  auto = { minSize = 0.25, distance = 5, screenHeight = 720 },
  -- Every desktop graphics card reads these blocks, which take a quarter of the memory.
  compress = "bc3",
}
