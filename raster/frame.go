package raster

import (
	"image"
	"math"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/brdf"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/f32"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/srgb"
	"github.com/bakeatlas/bakeatlas/internal/sprite/spritemap"
)

// frameJob is a Frame that is being drawn. Its tiles write to separate pixels, and so need no lock.
type frameJob struct {
	Frame
	camera        camera
	cellsPerPixel int
	texel         float64
	lighting      brdf.Lighting
	shadows       *shadows
	relit         bool
	severalViews  bool
	brightness    float32
	// buriedDepth is the Scene's, in cells, if the frame is relit.
	buriedDepth float32
	// depths is each pixel's mean depth in cells, if the frame has a depth map.
	depths []float32
}

func (r *renderer) frameSize(visible extent, texel float64) image.Point {
	if r.Square {
		return image.Pt(r.Size, r.Size)
	}
	const rounding = 1e-3 // of a pixel: too little to hold a sample
	pixels := func(metres float64) int { return min(max(int(math.Ceil(metres/texel-rounding)), 1), r.Size) }
	return image.Pt(pixels(visible.right-visible.left), pixels(visible.top-visible.bottom))
}

// newFrame fits a whole number of pixels around the visible extent, aligned with its bottom and centred horizontally.
func (r *renderer) newFrame(view View, visible extent, texel float64, cellsPerPixel int) *frameJob {
	pixels := r.frameSize(visible, texel)
	width, height, bottom := pixels.X, pixels.Y, visible.bottom
	metres := func(pixels int) float64 { return float64(float64(pixels) * texel) }
	centred := func(low, high float64, pixels int) float64 { return float64((low + high - metres(pixels)) * 0.5) }
	if r.Square {
		bottom = centred(visible.bottom, visible.top, r.Size)
	}
	left := centred(visible.left, visible.right, width)
	_, _, toSun := View{r.Light.Yaw, r.Light.Pitch}.Axes()
	_, _, toEye := view.Axes()
	f := &frameJob{
		Frame:         Frame{View: view, Quad: [4]float64{left, bottom, left + metres(width), bottom + metres(height)}},
		cellsPerPixel: cellsPerPixel, texel: texel,
		lighting: brdf.NewLighting(f32.From64(r.Light.Sun), f32.From64(r.Light.Sky), toSun, toEye),
		relit:    r.Relit, severalViews: len(r.Views) > 1, brightness: float32(r.Brightness),
	}
	f.camera = camera{
		view: view, left: left, top: f.Quad[3], middle: r.Box.SeenFrom(view).Centre()[2],
		cellsPerMetre: float64(cellsPerPixel) / texel, width: width * cellsPerPixel, height: height * cellsPerPixel,
	}
	if f.severalViews {
		f.camera.thumbnails = fineThumbnail
	}
	if r.shadowMap != nil {
		f.shadows = r.shadowMap.seenBy(&f.camera)
	}
	size := image.Rect(0, 0, width, height)
	f.Color = image.NewNRGBA(size)
	if r.maps.Has(spritemap.Depth) {
		f.Depth, f.depths = image.NewGray(size), make([]float32, width*height)
	}
	if r.maps.Has(spritemap.Normal | spritemap.Material) {
		f.Normal, f.Material = image.NewNRGBA(size), image.NewNRGBA(size)
		f.buriedDepth = float32(r.buriedDepth() * f.camera.cellsPerMetre)
	}
	if r.maps.Has(spritemap.Emission) {
		f.Emission = image.NewNRGBA(size)
	}
	if r.maps.Has(spritemap.Backlight) {
		f.Backlight = image.NewNRGBA(size)
	}
	return f
}

func toByte(value float32) uint8 { return uint8(float32(f32.Clamp(value, 0, 1)*255) + 0.5) }

// upperHalf stores a value from 0 to 1 as an alpha that is never near 0, where many programs drop a pixel's colour.
func upperHalf(value float32) uint8 { return toByte(float32((1 + float32(value)) * 0.5)) }

func putColor(m *image.NRGBA, pixel int, linear f32.Vec, alpha uint8) {
	*(*[4]uint8)(m.Pix[4*pixel:]) = [4]uint8{srgb.Encode(linear.X), srgb.Encode(linear.Y), srgb.Encode(linear.Z), alpha}
}

func putUnorm(m *image.NRGBA, pixel int, values f32.Vec, alpha uint8) {
	*(*[4]uint8)(m.Pix[4*pixel:]) = [4]uint8{toByte(values.X), toByte(values.Y), toByte(values.Z), alpha}
}

// store resolves a tile's sums into pixels. Dividing by the summed weight gives straight, not premultiplied, colour.
func (f *frameJob) store(t *tile) {
	n := f.cellsPerPixel
	for y := 0; y < t.height(); y += n {
		pixel := (int(t.area.top)+y)/n*f.Color.Rect.Dx() + int(t.area.left)/n
		for x := 0; x < t.width(); x, pixel = x+n, pixel+1 {
			cell := y*tileSide + x
			if n > 1 {
				t.gather(cell, n)
			}
			sum := &t.totals[cell]
			coverage := toByte(sum.weight / float32(n*n*samplesPerCell))
			if coverage == 0 {
				continue
			}
			mean := 1 / sum.weight
			putColor(f.Color, pixel, sum.color.Scale(mean*f.brightness), coverage)
			if f.depths != nil {
				f.depths[pixel] = sum.depth * mean
			}
			if f.relit {
				f.storeRelit(pixel, &t.relitTotals[cell], mean)
			}
		}
	}
}

// gather downsamples with a box filter: it adds the sums of a pixel's n × n cells into the first.
func (t *tile) gather(first, n int) {
	sum := &t.totals[first]
	for i := 1; i < n*n; i++ {
		cell := first + i/n*tileSide + i%n
		other := &t.totals[cell]
		sum.color, sum.weight, sum.depth = sum.color.Add(other.color), sum.weight+other.weight, sum.depth+other.depth
		if t.frame.relit {
			t.relitTotals[first].add(&t.relitTotals[cell], 1)
		}
	}
}

func (f *frameJob) storeRelit(pixel int, sum *relitTotal, mean float32) {
	putUnorm(f.Normal, pixel, sum.normal.Scale(mean/2).Add(f32.Splat(0.5)), upperHalf(sum.exposure*mean))
	putUnorm(f.Material, pixel, f32.V(sum.occlusion, sum.roughness, sum.metallic).Scale(mean), toByte(sum.lit*mean))
	if f.Emission != nil {
		putColor(f.Emission, pixel, sum.emission.Scale(mean*f.brightness), 0xff)
	}
	if f.Backlight != nil {
		putColor(f.Backlight, pixel, sum.transmitted.Scale(mean*f.brightness), upperHalf(sum.specular*mean))
	}
}

// storeDepths quantizes the depths to bytes, over the range that this frame really uses.
func (f *frameJob) storeDepths() {
	const maxDepth = 1e30
	low, high := float32(maxDepth), float32(-maxDepth)
	for pixel, depth := range f.depths {
		if f.Color.Pix[4*pixel+3] != 0 {
			depth = f32.Clamp(depth, -maxDepth, maxDepth)
			low, high = min(low, depth), max(high, depth)
		}
	}
	if low > high {
		return
	}
	// A flat card still gets a range, so that readers can divide by it.
	high = max(high, low+1)
	for pixel, depth := range f.depths {
		if f.Color.Pix[4*pixel+3] != 0 {
			f.Depth.Pix[pixel] = toByte((depth - low) / (high - low))
		}
	}
	metres := func(cells float32) float64 { return f.camera.middle + float64(cells)/f.camera.cellsPerMetre }
	f.DepthRange, f.depths = [2]float64{metres(low), metres(high)}, nil
}

// covered returns the bounding box of the pixels with any coverage.
func (f *frameJob) covered() (found image.Rectangle) {
	whole := f.Color.Rect
	for y := range whole.Max.Y {
		row := f.Color.Pix[y*f.Color.Stride:][:4*whole.Max.X]
		first, last := 0, whole.Max.X
		for first < last && row[4*first+3] == 0 {
			first++
		}
		for first < last && row[4*last-1] == 0 {
			last--
		}
		if first < last {
			found = found.Union(image.Rect(first, y, last, y+1))
		}
	}
	return found
}

func (f *frameJob) extentOf(pixels image.Rectangle) extent {
	metres := func(pixels int) float64 { return float64(float64(pixels) * f.texel) }
	size := f.Color.Rect.Max
	return extent{
		f.Quad[0] + metres(pixels.Min.X), f.Quad[1] + metres(size.Y-pixels.Max.Y),
		f.Quad[2] - metres(size.X-pixels.Max.X), f.Quad[3] - metres(pixels.Min.Y),
	}
}

// cropped returns the finished frame with a margin of at most one pixel around the covered ones.
func (f *frameJob) cropped(covered image.Rectangle) Frame {
	frame, keep := f.Frame, covered.Inset(-1).Intersect(f.Color.Rect)
	if keep == f.Color.Rect {
		return frame
	}
	e, size := f.extentOf(keep), keep.Sub(keep.Min)
	frame.Quad = [4]float64{e.left, e.bottom, e.right, e.top}
	cut := func(pix []uint8, stride, bytes int) []uint8 {
		kept := make([]uint8, 0, size.Dx()*size.Dy()*bytes)
		for y := keep.Min.Y; y < keep.Max.Y; y++ {
			kept = append(kept, pix[y*stride+keep.Min.X*bytes:y*stride+keep.Max.X*bytes]...)
		}
		return kept
	}
	for _, m := range []**image.NRGBA{&frame.Color, &frame.Normal, &frame.Material, &frame.Emission, &frame.Backlight} {
		if *m != nil {
			*m = &image.NRGBA{Pix: cut((*m).Pix, (*m).Stride, 4), Stride: 4 * size.Dx(), Rect: size}
		}
	}
	if frame.Depth != nil {
		frame.Depth = &image.Gray{Pix: cut(frame.Depth.Pix, frame.Depth.Stride, 1), Stride: size.Dx(), Rect: size}
	}
	return frame
}
