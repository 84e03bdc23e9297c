// Package brdf shades a point as Godot's standard material does in Forward+: Burley diffuse and GGX
// specular, under one sun and a uniform sky. A surface and the lighting go in, and linear light comes out.
package brdf

import (
	_ "embed"
	"math"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/f32"
)

//go:generate go run ../../cmd/genlobes lobes.bin

// lobes is the table behind DFG, with a row for each roughness and a column for each N·V. An entry is
// DFG's two results, as little-endian 16-bit fractions.
//
//go:embed lobes.bin
var lobes string

// DFG looks up the environment BRDF of Karis's split-sum approximation: how much of a uniform sky the
// specular lobe reflects. fresnel is the integral weighted by Schlick's term, and whole the plain one.
func DFG(roughness, nDotV float32) (fresnel, whole float32) {
	const steps = 128
	row, column := min(int(roughness*steps), steps-1), min(int(nDotV*steps), steps-1)
	entry := lobes[4*(row*steps+column):][:4]
	return float32(float32(int32(entry[0])|int32(entry[1])<<8) * (1.0 / 0xffff)), float32(float32(int32(entry[2])|int32(entry[3])<<8) * (1.0 / 0xffff))
}

// Schlick is the weight (1 - cosine)⁵ in Schlick's approximation of the Fresnel term.
func Schlick(cosine float32) float32 {
	m := 1 - cosine
	square := m * m
	return float32(square * square * m)
}

// Surface is a material's values at one point. Colours are linear.
type Surface struct {
	Albedo, Normal, Emission       f32.Vec
	Occlusion, Roughness, Metallic float32
	// Specular is the strength of a non-metal's reflection, and Backlight the share of a light that comes through it.
	Specular  float32
	Backlight f32.Vec
}

// Transmitted is the colour of the light that comes through from behind.
func (s *Surface) Transmitted() f32.Vec { return s.Albedo.Mul(s.Backlight).Scale(1 - s.Metallic) }

// F0 is the specular reflectance at normal incidence.
func (s *Surface) F0() f32.Vec {
	dielectric := float32(0.16 * s.Specular * s.Specular)
	return f32.Splat(float32(dielectric * (1 - s.Metallic))).Add(s.Albedo.Scale(s.Metallic))
}

// SpecularOcclusion is Godot's factor on the sky's reflection, given the factor for a rough surface.
// Smooth metal is occluded less.
func (s *Surface) SpecularOcclusion(rough float32) float32 {
	return f32.Clamp(10*(1-s.Roughness)*s.Metallic*rough, rough, 1)
}

// Light is one sun and a uniform sky. The sun is placed as a camera is, in degrees, and colours are linear.
// It converts to cache.Light.
type Light struct {
	Yaw, Pitch float64
	Sun, Sky   [3]float64
	// Shadows lets the model cast shadows on itself.
	Shadows bool
}

// Lighting is a sun and a sky for an orthographic camera, so V, L and H are the same at every point.
type Lighting struct {
	Sky, ToEye f32.Vec
	// SkySpecular times a surface's ambient occlusion is its specular occlusion, if it is rough. Godot
	// derives it from the sky's luminance, and so dims reflections under a dark sky.
	SkySpecular float32

	sun, toSun, halfway f32.Vec
	lDotH, fresnel      float32
}

// NewLighting takes linear colours and unit vectors.
func NewLighting(sun, sky, toSun, toEye f32.Vec) Lighting {
	l := Lighting{Sky: sky, ToEye: toEye, sun: sun, toSun: toSun, halfway: toSun.Add(toEye).Normalize()}
	l.lDotH = f32.Clamp(toSun.Dot(l.halfway), 0, 1)
	l.fresnel = Schlick(l.lDotH)
	l.SkySpecular = float32(8 * sky.Dot(f32.V(0.3, 0.59, 0.11)))
	return l
}

// Shade returns the light that leaves a surface towards the camera: the sun's, before shadows, and the
// sky's plus the surface's own emission.
func (l *Lighting) Shade(s *Surface) (direct, ambient f32.Vec) {
	cosine := s.Normal.Dot(l.ToEye)
	nDotV := f32.Clamp(cosine, 1e-4, 1)
	f0 := s.F0()
	diffuse := s.Albedo.Scale(1 - s.Metallic)
	alpha := float32(s.Roughness * s.Roughness)

	// Energy compensation adds back the multiple scattering that a rough GGX lobe loses.
	fresnelPart, whole := DFG(s.Roughness, nDotV)
	compensation := f32.Splat(1).Add(f0.Scale(1/whole - 1))

	// Horizon occlusion fades a reflection that points into the surface.
	horizon := f32.Clamp(1+f32.Mix(cosine, 1, alpha), 0, 1)
	occlusion := s.SpecularOcclusion(f32.Clamp(l.SkySpecular*s.Occlusion, 0, 1))
	f90 := f32.Clamp(50*f0.Y, s.Metallic, 1)
	specular := f32.Splat(f90).Sub(f0).Scale(fresnelPart).Add(f0.Scale(whole)).Mul(compensation)
	ambient = diffuse.Scale(s.Occlusion).Add(specular.Scale(horizon * horizon * occlusion)).Mul(l.Sky).Add(s.Emission)

	nDotL := f32.Clamp(s.Normal.Dot(l.toSun), 0, 1)
	if nDotL == 0 {
		return s.Transmitted().Mul(l.sun), ambient
	}
	// Burley's diffuse. A sun of energy 1 gives an irradiance of pi, which cancels the 1/pi of both lobes.
	retro := float32(2*l.lDotH*l.lDotH*s.Roughness) - 0.5
	burley := float32((1 + float32(retro*Schlick(nDotV))) * (1 + float32(retro*Schlick(nDotL))))
	direct = diffuse.Scale(burley)
	if alpha > 0 {
		// The GGX distribution is k², and the visibility is Hammon's approximation of height-correlated Smith.
		const maxDistribution = 65504 * math.Pi // Godot clamps it to the largest half float.
		nDotH := f32.Clamp(s.Normal.Dot(l.halfway), 0, 1)
		k := alpha / (1 - float32(nDotH*nDotH) + float32(nDotH*alpha*(nDotH*alpha)))
		visibility := 0.5 / f32.Mix(float32(2*nDotL*nDotV), nDotL+nDotV, alpha)
		f90 = f32.Clamp(f0.Dot(f32.Splat(50*0.33)), s.Metallic, 1)
		fresnel := f0.Add(f32.Splat(f90).Sub(f0).Scale(l.fresnel))
		direct = direct.Add(fresnel.Mul(compensation).Scale(f32.Clamp(k*k, 0, maxDistribution) * visibility))
	}
	// Backlight is a share of all that the diffuse term leaves out.
	return direct.Scale(nDotL).Add(s.Transmitted().Scale(1 - float32(burley*nDotL))).Mul(l.sun), ambient
}
