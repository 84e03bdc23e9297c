package raster

import (
	"image"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/brdf"
	"github.com/bakeatlas/bakeatlas/internal/sprite/spritemap"
)

// View places an orthographic camera, in degrees: yaw 0 is on +Z, yaw 90 on +X, and pitch raises it.
type View struct {
	Yaw, Pitch float64
}

// Light is one sun and a uniform sky.
type Light = brdf.Light

// Options say which picture to make of a model.
type Options struct {
	// Size is the longer side of the largest frame, in pixels.
	Size int
	// Views has one entry for each frame. None means one, from +Z.
	Views []View
	Light Light
	// Brightness scales linear light. 1 matches Godot.
	Brightness float64
	// Relit makes a G-buffer of albedo, normal, material and emission for the game to light, and ignores Light.
	Relit bool
	// Rotation turns the model first, as Godot's rotation_degrees does.
	Rotation [3]float64
	// Square centres the picture in a frame of Size by Size pixels, as an icon needs.
	Square bool
	// Reference computes coverage with fauxgl. It is slower, and gives the same bytes on one machine only.
	Reference bool
	// ScreenPixel is the size of a screen pixel, in the model's metres, at the distance where the game switches to the
	// impostor. It selects the mip levels of imported textures, so that the two match there. Zero means one texel of
	// the sprite. A Square picture uses no mip levels.
	ScreenPixel float64

	// Levels decodes the textures, and is required. It should cache them: the rasterizer may ask twice.
	Levels Decoder
	// Admit, if set, sees the frames' sizes before anything is drawn, and can refuse them with an error that Render
	// returns. Cropping may still make a frame smaller.
	Admit func(sizes []image.Point) error
	// Parallel, if set, calls task(0) to task(n-1), on any goroutines, and returns when all have ended.
	Parallel func(n int, task func(i int))
}

// Decoder returns an image's mip levels as Godot imports them, the largest first. It is asked only for images
// that are seen, possibly from several goroutines at once. After an error the model is drawn without the image.
type Decoder = func(*glb.Image) ([]*image.NRGBA, error)

// Frame is one view's maps, all of one size with their top left at (0, 0). Values are means over the
// covered part of each pixel, and zero where nothing is covered.
type Frame struct {
	View View
	// Quad is the left, bottom, right and top edge in metres from the model's origin, along the camera's right and up.
	Quad [4]float64
	// Color is sRGB, and its straight alpha is the coverage. It is the albedo of a relit sprite.
	Color *image.NRGBA
	// Depth is set for a relit sprite and for one with several views. It runs from DepthRange[0] at 0
	// to DepthRange[1] at 255, in metres from the origin towards the camera.
	Depth      *image.Gray
	DepthRange [2]float64
	// Normal is set for a relit sprite. RGB is the mean normal in model space, from -1 at 0 to 1 at 255.
	// It is not renormalized: as in Toksvig's method, a short normal tells the shader that the pixel's normals vary.
	// A is the exposure on the same scale, which is less than 1 only where blended leaves lie behind others.
	Normal *image.NRGBA
	// Material is set for a relit sprite, and is linear: occlusion, roughness, metallic, and in A the fraction of the
	// pixel whose material is lit.
	Material *image.NRGBA
	// Emission is set in every frame of a relit sprite whose model is emissive or unlit. It is sRGB, and A is 255.
	Emission *image.NRGBA
	// Backlight is set in every frame of a relit sprite whose model lets light through, or has an unusual specular
	// strength. RGB is the sRGB colour of what comes through, and A is that strength, from -1 at 0 to 1 at 255.
	Backlight *image.NRGBA
}

// Maps says which maps the frame has.
func (f *Frame) Maps() (maps spritemap.Set) {
	for id, has := range map[spritemap.Set]bool{
		spritemap.Color: f.Color != nil, spritemap.Depth: f.Depth != nil, spritemap.Normal: f.Normal != nil,
		spritemap.Material: f.Material != nil, spritemap.Emission: f.Emission != nil, spritemap.Backlight: f.Backlight != nil,
	} {
		if has {
			maps |= id
		}
	}
	return maps
}
