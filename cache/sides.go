package cache

import (
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/brdf"
	"github.com/bakeatlas/bakeatlas/internal/sprite/sides"
)

// Sides is how a model looks from all round. It lets one picture stand for the model from any direction
// and under any light. Directions are in the model's space, in finite degrees, as those of a Frame.
type Sides struct{ table *sides.Table }

// ReadSides returns nil if the entry has none.
func (e Entry) ReadSides() *Sides {
	table := sides.Unpack(e.Sides)
	if table == nil {
		return nil
	}
	return &Sides{table}
}

// Gain returns the factor on the linear colour of a lit frame, which was baked under one light, that gives
// it the model's mean colour from a direction under another.
func (s *Sides) Gain(frame Frame, baked Light, yaw, pitch float64, light Light) (gain [3]float64) {
	const darkest = 1e-6
	pictured := s.table.Color(frame.Yaw, frame.Pitch, brdf.Light(baked))
	for i, seen := range s.table.Color(yaw, pitch, brdf.Light(light)) {
		gain[i] = seen / (pictured[i] + darkest)
	}
	return gain
}

// Place returns where to draw a point of a frame's Quad, so that the frame covers the model from a
// direction. The result is in metres from the model's origin, along that camera's right and up.
func (s *Sides) Place(frame Frame, point [2]float64, yaw, pitch float64) [2]float64 {
	return s.table.Shape(frame.Yaw, frame.Pitch).Move(point, s.table.Shape(yaw, pitch))
}
