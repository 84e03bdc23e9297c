package glb

import (
	"github.com/qmuntal/gltf"

	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

// triangles returns a primitive's triangles as indices into the vertices that they use.
func (l *loader) triangles(source *gltf.Primitive) ([]uint32, vertices) {
	positions := readVectors[[3]float32](l, source.Attributes[gltf.POSITION], gltf.POSITION)
	var corners []uint32
	if source.Indices != nil {
		corners = l.readIndices(*source.Indices)
	} else {
		l.spend(len(positions), wordSize)
		corners = make([]uint32, len(positions))
		for i := range corners {
			corners[i] = uint32(i)
		}
	}
	if source.Mode == gltf.PrimitiveTriangles {
		return l.dropUnused(corners[:len(corners)/3*3], len(positions))
	}
	l.spend(len(corners), 3*wordSize)
	return l.dropUnused(unroll(corners, source.Mode), len(positions))
}

// unroll turns a strip or a fan into a list of triangles.
func unroll(corners []uint32, mode gltf.PrimitiveMode) []uint32 {
	list := make([]uint32, 0, 3*len(corners))
	for i := range len(corners) - 2 {
		if mode == gltf.PrimitiveTriangleFan {
			list = append(list, corners[i+1], corners[i+2], corners[0])
		} else {
			list = append(list, corners[i], corners[i+1+i%2], corners[i+2-i%2])
		}
	}
	return list
}

// dropUnused checks the indices, and renumbers them if they use only some of the stored vertices. Many
// primitives can share one large accessor, and the work for each must follow its own size.
func (l *loader) dropUnused(indices []uint32, stored int) ([]uint32, vertices) {
	if len(l.renumbered) < stored {
		l.spend(stored, wordSize)
		l.renumbered = make([]uint32, stored)
	}
	// numbers holds each vertex's new index plus one.
	numbers := l.renumbered[:stored]
	var count uint32
	for _, index := range indices {
		if int64(index) >= int64(len(numbers)) {
			abort.With(malformed("a triangle uses vertex %d, but its primitive has %d", index, stored))
		}
		if numbers[index] == 0 {
			count++
			numbers[index] = count
		}
	}
	if int(count) == stored {
		clear(numbers)
		return indices, vertices{stored: stored}
	}
	l.spend(len(indices)+int(count), wordSize)
	renumbered, used := make([]uint32, len(indices)), make([]uint32, count)
	for i, index := range indices {
		renumbered[i] = numbers[index] - 1
		used[renumbered[i]] = index
	}
	for _, index := range used {
		numbers[index] = 0
	}
	return renumbered, vertices{stored: stored, used: used}
}
