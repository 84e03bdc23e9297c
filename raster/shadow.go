package raster

import (
	"math"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/f32"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/portable"
)

// shadowMap is the depth of the model's nearest surface as the sun sees it.
type shadowMap struct {
	camera
	// depth has the samples of each cell, row by row.
	depth []perSample
	// bias is how far, in cells, an occluder must be in front of a point to shadow it.
	bias float32
}

// engineBias is the depth bias in metres of a DirectionalLight3D with default settings. Godot scales it by the depth
// range of the shadow map, which is at least the model's depth plus directional_shadow_pancake_size.
func engineBias(modelDepth float64) float64 {
	const shadowBiasPercent, softShadowScale, pancakeMetres = 0.1, 2, 20
	return (modelDepth + pancakeMetres) * (shadowBiasPercent / 100 * softShadowScale)
}

// castShadows draws the shadow map, at about twice the sprite's resolution.
func (r *renderer) castShadows() (*shadowMap, error) {
	const minCells, maxCells = 256, 768 // 4 to 36 MiB
	view := View{r.Light.Yaw, r.Light.Pitch}
	seen := r.Box.SeenFrom(view)
	width, height := seen.High[0]-seen.Low[0], seen.High[1]-seen.Low[1]
	perMetre := float64(min(max(2*r.Size, minCells), maxCells)) / max(width, height, minSize)
	m := &shadowMap{camera: camera{
		view: view, left: seen.Low[0], top: seen.High[1], middle: seen.Centre()[2], cellsPerMetre: perMetre,
		width: int(width*perMetre) + 1, height: int(height*perMetre) + 1,
	}}
	m.bias = float32(engineBias(seen.High[2]-seen.Low[2]) * perMetre)
	m.depth = make([]perSample, m.width*m.height)
	err := r.eachTile(m.camera, maxWork, r.Parallel, func(t *tile) {
		t.findVisible(ShadowPass)
		for y := range t.height() {
			copy(m.depth[(int(t.area.top)+y)*m.width+int(t.area.left):], t.depth[y*tileSide:][:t.width()])
		}
	})
	return m, err
}

// shadows looks up the points of one camera's picture in a shadow map.
type shadows struct {
	*shadowMap
	// toSun and offset transform the camera's cells to the shadow map's.
	toSun  f32.Mat3
	offset f32.Vec
}

func (m *shadowMap) seenBy(c *camera) *shadows {
	to := portable.Mul4(m.fromModel(), c.toModel())
	column := func(i int) f32.Vec { return f32.From64(to.Col(i).Vec3()) }
	return &shadows{m, f32.Mat3{X: column(0), Y: column(1), Z: column(2)}, column(3)}
}

// unshadowed tests each of a fragment's samples against the shadow map, and returns the weight of those that the sun reaches.
func (s *shadows) unshadowed(f *interpolator, tile rect, frag fragment, weights *perSample) (lit float32) {
	const (
		// The nearest sample of the shadow map is up to this many cells from the point. A slope-scaled bias over that
		// distance prevents shadow acne.
		reach    = math.Sqrt2 / samplesAcross
		maxSlope = 16
	)
	alongX, alongY := s.toSun.Apply(f32.V(1, 0, f.depth.perX)), s.toSun.Apply(f32.V(0, 1, f.depth.perY))
	normal := alongX.Cross(alongY)
	slope := f32.Clamp(f32.Sqrt(float32(normal.X*normal.X)+float32(normal.Y*normal.Y))/f32.Abs(normal.Z), 0, maxSlope)
	x, y := frag.corner()
	corner := s.toSun.Apply(f32.V(x+float32(tile.left), y+float32(tile.top), f.depth.at(x, y))).Add(s.offset)
	corner.Z += max(float32(reach*(slope+1)), s.bias)

	lastX, lastY := float32(s.width*samplesAcross-1), float32(s.height*samplesAcross-1)
	for left := frag.mask; left != 0; left = left.withoutFirst() {
		i := left.first()
		p := corner.Add(alongX.Scale(sampleX[i])).Add(alongY.Scale(sampleY[i]))
		column, row := uint(f32.Clamp(p.X*samplesAcross, 0, lastX)), uint(f32.Clamp(p.Y*samplesAcross, 0, lastY))
		cell := &s.depth[row/samplesAcross*uint(s.width)+column/samplesAcross]
		if p.Z >= cell[row%samplesAcross*samplesAcross+column%samplesAcross] {
			lit += weights[i]
		}
	}
	return lit
}
