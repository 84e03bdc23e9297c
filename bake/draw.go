package bake

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"
	"sync"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/stage"
	"github.com/bakeatlas/bakeatlas/raster"
)

// finishModels gives every picture its sprite. Only a model that lacks a box or a sprite is loaded.
func (r *run) finishModels(ctx context.Context) error {
	needsLoading := make([]bool, len(r.models))
	r.cores.each(len(r.models), func(i int) {
		m := r.models[i]
		complete := r.plan(m)
		needsLoading[i] = !complete && m.loadable()
	})
	var work []*model
	for i, m := range r.models {
		if needsLoading[i] {
			work = append(work, m)
		} else if err := r.supply(ctx, m); err != nil {
			return err
		}
	}
	if r.target != nil {
		r.report.advance(0, len(work))
	}
	return r.eachModel(ctx, work, func(m *model) error {
		if r.load(m); m.loaded != nil {
			m.measure()
		}
		r.plan(m)
		err := r.supply(ctx, m)
		if r.target != nil && err == nil {
			r.report.advance(1, 0)
		}
		return err
	})
}

// plan sizes a model's pictures from its boxes, and says whether all their sprites are stored.
func (r *run) plan(m *model) (complete bool) {
	complete = m.record != nil
	for _, p := range m.live() {
		p.recipe, p.decision, p.key, p.unmet = recipe{}, "", "", false
		if !m.usable() {
			continue
		}
		if b, known := m.record.box(p.asked.Edits); !known {
			p.unmet = true
		} else if b.Error == "" {
			r.planPicture(p, b.Bounds)
		}
		complete = complete && !p.unmet
	}
	return complete
}

func (r *run) planPicture(p *picture, bounds [6]float64) {
	sized := p.asked
	if sized.Size, p.decision = r.sprites.sizer.decide(p, bounds); sized.Size == 0 {
		return
	}
	p.recipe, p.key = sized, r.look.key(p.model, sized)
	if r.sprites.isStored(p.key) {
		return
	}
	if p.model.unshipped != "" && p.asked.Size == 0 {
		// A mod can change every automatic size, through the budget. The shipped size beats no billboard.
		sized.Size = r.base.definition(p.definition.Name).Billboard.Recipe.Size
		if key := r.look.key(p.model, sized); r.sprites.isStored(key) {
			p.recipe, p.key, p.decision = sized, key, "the base's size: the model is not shipped"
			return
		}
	}
	p.unmet = true
}

// supply keeps or draws the sprites that a model's pictures are planned to have.
func (r *run) supply(ctx context.Context, m *model) error {
	defer func() { m.loaded = nil }()
	var pictures []*picture
	var blank []*sprite
	for _, p := range m.live() {
		if p.unmet = p.unmet && m.loaded == nil; p.unmet {
			p.key = ""
		}
		if p.key == "" {
			continue
		}
		s, err := r.sprites.obtain(p.key)
		if err != nil {
			return err
		}
		if s != nil && r.target != nil {
			pictures, blank = append(pictures, p), append(blank, s)
		}
	}
	if len(blank) == 0 {
		return nil
	}
	needed := min(m.bytesToDraw(pictures), drawingBytes)
	if err := r.cores.reserve(ctx, r.drawing, needed); err != nil {
		return err
	}
	defer r.drawing.Release(needed)
	// The model holds on to its own textures, so that none is decoded twice between two of its sprites.
	decoded := newShared[*glb.Image, texture](r.cores, math.MaxInt)
	errs := make([]error, len(blank))
	r.cores.each(len(blank), func(i int) {
		errs[i] = r.draw(ctx, pictures[i], blank[i], decoded)
	})
	return cmp.Or(errs...)
}

// draw fills in a sprite. What the model is to blame for goes into its outcome, and an error fails the run.
func (r *run) draw(ctx context.Context, p *picture, s *sprite, decoded *shared[*glb.Image, texture]) error {
	var mutex sync.Mutex
	decode := func(img *glb.Image) (*image.NRGBA, error) {
		t := decoded.get(img, func() (texture, int) { return r.textures.decode(img.Data), 0 })
		if t.err != nil {
			mutex.Lock()
			defer mutex.Unlock()
			s.Undecoded = append(s.Undecoded, r.describeUndecoded(p.model, img, t.err))
		}
		return t.pixels, t.err
	}
	var storeErr error
	err := guard(func() error {
		pixels, err := r.render(ctx, p, decode)
		if err != nil {
			return err
		}
		slices.SortFunc(s.Undecoded, func(a, b undecoded) int {
			return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Cause, b.Cause))
		})
		s.Undecoded = slices.Compact(s.Undecoded)
		storeErr = r.sprites.noteMisfit(s, r.sprites.builder.Add(s.storeKey(), pixels, p.recipe.Icon))
		return nil
	})
	if err != nil {
		s.outcome = outcome{Key: s.Key, Error: err.Error()}
	}
	return cmp.Or(ctx.Err(), storeErr)
}

func (r *run) render(ctx context.Context, p *picture, decode func(*glb.Image) (*image.NRGBA, error)) (*raster.Sprite, error) {
	if r.options.fault != nil {
		if err := r.options.fault("draw " + p.model.name); err != nil {
			return nil, err
		}
	}
	edited, yaw := stage.Apply(p.model.loaded, p.edits), p.recipe.Yaw
	if p.recipe.AutoYaw {
		var err error
		if yaw, err = raster.BestYaw(edited, p.recipe.Pitch); err != nil {
			return nil, err
		}
	}
	options := raster.Options{
		Size: p.recipe.Size, Views: p.recipe.views(yaw), Light: raster.Light(r.look.Light),
		Brightness: p.recipe.Brightness, Relit: p.recipe.Relit,
		Rotation: p.recipe.Rotation, Square: p.recipe.Icon,
		Reference: r.look.Renderer == Fauxgl, Decode: decode,
	}
	if r.cores.count > 1 {
		options.Parallel = r.cores.each
	}
	return raster.Render(ctx, edited, options)
}

func (r *run) describeUndecoded(m *model, img *glb.Image, err error) undecoded {
	u := undecoded{Name: img.Name, Cause: err.Error()}
	if img.Path != "" {
		root, _ := r.roots.split(m.name)
		named := func(s source) bool { return s.asked() == root.prefix+img.Path }
		if i := slices.IndexFunc(m.record.Sources, named); i > 0 {
			u.Source, u.Name = i, ""
		}
	}
	return u
}
