package measure

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/f32"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/portable"
	"github.com/bakeatlas/bakeatlas/raster"
)

// maxResolution lets a row's coverage fit one 64-bit word.
const maxResolution = 64

// depthOffset is added to depths to make them positive, so that zero can mean an empty sample.
const depthOffset = 2

// depthMap holds the depth and the ID of the nearest triangle at each of size × size samples. Dozens of them must cost
// less than one frame, so they do without package raster's bins, tiles and multisampling.
type depthMap struct {
	right, up, back f32.Vec
	size            int
	// A point p projects to column p·toColumn + middle and row p·toRow + middle. Samples lie at the integers from 0 to last.
	toColumn, toRow f32.Vec
	middle, last    float32
	// perColumn and perRow are the offsets from a sample to the next, in the proxy's space.
	perColumn, perRow f32.Vec
	// An ID is an index into the proxy's triangles. Both slices are padded, so that a vector can start at the last sample.
	depths []float32
	ids    []int32
	rows   sampleRows
}

// sampleRows is a coverage mask, with a bit for each sample of a depth map.
type sampleRows [maxResolution]uint64

func (mesh *proxy) newDepthMap(view raster.View, size int) *depthMap {
	dm := &depthMap{size: size, middle: float32(float32(size-1) * 0.5), last: float32(size - 1)}
	dm.depths, dm.ids = make([]float32, size*size+laneCount), make([]int32, size*size+laneCount)
	dm.right, dm.up, dm.back = view.Axes()
	// The grid is stretched over the model's projected box, however narrow that is. It is rotated by one sample over
	// its length, so that horizontal and vertical edges do not alias with it.
	const narrowest = 1e-4
	across := func(axis f32.Vec) f32.Vec {
		return axis.Scale(dm.last / (2 * max(mesh.half.Dot(f32.V(f32.Abs(axis.X), f32.Abs(axis.Y), f32.Abs(axis.Z))), narrowest)))
	}
	x, y, tilt := across(dm.right), across(dm.up), 1/float32(size)
	dm.toColumn, dm.toRow = x.Add(y.Scale(tilt)), y.Sub(x.Scale(tilt))
	volume := dm.toColumn.Cross(dm.toRow).Dot(dm.back)
	dm.perColumn, dm.perRow = dm.toRow.Cross(dm.back).Scale(1/volume), dm.back.Cross(dm.toColumn).Scale(1/volume)
	return dm
}

// draw finds the surface that a camera sees at each sample. Of blended triangles it takes one at random, in proportion
// to its share of the colour, which is stochastic transparency.
func (mesh *proxy) draw(view raster.View, size int) *depthMap {
	dm, order := mesh.newDepthMap(view, size), mesh.scene.DrawingOrder(view)
	mesh.drawParts(order, raster.DepthPass, dm, dm)
	if first := slices.IndexFunc(order, func(part uint32) bool { return mesh.scene.Parts[part].Material.Alpha == glb.Blend }); first >= 0 {
		// The depths step back a little, so that a triangle passes the test against its own.
		const rounding = 1e-5
		hiding := *dm
		hiding.depths = slices.Clone(dm.depths)
		for i := range hiding.depths {
			hiding.depths[i] -= rounding
		}
		mesh.drawParts(order[first:], raster.ColorPass, &hiding, dm)
	}
	return dm
}

// drawShadows draws the shadow map of a light.
func (mesh *proxy) drawShadows(view raster.View, size int) *depthMap {
	dm := mesh.newDepthMap(view, size)
	mesh.drawParts(mesh.scene.DrawingOrder(view), raster.ShadowPass, dm, dm)
	return dm
}

// drawParts writes to dm those samples of some parts that are nearer than the ones in hiding.
func (mesh *proxy) drawParts(parts []uint32, pass raster.Pass, hiding, dm *depthMap) {
	var setup setupBlock
	var nearer sampleRows
	// After a thousand layers of overdraw, more triangles no longer change the picture.
	const maxWork = 1000 * maxResolution * maxResolution
	var work int32
	for _, part := range parts {
		own, material := mesh.spans[part], mesh.scene.Parts[part].Material
		if !pass.Draws(material) {
			continue
		}
		for start := own.first / laneCount * laneCount; start < own.end && work < maxWork; start += laneCount {
			ofPart := uint(1)<<min(own.end-start, laneCount) - uint(1)<<max(own.first-start, 0)
			for shown := setUp(&mesh.blocks[start/laneCount], dm, &setup) & ofPart; shown != 0; shown &= shown - 1 {
				lane := bits.TrailingZeros(shown)
				work += (setup.right[lane] - setup.left[lane] + 1) * (setup.top[lane] - setup.bottom[lane] + 1)
				if i := start + lane; material.Alpha == glb.Opaque {
					rasterize(&setup, lane, dm, &dm.rows, int32(i))
				} else {
					rasterize(&setup, lane, hiding, &nearer, noID)
					mesh.alphaTest(pass, &setup, lane, dm, &nearer, i)
				}
			}
		}
	}
}

// alphaTest writes a transparent triangle to those of the nearer samples that pass its alpha test, and clears nearer.
func (mesh *proxy) alphaTest(pass raster.Pass, setup *setupBlock, lane int, dm *depthMap, nearer *sampleRows, id int) {
	const goldenRatio = 0x9e3779b9 // of 2³²
	bottom, top := int(setup.bottom[lane]), int(setup.top[lane])
	if slices.Max(nearer[bottom:top+1]) == 0 {
		return
	}
	var cutout raster.Cutout
	cutout.Aim(mesh.scene, mesh.project(&mesh.triangles[id], dm))
	start := portable.Scramble(uint32(id))
	for row := bottom; row <= top; row++ {
		for ; nearer[row] != 0; nearer[row] &= nearer[row] - 1 {
			column := bits.TrailingZeros64(nearer[row])
			u, v, depth := setup.at(lane, column, row)
			i := row*dm.size + column
			random := float32(float32((start+uint32(i)*goldenRatio)>>8+1) * (1.0 / (1 << 24)))
			if cutout.Passes(pass, u, v, random) {
				dm.depths[i], dm.ids[i] = depth, int32(id)
				dm.rows[row] |= 1 << column
			}
		}
	}
}

// samples yields the column and row of each covered sample.
func (dm *depthMap) samples() iter.Seq2[int, int] {
	return func(yield func(column, row int) bool) {
		for row, left := range dm.rows[:dm.size] {
			for ; left != 0; left &= left - 1 {
				if !yield(bits.TrailingZeros64(left), row) {
					return
				}
			}
		}
	}
}

// stratified splits the covered samples into at most limit equal runs, and yields a jittered one from each.
func (dm *depthMap) stratified(limit int) iter.Seq2[int, int] {
	return func(yield func(column, row int) bool) {
		covered := dm.covered()
		strata, row, before := min(covered, limit), 0, 0
		for stratum := range strata {
			number := int(uint32(stratum*covered+portable.GoldenSequence(stratum)*covered>>16) / uint32(strata))
			for ; number-before >= bits.OnesCount64(dm.rows[row]); row++ {
				before += bits.OnesCount64(dm.rows[row])
			}
			left := dm.rows[row]
			for range number - before {
				left &= left - 1
			}
			if !yield(bits.TrailingZeros64(left), row) {
				return
			}
		}
	}
}

func (dm *depthMap) depth(column, row int) float32 {
	return dm.depths[row*dm.size+column] - depthOffset
}

// onPlane returns where a sample's line of sight crosses the plane through the proxy's centre.
func (dm *depthMap) onPlane(column, row int) f32.Vec {
	return dm.perColumn.Scale(float32(column) - dm.middle).Add(dm.perRow.Scale(float32(row) - dm.middle))
}

// point returns the position of a sample's surface.
func (dm *depthMap) point(column, row int) f32.Vec {
	return dm.onPlane(column, row).Add(dm.back.Scale(dm.depth(column, row)))
}

func (dm *depthMap) covered() (count int) {
	for _, row := range dm.rows[:dm.size] {
		count += bits.OnesCount64(row)
	}
	return count
}

func (dm *depthMap) area() float64 {
	return float64(float64(dm.covered()) * float64(f32.Abs(dm.perColumn.Cross(dm.perRow).Dot(dm.back))))
}
