package preview

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/bakeatlas/bakeatlas/bake"
	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/impostor"
	"github.com/bakeatlas/bakeatlas/internal/run/cores"
	"github.com/bakeatlas/bakeatlas/raster"
)

// maxModelPixels bounds a picture's longer side. A model that is any larger at the switch overflows most screens.
const maxModelPixels = 2048

// models draws the models of one bake, one at a time, and keeps the last one loaded.
type models struct {
	options bake.Options
	content *content

	mu      sync.Mutex
	id      string
	loaded  *glb.Model
	drawing raster.Options
}

// modelPicture is a model from one side, or why there is none.
type modelPicture struct {
	// Quad is as in a cache.Frame, on the plane through the middle of the model's box.
	Quad    [4]float64 `json:"quad"`
	PNG     []byte     `json:"png"`
	Failure string     `json:"failure"`
}

// serve answers /model?id=…&yaw=…&pitch=…&distance=…&sunYaw=…&sunPitch=…&shadows=true.
func (m *models) serve(w http.ResponseWriter, r *http.Request) {
	picture, err := m.draw(r.Context(), r.URL.Query())
	if err != nil {
		picture.Failure = err.Error()
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(picture) // fails only if the browser has gone
}

func (m *models) draw(ctx context.Context, query url.Values) (modelPicture, error) {
	var view raster.View
	light := raster.Light{Sun: m.content.Light.Sun, Sky: m.content.Light.Sky, Shadows: query.Get("shadows") == "true"}
	for name, angle := range map[string]*float64{"yaw": &view.Yaw, "pitch": &view.Pitch, "sunYaw": &light.Yaw, "sunPitch": &light.Pitch} {
		degrees, err := strconv.ParseFloat(query.Get(name), 64)
		if *angle = math.Mod(degrees, 360); err != nil || math.IsNaN(*angle) {
			return modelPicture{}, errors.New("yaw, pitch, sunYaw and sunPitch must be numbers")
		}
	}
	distance, err := strconv.ParseFloat(query.Get("distance"), 64)
	if err != nil || !(distance > 0) {
		return modelPicture{}, errors.New("distance must be a number above 0")
	}
	id := query.Get("id")
	i := slices.IndexFunc(m.content.Sprites, func(s sprite) bool { return s.Kind == "billboard" && s.ID == id })
	if i < 0 {
		return modelPicture{}, errors.New("there is no such billboard")
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	if m.loaded == nil || m.id != id {
		loaded, drawing, err := bake.Model(ctx, m.options, id)
		if err != nil {
			return modelPicture{}, err
		}
		first := m.content.Sprites[i].Frames[0]
		drawing.ScreenPixel = cmp.Or(drawing.ScreenPixel, (first.Quad[3]-first.Quad[1])/float64(first.Rect[3]))
		m.id, m.loaded, m.drawing = id, loaded, drawing
	}
	m.drawing.Views, m.drawing.Light = []raster.View{view}, light

	box := m.content.Sprites[i].Bounds
	_, _, back := view.Axes()
	camera := perspective{
		target: raster.Box{Low: mgl64.Vec3(box[:3]), High: mgl64.Vec3(box[3:])}.Centre(),
		back:   mgl64.Vec3{float64(back.X), float64(back.Y), float64(back.Z)}, distance: distance,
	}
	bent := &glb.Model{Roots: camera.bend(m.loaded.Roots, mgl64.Ident4())}

	// A small picture tells how many metres the model spans from this side, and so how many pixels of the screen.
	const trialPixels = 16
	trial, err := m.render(ctx, bent, trialPixels)
	if err != nil {
		return modelPicture{}, err
	}
	metres := max(trial.Quad[2]-trial.Quad[0], trial.Quad[3]-trial.Quad[1])
	return m.render(ctx, bent, int(min(max(math.Round(metres/m.drawing.ScreenPixel), 1), maxModelPixels)))
}

func (m *models) render(ctx context.Context, model *glb.Model, size int) (picture modelPicture, err error) {
	m.drawing.Size = size
	err = cores.Guard(func() error {
		sprite, err := impostor.Render(ctx, model, impostor.Options{Options: m.drawing})
		if err == nil {
			picture.Quad = sprite.Frames[0].Quad
			picture.PNG, err = encodePNG(sprite.Frames[0].Color)
		}
		return err
	})
	return picture, err
}
