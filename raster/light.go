package raster

import (
	_ "embed"
	"math"
)

//go:generate go run ../internal/cmd/genlobes lobes.bin

// lobes says how much of a uniform sky the specular lobe reflects. It has a row for each of 128
// roughnesses and a column for each of 128 cosines of the view angle. An entry is two little-endian
// 16-bit fractions: the part weighted by Schlick's Fresnel term, then the whole.
//
//go:embed lobes.bin
var lobes string

const lobeSteps = 128

func lobeAlbedo(roughness, facing float32) (fresnel, whole float32) {
	row, column := min(int(roughness*lobeSteps), lobeSteps-1), min(int(facing*lobeSteps), lobeSteps-1)
	entry := lobes[4*(row*lobeSteps+column):][:4]
	return mul(float32(int32(entry[0])|int32(entry[1])<<8), 1.0/0xffff), mul(float32(int32(entry[2])|int32(entry[3])<<8), 1.0/0xffff)
}

// lighting is Godot's standard material in Forward+, under one sun and a uniform sky, from one view.
type lighting struct {
	sun, sky               vec
	toSun, toEye, halfway  vec
	sunHalfway, sunFresnel float32
	// skyShine is how much of the sky's reflection survives, before occlusion. The engine dims
	// reflections where the ambient light is dark.
	skyShine float32
}

func newLighting(light Light, view View) lighting {
	l := lighting{
		sun: narrow(light.Sun), sky: narrow(light.Sky),
		toSun: View{light.Yaw, light.Pitch}.direction(), toEye: view.direction(),
	}
	l.halfway = l.toSun.plus(l.toEye).unit()
	l.sunHalfway = clamp(l.toSun.dot(l.halfway), 0, 1)
	l.sunFresnel = schlick(l.sunHalfway)
	l.skyShine = mul(8, l.sky.dot(vec{0.3, 0.59, 0.11}))
	return l
}

func schlick(cosine float32) float32 {
	m := 1 - cosine
	square := m * m
	return mul(square*square, m)
}

// reflectance is the share of light that the surface mirrors head-on.
func (s *surface) reflectance() vec {
	const dielectric = 0.04 // of all that is not metal
	return splat(mul(dielectric, 1-s.metallic)).plus(s.albedo.scaled(s.metallic))
}

// shine is how much of the sky's reflection survives, where that of a rough surface has the given share left.
func (s *surface) shine(rough float32) float32 {
	return clamp(10*(1-s.roughness)*s.metallic*rough, rough, 1)
}

// reflected returns the light that leaves a surface towards the camera: what the sun gives where
// nothing shades it, and all the rest.
func (l *lighting) reflected(s *surface) (sunlit, rest vec) {
	cosine := s.normal.dot(l.toEye)
	facing := clamp(cosine, 1e-4, 1)
	f0 := s.reflectance()
	diffuse := s.albedo.scaled(1 - s.metallic)
	alpha := mul(s.roughness, s.roughness)

	// A rough lobe loses the light that bounces more than once; the engine adds it back.
	fresnelPart, whole := lobeAlbedo(s.roughness, facing)
	regained := splat(1).plus(f0.scaled(1/whole - 1))

	horizon := clamp(1+mix(cosine, 1, alpha), 0, 1)
	shine := s.shine(clamp(l.skyShine*s.occlusion, 0, 1))
	f90 := clamp(50*f0.y, s.metallic, 1)
	mirrored := splat(f90).minus(f0).scaled(fresnelPart).plus(f0.scaled(whole)).times(regained)
	rest = diffuse.scaled(s.occlusion).plus(mirrored.scaled(horizon * horizon * shine)).times(l.sky).plus(s.emission)

	lit := clamp(s.normal.dot(l.toSun), 0, 1)
	if lit == 0 {
		return vec{}, rest
	}
	// Burley's diffuse. A sun of energy 1 is a radiance of pi, which cancels the 1/pi of both lobes.
	retro := mul(2*l.sunHalfway*l.sunHalfway, s.roughness) - 0.5
	sunlit = diffuse.scaled((1 + mul(retro, schlick(facing))) * (1 + mul(retro, schlick(lit))))
	if alpha > 0 {
		// GGX, with the engine's approximation of height-correlated visibility.
		const brightestPeak = 65504 * math.Pi // the engine's half floats end here
		aligned := clamp(s.normal.dot(l.halfway), 0, 1)
		k := alpha / (1 - mul(aligned, aligned) + mul(aligned*alpha, aligned*alpha))
		visible := 0.5 / mix(mul(2*lit, facing), lit+facing, alpha)
		f90 = clamp(f0.dot(splat(50*0.33)), s.metallic, 1)
		fresnel := f0.plus(splat(f90).minus(f0).scaled(l.sunFresnel))
		sunlit = sunlit.plus(fresnel.times(regained).scaled(clamp(k*k, 0, brightestPeak) * visible))
	}
	return sunlit.times(l.sun).scaled(lit), rest
}
