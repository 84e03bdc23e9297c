---@meta
-- Annotations for the Lua language server (LuaLS). Add this folder to `workspace.library`.

---Every definition, by type and id. A type's table comes into being when it is first used.
---@type table<string, table<string|integer, bakeatlas.Definition>>
def = {}

---Other fields are the game's: they are neither checked nor hashed.
---@class bakeatlas.Definition
---@field model? string A .glb or .gltf file, or a scene or mesh of the Godot project: res://..., uid://..., or relative to the mod that sets it.
---@field billboard? boolean|bakeatlas.Billboard Absent: automatic for def.object, none for other types.
---@field icon? boolean|string|bakeatlas.Icon An icon of the model. A file's name is left to the game.
---@field spawn? bakeatlas.Spawn
---@field onBake? fun(stage: bakeatlas.Stage) Edits the model before it is drawn, for this definition only.
---@field [string] any

---@class bakeatlas.BillboardDefaults
---@field size? integer|"auto" The longer side of the largest frame, in pixels. Default: "auto".
---@field yaw? number|"auto" The camera, in degrees: 0 is on +Z, 90 on +X. Default: 0, or a better side if the model is edge-on from there.
---@field pitch? number How far the camera is raised, in degrees. Default: 0.
---@field brightness? number A factor on linear light. Default: 1, which matches the engine.
---@field views? integer|"hemisphere"|"sphere" How many views around the upright axis, or an octahedral map. Default: 1.
---@field top? boolean With 2 or more views, one more from above. Default: false.
---@field grid? integer Frames along one side of an octahedral map. Default: 8.
---@field shading? "lit"|"relit" Bake the light in, or bake maps that the game lights. Default: "lit".
---@field quality? "low"|"medium"|"high" Lets the baker choose views, size, shading and compression for each model. Default: "low".
---@field distance? number Where to switch to the billboard, in metres. Default: auto.distance with a quality, or else where a texel is a pixel.
---@field sway? number How much the wind moves it: 0 is not at all, and 1 as a tree. Default: 1 for what seems to be a plant, or else 0.

---@class bakeatlas.Billboard: bakeatlas.BillboardDefaults
---@field model? string Another model to draw in place of the definition's.

---@class bakeatlas.Icon
---@field size? integer Width and height, in pixels. Default: 128.
---@field brightness? number A factor on linear light. Default: 1.
---@field rotation? number[]|bakeatlas.Rotation Turns the model, as Godot's rotation_degrees does.

---@class bakeatlas.Rotation
---@field x? number
---@field y? number
---@field z? number

---@class bakeatlas.Spawn
---@field scaleRange? number|number[] {least, greatest}. The greatest decides the automatic size.
---@field [string] any

---What bakeatlas.lua returns. Put `---@type bakeatlas.Settings` above the table.
---@class bakeatlas.Settings
---@field defs? string|string[] Files, folders or patterns, in load order. Default: "defs".
---@field modDefs? string|string[] The same for mods. Default: as defs.
---@field light? bakeatlas.Light
---@field auto? bakeatlas.Auto
---@field billboard? bakeatlas.BillboardDefaults Defaults for every billboard.
---@field pageSize? integer The longest side of a page, in pixels. Default: 2048.
---@field compress? "none"|"bc3"|"bc7" Default: "none".
---@field videoMemory? string|false A budget that automatic sizes shrink to, such as "64 MiB".

---A linear number or {r, g, b}, or sRGB as "#RRGGBB" or "#RGB".
---@alias bakeatlas.Color number|string|number[]|bakeatlas.RGB

---@class bakeatlas.RGB
---@field r? number
---@field g? number
---@field b? number

---@class bakeatlas.Light
---@field yaw? number The sun's place, in degrees: 0 is on +Z, 90 on +X. Default: 30.
---@field pitch? number The sun's height, in degrees. Default: 50.
---@field sun? bakeatlas.Color Default: 0.8.
---@field sky? bakeatlas.Color Default: 0.3.
---@field shadows? boolean Lets a model shade itself. Default: false.

---@class bakeatlas.Auto
---@field minSize? number The smallest object that gets a billboard, in metres. Default: 2.
---@field distance? number Where one texel is one pixel of the screen, in metres. Default: 40.
---@field screenHeight? number In pixels. Default: 1080.
---@field fov? number The vertical field of view, in degrees. Default: 75.

---Valid until onBake returns, as is everything that it gives.
---@class bakeatlas.Stage
---@field get_object fun(self: bakeatlas.Stage, name: string): bakeatlas.Object? The first object of that name, or nil.
---@field objects fun(self: bakeatlas.Stage): bakeatlas.Object[] Every object, each before its children. A loop over it without ipairs skips those that were removed meanwhile.
---@field get_material fun(self: bakeatlas.Stage, name: string): bakeatlas.Material? The first material of that name, or nil.
---@field materials fun(self: bakeatlas.Stage): bakeatlas.Material[] Every material, in the order of first use.

---A change shows on every object that has the material.
---@class bakeatlas.Material
---@field name string Read only.
---@field color bakeatlas.RGBA|bakeatlas.Color Multiplies the texture. Setting it keeps the alpha unless one is given.
---@field texture string? The path of the base colour's image, or nil for none. A new one is read with the old one's scale, wrapping and filter. An image inside the model reads as "embedded:...".
---@field cutoff number? The alpha below which the surface is cut away, from 0 to 1, or nil if it is not cut. A number also turns an opaque or blended material into a cut one.
---@field double_sided boolean
---@field roughness number From 0 to 1. It multiplies the material's map.
---@field metallic number From 0 to 1. It multiplies the material's map.

---Linear, with straight alpha. r, g and b go from 0 to 16. A colour can also be set to {r, g, b, a}.
---@class bakeatlas.RGBA
---@field r number
---@field g number
---@field b number
---@field a number Counts only where the material is blended or has a cutoff.

---@class bakeatlas.Object
---@field name string Read only.
---@field visible boolean False hides the object with its children.
---@field children bakeatlas.Object[]
---@field transform bakeatlas.Transform
---@field remove fun(self: bakeatlas.Object) Removes it with its children. Any later use of them is an error.

---Relative to the object's parent.
---@class bakeatlas.Transform
---@field position bakeatlas.Vector In metres.
---@field rotation bakeatlas.Vector In degrees, as Godot's rotation_degrees.
---@field scale bakeatlas.Vector

---@class bakeatlas.Vector
---@field x number
---@field y number
---@field z number
