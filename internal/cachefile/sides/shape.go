package sides

import "github.com/bakeatlas/bakeatlas/internal/arithmetic/portable"

// leastAxis keeps the axes of a model that is seen edge-on apart.
const leastAxis = 0.01

// Shape is a frame around a silhouette, along its camera's right and up. Origin is in metres from the
// model's. A point of the picture has the same coordinates in the Shape of every direction.
type Shape struct{ Origin, Across, Upward [2]float64 }

// Shape returns the silhouette's frame from a finite direction in degrees.
func (t *Table) Shape(yaw, pitch float64) Shape {
	side := t.At(yaw, pitch)
	sinYaw, cosYaw := portable.SinCos(yaw)
	sinPitch, cosPitch := portable.SinCos(pitch)
	right := float64(t.Foot[0]*cosYaw) - float64(t.Foot[2]*sinYaw)
	nearer := float64(t.Foot[0]*sinYaw) + float64(t.Foot[2]*cosYaw)
	up := float64(t.Foot[1]*cosPitch) - float64(nearer*sinPitch)
	return Shape{
		Origin: [2]float64{right + float64(side.Origin[0]*t.Size), up + float64(side.Origin[1]*t.Size)},
		Across: [2]float64{max(side.Across[0], leastAxis), side.Across[1]},
		Upward: side.Upward,
	}
}

// Point returns the point that has the given coordinates.
func (s Shape) Point(across, upward float64) (point [2]float64) {
	for i := range point {
		point[i] = s.Origin[i] + float64(across*s.Across[i]) + float64(upward*s.Upward[i])
	}
	return point
}

// Coordinates is the inverse of Point.
func (s Shape) Coordinates(point [2]float64) (across, upward float64) {
	cross := func(a, b [2]float64) float64 { return float64(a[0]*b[1]) - float64(a[1]*b[0]) }
	from, whole := [2]float64{point[0] - s.Origin[0], point[1] - s.Origin[1]}, cross(s.Across, s.Upward)
	return cross(from, s.Upward) / whole, cross(s.Across, from) / whole
}
