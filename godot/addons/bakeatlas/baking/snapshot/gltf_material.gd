extends RefCounted
## A glTF metallic-roughness material, with what Godot adds to that. Factors are linear, and any image may be null.

## BLEND has a depth prepass, as the materials that Godot makes from glTF do. Without one, a material casts no shadow.
enum Alpha { OPAQUE, MASK, BLEND, BLEND_WITHOUT_PREPASS, HASH }

const USUAL_SPECULAR: float = 0.5

var name: String
var alpha: Alpha = Alpha.OPAQUE
var cutoff: float = 0.5
var is_double_sided: bool
var is_unlit: bool
var color: Color = Color.WHITE
var roughness: float = 1.0
var metallic: float = 0.0
var normal_scale: float = 1.0
## May be brighter than white.
var emission: Color = Color.BLACK
var specular: float = USUAL_SPECULAR
var backlight: Color = Color.BLACK

var color_image: Image
## Occlusion in red, roughness in green and metal in blue.
var orm_image: Image
var has_occlusion: bool
var normal_image: Image
var emission_image: Image
## Linear, and added to [member backlight].
var backlight_image: Image

var is_nearest: bool
var has_mipmaps: bool
var repeats: bool
