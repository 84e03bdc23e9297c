package raster

import "slices"

// sketcher holds a model's triangles in a space where it is centred and at most 1 long.
type sketcher struct {
	scene *scene
	*sketchRoom
	thinner thinner
	// opacities has one for each see-through shard, with the weights of its corners for x and y.
	opacities []alphaLevel
	// A point p of that space is centre + p·metres in the model's.
	centre vec
	metres float32
	// half is half the size of the model's box.
	half vec
}

// shard is one triangle, ready for any view.
type shard struct {
	first, toSecond, toThird vec
	// normal is a unit vector on the front.
	normal   vec
	ref      triangleRef
	twoSided bool
	// opacity is an index into the sketcher's, or -1 for a solid shard.
	opacity int32
}

// byWeights makes a plane take the weights of a shard's second and third corner for x and y. All views
// read the same mip levels: those of a surface that is seen at a middling slant.
func (k *sketcher) byWeights(h *shard) gradients {
	const slant = 1.5
	longest := k.metres * sqrt(max(h.toSecond.dot(h.toSecond), h.toThird.dot(h.toThird)))
	return gradients{bx: 1, cy: 1, pixelCells: slant * float32(k.scene.screenPixel) / longest}
}

func newSketcher(s *scene) *sketcher {
	centre, longest := s.box.centre(), s.box.longestSide()
	k := &sketcher{scene: s, sketchRoom: borrowSketchRoom(), centre: narrow(centre), metres: float32(longest), half: narrow(s.box.high.Sub(s.box.low).Mul(0.5 / longest))}
	triangles := 0
	for i := range s.parts {
		triangles += len(s.parts[i].Indices) / 3
	}
	coarse := newCoarsener(triangles, k.half)
	k.shards = slices.Grow(k.shards[:0], min(triangles, mostShards))
	var points []vec
	for i := range s.parts {
		p := &s.parts[i]
		points = slices.Grow(points[:0], len(p.Positions))
		for j := range p.Positions {
			x, y, z := transform(&p.toModel, &p.Positions[j])
			points = append(points, vec{float32((x - centre[0]) / longest), float32((y - centre[1]) / longest), float32((z - centre[2]) / longest)})
		}
		for first := 0; first+2 < len(p.Indices); first += 3 {
			a, b, c := points[p.Indices[first]], points[p.Indices[first+1]], points[p.Indices[first+2]]
			if coarse != nil && !coarse.keeps(&a, &b, &c) {
				continue
			}
			k.add(triangleRef{uint32(i), uint32(first)}, a, b, c)
		}
	}
	k.thinner.grow(k.shards)
	// Solid shards go first, so that leaves behind them read no texture.
	var seeThrough []shard
	k.shards = slices.DeleteFunc(k.shards, func(h shard) bool {
		if h.opacity >= 0 {
			seeThrough = append(seeThrough, h)
		}
		return h.opacity >= 0
	})
	k.opacities = make([]alphaLevel, len(seeThrough))
	for i, h := range seeThrough {
		h.opacity = int32(i)
		g := k.byWeights(&h)
		g.thumbnails = anyThumbnail
		k.opacities[i].set(&s.parts[h.ref.part], h.ref.first, &g, nil)
		k.shards = append(k.shards, h)
	}
	k.blocks = append(k.blocks[:0], make([]shardBlock, (len(k.shards)+laneCount-1)/laneCount)...)
	for i := range k.shards {
		k.blocks[i/laneCount].put(i%laneCount, &k.shards[i])
	}
	return k
}

func (k *sketcher) add(ref triangleRef, a, b, c vec) {
	p := &k.scene.parts[ref.part]
	h := shard{first: a, toSecond: b.minus(a), toThird: c.minus(a), ref: ref, twoSided: p.Material.DoubleSided}
	if h.normal = h.toSecond.cross(h.toThird).unit(); h.normal == (vec{}) {
		return
	}
	if p.mirrored {
		h.normal = h.normal.scaled(-1)
	}
	if p.paint.pass == solidPass {
		h.opacity = -1
	}
	k.shards = k.thinner.add(k.shards, h)
}
