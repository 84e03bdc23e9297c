package survey

import (
	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/input/pixels"
)

// size is how large a model is. Hidden nodes count, since a hook may show them.
type size struct {
	// triangles counts each instance.
	triangles     int
	texturePixels int64
	// bytes is about the memory of its meshes and nodes.
	bytes int64
}

func sizeOf(model *glb.Model) (s size) {
	const vertexBytes, indexBytes, nodeBytes = 64, 4, 256
	meshes, images := map[*glb.Primitive]bool{}, map[*glb.Image]bool{}
	for node := range model.Nodes {
		s.bytes += nodeBytes
		for _, p := range node.Mesh {
			s.triangles, meshes[p] = s.triangles+len(p.Indices)/3, true
		}
	}
	for p := range meshes {
		s.bytes += int64(len(p.Positions)*vertexBytes + len(p.Indices)*indexBytes)
		m := p.Material
		for _, t := range m.Textures() {
			if t != nil && !images[t.Image] {
				width, height, _ := pixels.Size(t.Image.Data) // An image that cannot be decoded has no pixels.
				s.texturePixels, images[t.Image] = s.texturePixels+int64(width*height), true
			}
		}
	}
	return s
}
