// Package sides holds how a model looks from each side: the shape of its silhouette, and how its mean colour responds
// to light. With that a shader adapts an impostor to views and lights that were not baked. A Table packs into a small
// texture. docs/reference/cache-format.md gives the layout and the formulas.
package sides

import (
	"encoding/binary"
	"iter"
	"math"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/brdf"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/portable"
)

// The sides lie on a grid that starts at yaw 0 and pitch 0. Steps are in degrees.
const (
	Yaws, YawStep      = 8, 45
	Pitches, PitchStep = 4, 30
)

// SteepestTangent is tan 60°. From higher up an upright card tips back, or it would have to be stretched without bound.
const SteepestTangent = 1.7320508

// NextToNothing is the fraction of a model's largest silhouette below which a view counts as edge-on.
const NextToNothing = 0.4

const (
	headerBytes = 16
	// A side's bytes are read four at a time, as the texels of a texture.
	texelsPerSide = 9
	// Bytes is the length of a packed Table.
	Bytes = headerBytes + Yaws*Pitches*texelsPerSide*4
)

// Table is a model from all sides.
type Table struct {
	// Foot is the centre of the model's footprint, in model space.
	Foot [3]float64
	// Size is the longest side of its box in metres, and the unit of Side.Origin and Side.Depth.
	Size  float64
	Sides [Yaws][Pitches]Side
}

// All yields every side of the grid.
func (t *Table) All() iter.Seq[*Side] {
	return func(yield func(*Side) bool) {
		for i := range Yaws * Pitches {
			if !yield(&t.Sides[i/Pitches][i%Pitches]) {
				return
			}
		}
	}
}

// Side is a model from one direction. Colours are linear, and only their ratios within a Table count.
type Side struct {
	// Open is the response to a light that casts no shadows, and Shadowed to one that does.
	Open, Shadowed Response
	// Color is the mean colour under a white sky, and Glow the one in the dark. Both are from 0 to 1.
	Color, Glow [3]float64
	// Mirror is the fraction of Color that is specular reflection, which Godot fades out under a dark sky.
	Mirror float64
	// Skyward is the x and y, as Terms takes them, of a bent normal: the mean direction from which the
	// side gets the sky's light.
	Skyward [2]float64

	// Origin and Size are a box that stands for the silhouette, along the camera's right and up from the foot.
	// Only the ratios between two sides' widths, and between their heights, count.
	Origin, Size [2]float64
	// Bulge is how much wider the model is half way to the next yaw than linear interpolation gives, as a fraction.
	Bulge float64
	// Depth is how far the silhouette's outline lies in front of an upright card at the foot.
	Depth float64
}

// Response is the light that a side reflects, by the light's direction. It has a coefficient for each of Terms.
type Response [9]float64

// Terms are the basis functions of a Response. They span the same space as the first three bands of the spherical harmonics.
// The direction is relative to the side's yaw: x is the camera's right, y is the model's up, and z points towards the camera.
func Terms(x, y, z float64) Response {
	return Response{1, x, y, z, float64(x * y), float64(y * z), float64(z * x), float64(x*x) - float64(z*z), float64(y * y)}
}

// At returns the factor on a side's Color for a light of energy 1, from a direction as Terms takes it.
func (r *Response) At(x, y, z float64) float64 {
	var sum float64
	for i, term := range Terms(x, y, z) {
		sum += float64(r[i] * term)
	}
	return max(sum, 0)
}

// field is one byte of a side. It holds zero + value·steps.
type field struct {
	value       *float64
	zero, steps float64
}

// fields lists a side's bytes in their order.
func (s *Side) fields() [4 * texelsPerSide]field {
	share := func(value *float64) field { return field{value, 0, 255} }
	signed := func(value *float64) field { return field{value, 128, 127} }
	o, h := &s.Open, &s.Shadowed
	return [...]field{
		signed(&o[0]), signed(&o[1]), signed(&o[2]), signed(&o[3]),
		signed(&o[4]), signed(&o[5]), signed(&o[6]), signed(&o[7]),
		signed(&h[0]), signed(&h[1]), signed(&h[2]), signed(&h[3]),
		signed(&h[4]), signed(&h[5]), signed(&h[6]), signed(&h[7]),
		signed(&o[8]), signed(&h[8]), signed(&s.Skyward[0]), signed(&s.Skyward[1]),
		share(&s.Color[0]), share(&s.Color[1]), share(&s.Color[2]), share(&s.Mirror),
		share(&s.Glow[0]), share(&s.Glow[1]), share(&s.Glow[2]), signed(&s.Bulge),
		signed(&s.Size[0]), signed(new(float64)), signed(new(float64)), signed(&s.Size[1]),
		signed(&s.Origin[0]), signed(&s.Origin[1]), signed(&s.Depth), share(new(float64)),
	}
}

func (t *Table) header() [headerBytes / 4]*float64 {
	return [...]*float64{&t.Foot[0], &t.Foot[1], &t.Foot[2], &t.Size}
}

// place is the offset of a side's byte. Each yaw is a row of texels, in which the same texel of the next pitch comes
// next, so that a GPU's bilinear filter blends between sides.
func place(yaw, pitch, field int) int {
	return headerBytes + 4*((yaw*texelsPerSide+field/4)*Pitches+pitch) + field%4
}

// Pack rounds the table to Bytes bytes.
func (t *Table) Pack() []byte {
	packed := make([]byte, Bytes)
	for i, value := range t.header() {
		binary.LittleEndian.PutUint32(packed[4*i:], math.Float32bits(float32(*value)))
	}
	for yaw := range Yaws {
		for pitch := range Pitches {
			for i, f := range t.Sides[yaw][pitch].fields() {
				// The comparison is written so that NaN becomes 0.
				if level := f.zero + float64(*f.value*f.steps) + 0.5; level > 0 {
					packed[place(yaw, pitch, i)] = uint8(min(level, 255))
				}
			}
		}
	}
	return packed
}

// Unpack returns nil unless packed starts with a Table. Later releases may add bytes after it.
func Unpack(packed []byte) *Table {
	if len(packed) < Bytes {
		return nil
	}
	t := new(Table)
	for i, value := range t.header() {
		*value = float64(math.Float32frombits(binary.LittleEndian.Uint32(packed[4*i:])))
		if math.IsNaN(*value) || math.IsInf(*value, 0) {
			return nil
		}
	}
	for yaw := range Yaws {
		for pitch := range Pitches {
			for i, f := range t.Sides[yaw][pitch].fields() {
				*f.value = (float64(packed[place(yaw, pitch, i)]) - f.zero) / f.steps
			}
		}
	}
	return t
}

// Neighbour is one of the sides of the grid that a direction lies between.
type Neighbour struct {
	*Side
	Weight float64
}

// Around returns the four sides around a camera's direction in degrees. The first is at or before it.
func (t *Table) Around(yaw, pitch float64) [4]Neighbour {
	column, along := split(yaw)
	height := min(max(pitch/PitchStep, 0), Pitches-1)
	row := min(int(height), Pitches-2)
	up := height - float64(row)
	before, after := &t.Sides[column], &t.Sides[(column+1)%Yaws]
	return [4]Neighbour{
		{&before[row], float64((1 - along) * (1 - up))}, {&before[row+1], float64((1 - along) * up)},
		{&after[row], float64(along * (1 - up))}, {&after[row+1], float64(along * up)},
	}
}

// split returns the grid's yaw at or before the given one, and the share of the way to the next.
func split(yaw float64) (column int, along float64) {
	steps := math.Mod(yaw, 360)/YawStep + Yaws
	return int(steps) % Yaws, steps - math.Floor(steps)
}

// At blends the side that a camera sees from a finite direction in degrees. Its width includes the bulge.
func (t *Table) At(yaw, pitch float64) Side {
	var side Side
	around, sums := t.Around(yaw, pitch), side.fields()
	for _, neighbour := range around {
		for i, f := range neighbour.fields() {
			*sums[i].value += float64(*f.value * neighbour.Weight)
		}
	}
	_, along := split(yaw)
	before := t.Around(float64(math.Floor(yaw/YawStep)*YawStep), pitch)
	side.Bulge = float64(before[0].Bulge*before[0].Weight) + float64(before[1].Bulge*before[1].Weight)
	side.Size[0] *= 1 + float64(4*along*(1-along)*side.Bulge)
	return side
}

// Color returns the mean colour from a direction, under a sun and a uniform sky.
func (t *Table) Color(yaw, pitch float64, light brdf.Light) (color [3]float64) {
	side := t.At(yaw, pitch)
	response := &side.Open
	if light.Shadows {
		response = &side.Shadowed
	}
	sunny := response.At(Towards(light.Yaw, light.Pitch, yaw))
	shine := min(float64(8*(float64(0.3*light.Sky[0])+float64(0.59*light.Sky[1])+float64(0.11*light.Sky[2]))), 1)
	kept := 1 - float64(side.Mirror*(1-shine))
	for i := range color {
		color[i] = float64(side.Color[i]*(float64(light.Sky[i]*kept)+float64(light.Sun[i]*sunny))) + side.Glow[i]
	}
	return color
}

// Towards returns the direction to a light, as Terms takes it for a side at sideYaw. Angles are in degrees.
func Towards(lightYaw, lightPitch, sideYaw float64) (x, y, z float64) {
	sinYaw, cosYaw := portable.SinCos(lightYaw - sideYaw)
	sinPitch, cosPitch := portable.SinCos(lightPitch)
	return float64(sinYaw * cosPitch), sinPitch, float64(cosYaw * cosPitch)
}
