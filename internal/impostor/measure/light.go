package measure

import (
	"math"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/brdf"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/f32"
	"github.com/bakeatlas/bakeatlas/internal/sprite/sides"
	"github.com/bakeatlas/bakeatlas/raster"
)

// pointsByPitch is how many surface points are shaded to estimate a side's mean colour. The pitches that
// players see most get the most.
var pointsByPitch = [sides.Pitches]int{192, 56, 24, 48}

// pointsOfBakedSide is higher, since readers divide every other side's colour by this one's.
const pointsOfBakedSide = 192

var luminance = f32.V(0.2126, 0.7152, 0.0722)

// testLight is a direction that each side is lit from.
type testLight struct {
	// yaw is in grid steps from the side's own, and pitch is in degrees.
	yaw   int
	pitch float64
	// row is the pitch index of the depth map that serves as its shadow map.
	row    int
	weight float64
}

const testLightCount = sides.Yaws*(topRow+1) + 1

// testLights are the grid's own directions, the zenith, and a ring below the horizon for torches. That ring has no
// depth maps, and borrows the horizon's as shadow maps. The weights favour the usual elevations of a sun.
var testLights = func() (lights [testLightCount]testLight) {
	for yaw := range sides.Yaws {
		for row, weight := range [topRow]float64{0.35, 1, 1} {
			lights[row*sides.Yaws+yaw] = testLight{yaw, float64(row * sides.PitchStep), row, weight}
		}
		lights[topRow*sides.Yaws+yaw] = testLight{yaw, -45, 0, 0.05}
	}
	lights[testLightCount-1] = testLight{0, 90, topRow, 0.5}
	return lights
}()

// lightSums are a side's mean colours under a white sky and in the dark, and its luminance under each test light,
// without and with shadows.
type lightSums struct {
	sky, glow f32.Vec
	// specularFade is the fraction of the sky colour that is specular, and that Godot fades out under a dark sky.
	specularFade float32
	// skyward is the mean direction that the sky's light comes from.
	skyward        f32.Vec
	open, shadowed [testLightCount]float32
}

// samplePoints reads the material at stratified samples of a depth map. It adds their sky light and emission to sums,
// stores them in points for the sun, and returns how many it read.
func (o *Orbit) samplePoints(dm *depthMap, points []pointBlock, sums *lightSums) (picked int) {
	const dimSkySpecular = 0.2
	whiteSky := brdf.Lighting{Sky: f32.Splat(1), ToEye: dm.back, SkySpecular: 1 / dimSkySpecular}
	var probe raster.Probe
	var at brdf.Surface
	id := int32(noID)
	for column, row := range dm.stratified(len(points) * laneCount) {
		sampleID := dm.ids[row*dm.size+column]
		tri := &o.triangles[sampleID]
		if sampleID != id {
			id = sampleID
			probe.Aim(o.scene, o.project(tri, dm), tri.normal.Dot(dm.back) < 0)
		}
		position := dm.point(column, row)
		u, v := tri.barycentric(position)
		if probe.Read(u, v, &at); math.IsNaN(float64(at.Albedo.Dot(at.Normal))) {
			continue // Rounding can give a sample to a triangle that is seen exactly edge-on, and has no values there.
		}
		if o.scene.Parts[tri.ref.Part].Material.Unlit {
			sums.glow = sums.glow.Add(at.Albedo)
		} else {
			sums.glow, at.Emission = sums.glow.Add(at.Emission), f32.Vec{}
			_, fromSky := whiteSky.Shade(&at)
			block, lane := &points[picked/laneCount], picked%laneCount
			block.put(lane, &at, position, tri.normal, dm.back)
			diffuse, reflection := float32((block.diffuse[lane]+block.transmitted[lane])*at.Occlusion), at.Normal.Scale(2*block.nDotV[lane]).Sub(dm.back)
			specular := fromSky.Dot(luminance) - diffuse
			sums.sky = sums.sky.Add(fromSky)
			sums.skyward = sums.skyward.Add(at.Normal.Scale(diffuse)).Add(reflection.Scale(specular))
			sums.specularFade += float32(specular*(1-at.SpecularOcclusion(dimSkySpecular))) / (1 - dimSkySpecular)
		}
		picked++
	}
	return picked
}

// barycentric returns the coordinates u and v of a point on the triangle.
func (tri *triangle) barycentric(point f32.Vec) (u, v float32) {
	from, normal := point.Sub(tri.origin), tri.edgeU.Cross(tri.edgeV)
	whole := normal.Dot(tri.normal)
	return f32.Clamp(from.Cross(tri.edgeV).Dot(tri.normal)/whole, 0, 1), f32.Clamp(tri.edgeU.Cross(from).Dot(tri.normal)/whole, 0, 1)
}

func (b *pointBlock) put(lane int, s *brdf.Surface, position, faceNormal, toEye f32.Vec) {
	// A few dozen lights undersample a narrow specular lobe: they would miss it, or take it for a broad one.
	const minAlpha = 0.2
	f0, nDotV := s.F0(), f32.Clamp(s.Normal.Dot(toEye), 1e-4, 1)
	_, whole := brdf.DFG(s.Roughness, nDotV)
	mean := f0.Dot(luminance)
	compensation := 1 + float32(f0.Mul(f0).Dot(luminance)/max(mean, epsilon)*(1/whole-1))
	b.position.put(lane, position)
	b.faceNormal.put(lane, faceNormal)
	b.normal.put(lane, s.Normal)
	b.transmitted[lane] = s.Transmitted().Dot(luminance)
	b.diffuse[lane] = float32(s.Albedo.Dot(luminance)*(1-s.Metallic)) - b.transmitted[lane]
	b.f0[lane], b.f90[lane] = float32(mean*compensation), float32(f32.Clamp(f0.Dot(f32.Splat(50*0.33)), s.Metallic, 1)*compensation)
	b.roughness[lane], b.alpha[lane] = s.Roughness, max(float32(s.Roughness*s.Roughness), minAlpha)
	b.nDotV[lane], b.schlickV[lane] = nDotV, brdf.Schlick(nDotV)
}

// newSunlight sets up a sun with the given shadow map.
func newSunlight(toSun, toEye f32.Vec, shadows *depthMap) sunlight {
	halfway := toSun.Add(toEye).Normalize()
	lDotH := f32.Clamp(toSun.Dot(halfway), 0, 1)
	return sunlight{
		toSun: toSun, halfway: halfway, fresnel: brdf.Schlick(lDotH), retro: float32(2 * lDotH * lDotH),
		// The display clips a highlight at about this luminance.
		maxLuminance: 1.2,
		// Godot's shadow biases are about these fractions of a model's size, at the distance where it becomes an impostor.
		normalBias: 0.02, depthBias: 0.006,
		maxSlopeBias: f32.Sqrt(shadows.perColumn.Dot(shadows.perColumn) + shadows.perRow.Dot(shadows.perRow)),
	}
}

// lightSide shades some points of a side under the sky and under each test light. The results for the sun are relative
// to the luminance under the sky.
func (o *Orbit) lightSide(yaw, pitch, maxPoints int) (sums lightSums) {
	var blocks [pointsOfBakedSide / laneCount]pointBlock
	dm, points := o.maps[yaw][pitch], blocks[:maxPoints/laneCount]
	picked := o.samplePoints(dm, points, &sums)
	var lit sunSums
	for i, light := range testLights {
		shadows := o.shadows[(yaw+light.yaw)%sides.Yaws][light.row]
		toSun := shadows.back
		if light.pitch < 0 {
			toSun = toSun.Add(f32.V(0, -1, 0)).Normalize()
		}
		sun := newSunlight(toSun, dm.back, shadows)
		shade(points, &sun, shadows, &lit)
		for lane := range laneCount {
			sums.open[i], sums.shadowed[i] = sums.open[i]+lit.open[lane], sums.shadowed[i]+lit.shadowed[lane]
		}
	}
	if bright := sums.sky.Dot(luminance); bright > 0 {
		for i := range testLights {
			sums.open[i], sums.shadowed[i] = sums.open[i]/bright, sums.shadowed[i]/bright
		}
		sums.skyward, sums.specularFade = sums.skyward.Scale(1/bright), sums.specularFade/bright
	}
	share := 1 / float32(max(picked, 1))
	sums.sky, sums.glow = sums.sky.Scale(share), sums.glow.Scale(share)
	return sums
}

// rotated returns the sums of the view from straight above, for a camera that has turned by some grid steps.
func (sums lightSums) rotated(steps int) lightSums {
	rotated := sums
	for i, light := range testLights[:testLightCount-1] {
		from := i - light.yaw + (light.yaw+steps)%sides.Yaws
		rotated.open[i], rotated.shadowed[i] = sums.open[from], sums.shadowed[from]
	}
	return rotated
}

// fill fits and stores a side's lighting. Its colours are not yet normalized.
func (sums lightSums) fill(side *sides.Side, right f32.Vec) {
	side.Open, side.Shadowed = fitResponse(&sums.open), fitResponse(&sums.shadowed)
	side.Color, side.Glow, side.Mirror = sums.sky.To64(), sums.glow.To64(), float64(sums.specularFade)
	side.Skyward = [2]float64{float64(sums.skyward.Dot(right)), float64(sums.skyward.Y)}
}
