// Package raster draws the frames of an impostor on the CPU, as Godot would draw the model. A model and orthographic views
// go in, and each view's colour, depth and material maps come out. The same input gives the same bytes on every processor.
//
// It is a tiled, multisampled rasterizer with a visibility buffer. A frame is a grid of cells, each with 16 coverage
// samples. A cell is what a GPU's MSAA calls a pixel; a small sprite is also supersampled, with several cells to a
// pixel. Each view goes through these steps:
//
//  1. extent.go finds how far the visible part of the model reaches, which frames the picture.
//  2. projection.go snaps the vertices to fixed point, and bins.go sorts the triangles into tiles.
//  3. tile.go and cover.go find the nearest triangle at each sample, with Pineda's edge functions.
//  4. resolve.go shades each visible triangle once per cell, and frame.go turns the sums into pixels.
package raster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/sprite/spritemap"
)

// Revision changes whenever the same model and options give other pixels.
const Revision = 4

const (
	maxSize = 4096
	// MaxPixels bounds size² × views. A relit sprite's maps then stay under 600 MiB.
	MaxPixels = 1 << 25
)

// Scene is a model that is ready to be drawn. Its Options have their defaults filled in, so here a ScreenPixel of 0
// means that no mip levels are used. Views and ScreenPixel may be changed before a call of Render.
type Scene struct {
	*Geometry
	Options
}

// NewScene checks the options and flattens the model.
func NewScene(model *glb.Model, options Options) (*Scene, error) {
	if err := options.complete(); err != nil {
		return nil, err
	}
	geometry, err := Flatten(model, options.Rotation)
	if err != nil {
		return nil, err
	}
	bindMaterials(geometry, options.Levels)
	s := &Scene{geometry, options}
	s.ScreenPixel = s.screenPixel()
	return s, nil
}

// renderer is one call of Render.
type renderer struct {
	*Scene
	ctx       context.Context
	maps      spritemap.Set
	shadowMap *shadowMap
}

// Render draws a frame for each view, cropped to what is visible. Texels are square, and one size in all
// frames. Apart from the context's, its errors depend on the model and the options alone.
func (s *Scene) Render(ctx context.Context) (_ []Frame, err error) {
	var optional spritemap.Set
	for i := range s.Parts {
		optional |= s.Parts[i].material.optionalMaps()
	}
	r := &renderer{Scene: s, ctx: ctx, maps: spritemap.For(len(s.Views), s.Relit, optional)}
	if r.Light.Shadows && !r.Relit {
		if r.shadowMap, err = r.castShadows(); err != nil {
			return nil, err
		}
	}
	return r.frames()
}

// complete checks the options and fills in the defaults.
func (o *Options) complete() error {
	if len(o.Views) == 0 {
		o.Views = []View{{}}
	}
	if o.Parallel == nil {
		o.Parallel = serially
	}
	if o.Size < 1 || o.Size > maxSize {
		return fmt.Errorf("size %d is not between 1 and %d", o.Size, maxSize)
	}
	if o.Size*o.Size > MaxPixels/len(o.Views) {
		return fmt.Errorf("%d views of size %d are more than %d pixels: use a smaller size or fewer views", len(o.Views), o.Size, MaxPixels)
	}
	numbers := slices.Concat([]float64{o.Brightness, o.ScreenPixel, o.Light.Yaw, o.Light.Pitch}, o.Light.Sun[:], o.Light.Sky[:], o.Rotation[:])
	for _, view := range o.Views {
		numbers = append(numbers, view.Yaw, view.Pitch)
	}
	if slices.ContainsFunc(numbers, func(n float64) bool { return math.IsNaN(n) || math.IsInf(n, 0) }) {
		return errors.New("an angle, a light, the screen's pixel or the brightness is not a finite number")
	}
	return nil
}

// frames finds the visible extent of every view, and draws them all at the scale at which the largest fits Size.
func (r *renderer) frames() ([]Frame, error) {
	visible, shows := make([]extent, len(r.Views)), make([]bool, len(r.Views))
	r.Parallel(len(r.Views), func(i int) {
		if r.ctx.Err() == nil {
			visible[i], shows[i] = visibleExtent(r.Scene, r.Views[i], r.Size, maxExtentSamples/len(r.Views), r.withinView())
		}
	})
	// An extent can include geometry that no sample hits, such as a hair or a distant speck, and then the sprite comes
	// out too small. In that case the covered pixels give the extent for another attempt.
	const attempts, slackPixels = 3, 1
	for attempt := 1; ; attempt++ {
		jobs, err := r.draw(visible, shows)
		if err != nil {
			return nil, err
		}
		frames, longest := make([]Frame, len(jobs)), 0
		for i, job := range jobs {
			covered := job.covered()
			visible[i], shows[i], longest = job.extentOf(covered), !covered.Empty(), max(longest, covered.Dx(), covered.Dy())
			if frames[i] = job.Frame; !r.Square {
				frames[i] = job.cropped(covered)
			}
		}
		if longest == 0 {
			return nil, fmt.Errorf("%w from this side: the model is transparent, turned away or seen edge-on", ErrNothingVisible)
		}
		if longest >= r.Size-slackPixels || attempt == attempts {
			return frames, nil
		}
	}
}

func (r *renderer) draw(visible []extent, shows []bool) ([]*frameJob, error) {
	longest := minSize
	for i := range visible {
		if !shows[i] {
			visible[i] = extent{}
		}
		longest = max(longest, visible[i].longerSide())
	}
	if r.Admit != nil {
		sizes := make([]image.Point, len(visible))
		for i := range sizes {
			sizes[i] = r.frameSize(visible[i], longest/float64(r.Size))
		}
		if err := r.Admit(sizes); err != nil {
			return nil, err
		}
	}
	jobs, errs := make([]*frameJob, len(r.Views)), make([]error, len(r.Views))
	r.Parallel(len(r.Views), func(i int) {
		job := r.newFrame(r.Views[i], visible[i], longest/float64(r.Size), r.cellsPerPixel())
		if jobs[i] = job; !shows[i] {
			return
		}
		errs[i] = r.eachTile(job.camera, maxWork/int64(len(r.Views)), r.withinView(), func(t *tile) {
			if len(t.triangles) > 0 {
				if job.buriedDepth > 0 {
					t.findOutermost()
				}
				t.findVisible(DepthPass)
				t.resolve(job)
				job.store(t)
			}
		})
		job.storeDepths()
	})
	return jobs, cmp.Or(r.ctx.Err(), cmp.Or(errs...))
}

// cellsPerPixel supersamples a small sprite, so that thin poles survive. A sprite of several views needs less of that,
// since the game blends neighbouring views.
func (r *renderer) cellsPerPixel() int {
	const maxCells = 8
	cellsAcross, cells := 128, 1
	if len(r.Views) > 1 {
		cellsAcross = 64
	}
	for cells < maxCells && 2*cells*r.Size <= cellsAcross {
		cells *= 2
	}
	return cells
}

// eachTile projects and bins the scene, and calls draw with each tile of the camera's picture, cleared.
func (r *renderer) eachTile(c camera, work int64, each scheduler, draw func(*tile)) error {
	if err := r.ctx.Err(); err != nil {
		return err
	}
	p := project(r.Scene, c, each)
	b, err := bin(p, work, each)
	if err != nil {
		return err
	}
	each(b.across*b.down, func(i int) {
		if r.ctx.Err() == nil {
			t := acquireTile(r.Reference)
			t.start(p, b, i)
			draw(t)
			t.release()
		}
	})
	return r.ctx.Err()
}

// scheduler calls task(0) to task(n-1), and returns when all have ended.
type scheduler func(n int, task func(int))

// withinView runs one view's tasks in parallel, unless there are several views to keep the cores busy.
func (r *renderer) withinView() scheduler {
	if len(r.Views) > 1 {
		return serially
	}
	return r.Parallel
}

func serially(n int, task func(int)) {
	for i := range n {
		task(i)
	}
}
