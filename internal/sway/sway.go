// Package sway guesses whether the wind moves a model: its names and its triangles go in, and out comes the default
// of billboard.sway. A house that bends is worse than a bush that stands still, so in doubt the answer is 0.
package sway

import (
	"math"
	"path"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/portable"
	"github.com/bakeatlas/bakeatlas/raster"
)

// Look is what a model seems to be, without the names of its file and its definition.
type Look uint8

const (
	// Unclear is a rock as well as a bush that is one lump.
	Unclear Look = iota
	// Built is mostly walls and floors on a wide foot. It stands still even if it is called "oak_wardrobe".
	Built
	// Plant has leaves, or a crown on a stem.
	Plant
)

// Default is 1 for a plant, and else 0. id names the definition, and file its model.
func Default(id, file string, look Look) float64 {
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	if name == "scene" {
		// Sketchfab gives every model this name, and its title to the folder. Other folders hold things of many kinds.
		name = path.Base(path.Dir(file))
	}
	if named := max(meaningOf(id), meaningOf(name)); named == saysPlant && look != Built || named != saysRigid && look == Plant {
		return 1
	}
	return 0
}

// Measure looks at the triangles of a model, and at the names of its nodes and materials.
func Measure(model *glb.Model) Look {
	geometry, err := raster.Flatten(model, [3]float64{})
	if err != nil {
		return Unclear
	}
	size := geometry.Box.High.Sub(geometry.Box.Low)
	meanings := map[*glb.Primitive]meaning{}
	readNames(model.Roots, saysNothing, meanings)
	s := survey{foot: raster.EmptyBox(), footTop: geometry.Box.Low[1] + float64(footShare*size[1])}
	for i := range geometry.Parts {
		s.add(&geometry.Parts[i], meanings[geometry.Parts[i].Primitive])
	}
	width := max(size[0], size[2])
	hasStem := max(s.foot.High[0]-s.foot.Low[0], s.foot.High[2]-s.foot.Low[2]) < width/3
	hasFloors := s.level > s.area/20
	switch {
	case s.level+s.upright > s.area/2 && hasFloors && !hasStem:
		return Built
	case s.named[saysPlant] > s.area/3:
		return Plant
	case s.named[saysRigid] > s.area/2:
		return Unclear
	case s.cutOut > s.area/2 && !hasFloors && min(size[0], size[2]) > width/4:
		// Cards that all lie in one plane are a railing or a sign.
		return Plant
	case hasStem && s.upright < s.area/5 && s.level < s.area/4:
		// A lamp has a stem too, but a plumb one, and a table has a level top.
		return Plant
	}
	return Unclear
}

// readNames gives each primitive the meaning of its material and of the nearest node that has one.
func readNames(nodes []*glb.Node, above meaning, meanings map[*glb.Primitive]meaning) {
	for _, node := range nodes {
		own := meaningOf(node.Name)
		if own == saysNothing {
			own = above
		}
		for _, p := range node.Mesh {
			meanings[p] = max(own, meaningOf(p.Material.Name))
		}
		readNames(node.Children, own, meanings)
	}
}

const (
	// footShare is how much of a model's height counts as its foot.
	footShare = 0.1
	// A face within about a degree of level or upright was made so. These are the squares of that angle's sine and cosine.
	uprightBelow, levelAbove = 0.0004, 0.9996
)

// survey adds up the areas of a model's triangles, and bounds what is below footTop.
type survey struct {
	area, level, upright, cutOut float64
	named                        [saysRigid + 1]float64
	footTop                      float64
	foot                         raster.Box
}

func (s *survey) add(part *raster.Part, named meaning) {
	before := s.area
	for first := 0; first+2 < len(part.Indices); first += 3 {
		var corners [3]mgl64.Vec3
		for i := range corners {
			corners[i][0], corners[i][1], corners[i][2] = part.Position(part.Indices[first+i])
		}
		normal := portable.Cross(corners[1].Sub(corners[0]), corners[2].Sub(corners[0]))
		square := portable.Dot(normal, normal)
		area := math.Sqrt(square)
		s.area += area
		if up := normal[1] * normal[1]; up > levelAbove*square {
			s.level += area
		} else if up < uprightBelow*square {
			s.upright += area
		}
		for i, corner := range corners {
			if corner[1] <= s.footTop {
				s.addToFoot(corner, corners[(i+1)%3])
				s.addToFoot(corner, corners[(i+2)%3])
			}
		}
	}
	s.named[named] += s.area - before
	if part.Material.Alpha != glb.Opaque && part.Material.BaseColorTexture != nil {
		s.cutOut += s.area - before
	}
}

// addToFoot includes the end of an edge that starts in the foot, or the point where it leaves it. Without those
// points, a rock that stands on one corner would seem to have a stem.
func (s *survey) addToFoot(from, to mgl64.Vec3) {
	share := 1.0
	if to[1] > s.footTop {
		share = (s.footTop - from[1]) / (to[1] - from[1])
	}
	for axis := range to {
		to[axis] = from[axis] + float64(share*(to[axis]-from[axis]))
	}
	s.foot.Include(from)
	s.foot.Include(to)
}
