package measure

import (
	"math"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/brdf"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/f32"
)

// The inner loops work on eight triangles, samples or points at a time, stored as structures of arrays. The functions
// here give the same bits as their AVX2 versions in kernels_amd64.s.

const laneCount = 8

type lanes [laneCount]float32

type vecLanes struct{ x, y, z lanes }

func (v *vecLanes) at(lane int) f32.Vec { return f32.V(v.x[lane], v.y[lane], v.z[lane]) }

func (v *vecLanes) put(lane int, p f32.Vec) { v.x[lane], v.y[lane], v.z[lane] = p.X, p.Y, p.Z }

// triangleBlock is eight triangles. front is the normal, or zero for a double-sided triangle, which is never culled.
type triangleBlock struct{ origin, edgeU, edgeV, front vecLanes }

func (b *triangleBlock) put(lane int, tri *triangle) {
	b.origin.put(lane, tri.origin)
	b.edgeU.put(lane, tri.edgeU)
	b.edgeV.put(lane, tri.edgeV)
	if !tri.doubleSided {
		b.front.put(lane, tri.normal)
	}
}

// setupBlock is eight triangles, set up for one depth map.
type setupBlock struct {
	// The bounding box in samples, and the projected first vertex.
	left, right, bottom, top [laneCount]int32
	x, y                     lanes
	// The derivatives of the barycentric coordinates, per column and per row.
	uPerX, uPerY, vPerX, vPerY lanes
	// The first vertex's depth, and its derivatives by the barycentric coordinates.
	depth, depthPerU, depthPerV lanes
}

// at returns a triangle's barycentric coordinates and depth at a sample.
func (l *setupBlock) at(lane, column, row int) (u, v, depth float32) {
	x, y := float32(column)-l.x[lane], float32(row)-l.y[lane]
	u, v = float32(x*l.uPerX[lane])+float32(y*l.uPerY[lane]), float32(x*l.vPerX[lane])+float32(y*l.vPerY[lane])
	return u, v, l.depth[lane] + float32(u*l.depthPerU[lane]) + float32(v*l.depthPerV[lane])
}

// setUpPlain projects eight triangles. It returns a bit for each that is not culled and whose bounding box holds a sample.
func setUpPlain(b *triangleBlock, dm *depthMap, setup *setupBlock) (shown uint) {
	within := func(a, b, c float32) (first, final int32) {
		return int32(f32.Clamp(float32(math.Ceil(float64(a+min(b, c, 0)))), 0, maxResolution)), int32(f32.Clamp(float32(math.Floor(float64(a+max(b, c, 0)))), -1, dm.last))
	}
	for i := range laneCount {
		if !(b.front.at(i).Dot(dm.back) >= 0) {
			continue
		}
		origin, edgeU, edgeV := b.origin.at(i), b.edgeU.at(i), b.edgeV.at(i)
		bx, cx, by, cy := edgeU.Dot(dm.toColumn), edgeV.Dot(dm.toColumn), edgeU.Dot(dm.toRow), edgeV.Dot(dm.toRow)
		setup.x[i], setup.y[i] = origin.Dot(dm.toColumn)+dm.middle, origin.Dot(dm.toRow)+dm.middle
		setup.left[i], setup.right[i] = within(setup.x[i], bx, cx)
		setup.bottom[i], setup.top[i] = within(setup.y[i], by, cy)
		if setup.left[i] > setup.right[i] || setup.bottom[i] > setup.top[i] {
			continue
		}
		scale := 1 / (float32(bx*cy) - float32(cx*by))
		setup.uPerX[i], setup.uPerY[i], setup.vPerX[i], setup.vPerY[i] = float32(cy*scale), float32(cx*-scale), float32(by*-scale), float32(bx*scale)
		setup.depth[i], setup.depthPerU[i], setup.depthPerV[i] = origin.Dot(dm.back)+depthOffset, edgeU.Dot(dm.back), edgeV.Dot(dm.back)
		shown |= 1 << i
	}
	return shown
}

// noID makes rasterize test the depth, but write nothing to the depth map.
const noID = -1

// rasterizePlain marks in nearer the samples where a triangle passes the depth test, and writes its depth and ID there.
func rasterizePlain(setup *setupBlock, lane int, dm *depthMap, nearer *sampleRows, id int32) {
	for row := int(setup.bottom[lane]); row <= int(setup.top[lane]); row++ {
		for column := int(setup.left[lane]); column <= int(setup.right[lane]); column++ {
			u, v, depth := setup.at(lane, column, row)
			if i := row*dm.size + column; u >= 0 && v >= 0 && u+v <= 1 && depth > dm.depths[i] {
				if nearer[row] |= 1 << column; id != noID {
					dm.depths[i], dm.ids[i] = depth, id
				}
			}
		}
	}
}

// pointBlock is eight surface points, with the inputs of the BRDF reduced to luminance. An unused lane is
// zero, and reflects no light.
type pointBlock struct {
	// normal is the shading normal, and faceNormal the geometric one.
	position, faceNormal, normal vecLanes
	// transmitted is the backlight, which a light from any side gives. diffuse is what one from the front adds to that.
	transmitted, diffuse lanes
	f0, f90              lanes
	roughness, alpha     lanes
	nDotV, schlickV      lanes
}

// sunlight holds the terms of the BRDF and of the shadow test that are the same for all points of a side.
type sunlight struct {
	toSun, halfway f32.Vec
	fresnel, retro float32
	// maxLuminance clamps each point's result, so that one specular highlight cannot dominate the mean.
	maxLuminance float32
	// The shadow lookup is offset by normalBias along the normal, and by depthBias towards the sun. A receiver-plane
	// bias of at most maxSlopeBias keeps a point's own triangle from shadowing it.
	normalBias, depthBias, maxSlopeBias float32
}

// sunSums has each lane's summed luminance, without and with shadows.
type sunSums struct{ open, shadowed lanes }

// shadePlain sums the direct term of brdf.Lighting.Shade over the points, as luminance. dm is the sun's shadow map.
func shadePlain(points []pointBlock, sun *sunlight, dm *depthMap, sums *sunSums) {
	*sums = sunSums{}
	for i := range len(points) * laneCount {
		p, lane := &points[i/laneCount], i%laneCount
		normal, alpha, nDotV := p.normal.at(lane), p.alpha[lane], p.nDotV[lane]
		cosine := normal.Dot(sun.toSun)
		nDotL := f32.Clamp(cosine, 0, 1)
		retro := float32(sun.retro*p.roughness[lane]) - 0.5
		diffuse := float32(p.diffuse[lane] * (1 + float32(retro*p.schlickV[lane])) * (1 + float32(retro*brdf.Schlick(nDotL))))
		nDotH, alpha2 := normal.Dot(sun.halfway), float32(alpha*alpha)
		denominator := 1 + float32(nDotH*nDotH*(alpha2-1))
		lobe := alpha2 / (2 * denominator * denominator * f32.Mix(float32(2*nDotL*nDotV), nDotL+nDotV, alpha))
		value := f32.Clamp(float32((diffuse+float32(f32.Mix(p.f0[lane], p.f90[lane], sun.fresnel)*lobe))*nDotL)+p.transmitted[lane], 0, sun.maxLuminance)
		sums.open[lane] += value

		// As in Godot, the bias shrinks for a leaf that is lit from behind, or it would move the point into that leaf's shadow.
		bias := sun.normalBias * (1 + min(cosine, 0))
		point, faceNormal := p.position.at(lane).Add(normal.Sub(sun.toSun.Scale(cosine)).Scale(bias)), p.faceNormal.at(lane)
		x, y := point.Dot(dm.toColumn)+dm.middle, point.Dot(dm.toRow)+dm.middle
		column, row := int(f32.Clamp(x+0.5, 0, dm.last)), int(f32.Clamp(y+0.5, 0, dm.last))
		slopeBias := (float32((x-float32(column))*faceNormal.Dot(dm.perColumn)) + float32((y-float32(row))*faceNormal.Dot(dm.perRow))) / faceNormal.Dot(dm.back)
		if dm.depths[row*dm.size+column] <= point.Dot(dm.back)+depthOffset+sun.depthBias+f32.Clamp(slopeBias, 0, sun.maxSlopeBias) {
			sums.shadowed[lane] += value
		}
	}
}
