// Package impostor makes a model's impostor, the flat stand-in that a game draws in its place from afar.
// A model and options go in. Out comes a sprite: the frames that package raster draws, and the numbers
// from package measure with which a shader adapts them to another view and another light.
//
// The user docs call an impostor a billboard. An icon is made in the same way, with no measurements.
package impostor

import (
	"context"
	"errors"
	"slices"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/impostor/measure"
	"github.com/bakeatlas/bakeatlas/internal/quality"
	"github.com/bakeatlas/bakeatlas/internal/sprite/sides"
	"github.com/bakeatlas/bakeatlas/raster"
)

// Options say which sprite to make.
type Options struct {
	raster.Options
	// Sides asks for Sprite.Sides.
	Sides bool
	// AnyYaw, with Sides and one view, takes another yaw if the model is seen nearly edge-on from that view.
	AnyYaw bool
	// AutoYaw, with Sides, turns all views so that the first shows the silhouette that is most like the others.
	AutoYaw bool
}

// Sprite is a model's frame from each view.
type Sprite struct {
	Frames []raster.Frame
	// Sides is a packed sides.Table: how the silhouette and the mean colour change with the view and the light.
	Sides []byte
	// Variation, Soft and Shadow are as in cache.Entry. Only a sprite with Sides has them.
	Variation float64
	Soft      bool
	Shadow    float64
}

// Render draws and measures a model. Apart from the context's, its errors depend on the model and the options alone.
func Render(ctx context.Context, model *glb.Model, options Options) (*Sprite, error) {
	scene, err := raster.NewScene(model, options.Options)
	if err != nil {
		return nil, err
	}
	sprite, err := options.render(ctx, scene)
	if errors.Is(err, raster.ErrNothingVisible) && scene.ScreenPixel > 0 {
		// In the mip levels, fine leaves can fail the alpha test everywhere. An impostor that is too dense beats none.
		scene.ScreenPixel = 0
		return options.render(ctx, scene)
	}
	return sprite, err
}

func (o Options) render(ctx context.Context, scene *raster.Scene) (_ *Sprite, err error) {
	var sprite Sprite
	if !o.Sides {
		sprite.Frames, err = scene.Render(ctx)
		return &sprite, err
	}
	orbit := measure.NewOrbit(scene)
	defer orbit.Release()
	if first := scene.Views[0]; o.AnyYaw && len(scene.Views) == 1 {
		scene.Views = []raster.View{{Yaw: orbit.BetterYaw(first), Pitch: first.Pitch}}
	} else if o.AutoYaw {
		turn := orbit.BestYaw(first.Pitch) - first.Yaw
		scene.Views = slices.Clone(scene.Views)
		for i := range scene.Views {
			scene.Views[i].Yaw += turn
		}
	}
	var table *sides.Table
	tasks := [...]func(){func() { sprite.Frames, err = scene.Render(ctx) }, func() { table = orbit.Sides(scene.Views[0]) }}
	if scene.Parallel(len(tasks), func(i int) { tasks[i]() }); err != nil {
		return nil, err
	}
	sprite.Sides = measure.Pack(table, sprite.Frames, &scene.Options)
	sprite.Variation = quality.Rounded(orbit.CardError(table, &sprite.Frames[0]))
	sprite.Soft, sprite.Shadow = measure.IsSoft(scene.Geometry, sprite.Frames), orbit.Shadow(sprite.Frames)
	return &sprite, nil
}
