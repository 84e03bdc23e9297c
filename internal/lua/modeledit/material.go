package modeledit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/bakeatlas/bakeatlas/glb"
)

// embedded starts the name of an image that has no file. No path can start so.
const embedded = "embedded:"

// Material is what a hook sees of one.
type Material struct {
	Name string `json:"name,omitempty"`
	// Color is linear, with straight alpha.
	Color [4]float64 `json:"color"`
	// Texture names the base colour's image, or is empty.
	Texture     string  `json:"texture,omitempty"`
	Cut         Cut     `json:"cut,omitzero"`
	DoubleSided bool    `json:"doubleSided,omitempty"`
	Roughness   float64 `json:"roughness"`
	Metallic    float64 `json:"metallic"`
}

// Cut is a material's alpha test. Its zero value is none.
type Cut struct {
	Masked bool    `json:"masked"`
	Cutoff float64 `json:"cutoff"`
}

// MaterialEdit is what a hook changed of one material. A nil field is unchanged.
type MaterialEdit struct {
	// Index is one in Tree.Materials.
	Index       int         `json:"index"`
	Color       *[4]float64 `json:"color,omitempty"`
	Texture     *Texture    `json:"texture,omitempty"`
	Cut         *Cut        `json:"cut,omitempty"`
	DoubleSided *bool       `json:"doubleSided,omitempty"`
	Roughness   *float64    `json:"roughness,omitempty"`
	Metallic    *float64    `json:"metallic,omitempty"`
}

// Texture is the image that a hook gives a material: a file's, another material's, or else none.
type Texture struct {
	// Of is an index in Tree.Materials.
	Of *int `json:"of,omitempty"`
	// File is left out of the JSON, so that a sprite depends on content and not on names. Whoever reads
	// the file sets Sums to identify it and its settings, and sets Image before Apply.
	File  string     `json:"-"`
	Sums  []string   `json:"sums,omitempty"`
	Image *glb.Image `json:"-"`
}

// Files lists the edits that give a material the image of a file.
func Files(edits []Edit) (files []*MaterialEdit) {
	for _, edit := range edits {
		if m := edit.Material; m != nil && m.Texture != nil && m.Texture.File != "" {
			files = append(files, m)
		}
	}
	return files
}

// Materials lists a model's materials as its Tree does.
func Materials(model *glb.Model) (materials []*glb.Material) {
	listed := map[*glb.Material]bool{}
	for _, p := range glb.Primitives(model.Nodes) {
		if !listed[p.Material] {
			materials, listed[p.Material] = append(materials, p.Material), true
		}
	}
	return materials
}

func describeMaterials(model *glb.Model, prefix string) (described []Material) {
	// Images may share a name, which a number then tells apart.
	numbers := map[*glb.Image]int{}
	for _, m := range Materials(model) {
		d := Material{Name: m.Name, DoubleSided: m.DoubleSided, Roughness: finite(float64(m.Roughness)), Metallic: finite(float64(m.Metallic))}
		for i, channel := range m.BaseColor {
			d.Color[i] = finite(float64(channel))
		}
		if m.Alpha == glb.Mask {
			d.Cut = Cut{true, finite(float64(m.AlphaCutoff))}
		}
		if t := m.BaseColorTexture; t != nil && t.Image.Path != "" {
			d.Texture = prefix + t.Image.Path
		} else if t != nil {
			numbers[t.Image] = cmp.Or(numbers[t.Image], len(numbers)+1)
			d.Texture = fmt.Sprintf("%s%d:%.200s", embedded, numbers[t.Image], t.Image.Name)
		}
		described = append(described, d)
	}
	return described
}

func diffMaterials(before []Material, after map[int]*Material) (edits []Edit) {
	for _, i := range slices.Sorted(maps.Keys(after)) {
		old, now := before[i], *after[i]
		if now == old {
			continue
		}
		edit := &MaterialEdit{
			Index: i, Color: changed(old.Color, now.Color), Cut: changed(old.Cut, now.Cut), DoubleSided: changed(old.DoubleSided, now.DoubleSided),
			Roughness: changed(old.Roughness, now.Roughness), Metallic: changed(old.Metallic, now.Metallic),
		}
		if now.Texture != old.Texture {
			edit.Texture = &Texture{File: now.Texture}
			if owner := (Tree{Materials: before}).MaterialWith(now.Texture); owner >= 0 {
				edit.Texture = &Texture{Of: &owner}
			}
		}
		edits = append(edits, Edit{Material: edit})
	}
	return edits
}

// MaterialWith gives the index of the first material that has the named texture, or -1.
func (t Tree) MaterialWith(texture string) int {
	return slices.IndexFunc(t.Materials, func(m Material) bool { return texture != "" && m.Texture == texture })
}

// repainter has the edited copy of each material that changes.
type repainter map[*glb.Material]*glb.Material

func newRepainter(model *glb.Model, edits []Edit) repainter {
	r, materials := repainter{}, Materials(model)
	for _, edit := range edits {
		// The tree may come from anybody's cache, so its indices need not fit the model.
		if e := edit.Material; e != nil && e.Index < len(materials) {
			r[materials[e.Index]] = e.apply(materials)
		}
	}
	return r
}

func (r repainter) mesh(mesh []*glb.Primitive) []*glb.Primitive {
	if len(r) == 0 {
		return mesh
	}
	mesh = slices.Clone(mesh)
	for i, original := range mesh {
		if material := r[original.Material]; material != nil {
			primitive := *original
			primitive.Material, mesh[i] = material, &primitive
		}
	}
	return mesh
}

func (e *MaterialEdit) apply(materials []*glb.Material) *glb.Material {
	m := *materials[e.Index]
	if e.Color != nil {
		for i, channel := range e.Color {
			m.BaseColor[i] = float32(channel)
		}
	}
	if e.Texture != nil {
		image := e.Texture.Image
		if of := e.Texture.Of; of != nil && *of < len(materials) && materials[*of].BaseColorTexture != nil {
			image = materials[*of].BaseColorTexture.Image
		}
		m.BaseColorTexture = withImage(m.BaseColorTexture, image)
	}
	if e.Cut != nil {
		if m.Alpha, m.AlphaCutoff = glb.Opaque, float32(e.Cut.Cutoff); e.Cut.Masked {
			m.Alpha = glb.Mask
		}
	}
	m.DoubleSided = *cmp.Or(e.DoubleSided, &m.DoubleSided)
	if e.Roughness != nil {
		m.Roughness = float32(*e.Roughness)
	}
	if e.Metallic != nil {
		m.Metallic = float32(*e.Metallic)
	}
	return &m
}

// withImage keeps the scale, wrapping and filter of the old texture, as a material in Godot does.
func withImage(old *glb.Texture, image *glb.Image) *glb.Texture {
	if image == nil {
		return nil
	}
	texture := *cmp.Or(old, &glb.Texture{Scale: [2]float32{1, 1}})
	texture.Image = image
	return &texture
}

// Advice warns of edits that will not do to the model what their author meant.
func Advice(model *glb.Model, edits []Edit) (warnings []string) {
	if len(edits) == 0 {
		return nil
	}
	unmapped, materials := map[*glb.Material]bool{}, Materials(model)
	for _, p := range glb.Primitives(model.Nodes) {
		unmapped[p.Material] = unmapped[p.Material] || p.UVs == nil
	}
	for _, edit := range Files(edits) {
		if edit.Index < len(materials) && unmapped[materials[edit.Index]] {
			return []string{fmt.Sprintf("onBake gives the material %.200q a texture, but a mesh with that material has no UVs, "+
				"so it gets one colour: unwrap it, and export it with its UVs", materials[edit.Index].Name)}
		}
	}
	return nil
}
