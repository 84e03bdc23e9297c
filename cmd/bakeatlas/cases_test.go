package main

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/qmuntal/gltf"
	"github.com/qmuntal/gltf/modeler"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
)

const oneObject = `def.object.a = { model = "res://m.glb", billboard = { size = 32 } }`

// picture is what a billboard should show, in metres. What is left zero is not checked.
type picture struct {
	quad   [4]float64
	area   float64
	centre rgb
}

func plainCard(centre rgb) picture {
	return picture{quad: [4]float64{-1, 0, 1, 4}, area: 8, centre: centre}
}

// smallGame is baked from the folder "game". Its definition is oneObject, unless it brings another.
type smallGame struct {
	files files
	args  []string
	says  string
	want  picture
}

func bakeEach(t *testing.T, games map[string]smallGame) {
	for name, game := range games {
		t.Run(name, func(t *testing.T) {
			w := newWorkspace(t, files{"game/defs/a.lua": oneObject})
			w.write(game.files)
			if said := w.run(exitOK, append([]string{"game"}, game.args...)...); !strings.Contains(said, game.says) {
				t.Errorf("no message says %q:\n%s", game.says, said)
			}
			w.wantPicture("game/billboards.cache", "object.a", game.want)
		})
	}
}

func (w workspace) wantPicture(path, id string, want picture) {
	w.t.Helper()
	opened, err := cache.Open(w.path(path))
	must(w.t, err)
	entry, found := opened.Manifest.Billboards[id]
	if !found {
		w.t.Fatalf("%s has no billboard", id)
	}
	frame := entry.Frames[0]
	page, err := opened.Image(frame.Page, "color", 0)
	must(w.t, err)
	rect := image.Rect(0, 0, frame.Rect[2], frame.Rect[3]).Add(image.Pt(frame.Rect[0], frame.Rect[1]))
	texel := (frame.Quad[3] - frame.Quad[1]) / float64(rect.Dy())
	for i, edge := range want.quad {
		if want.quad != [4]float64{} && math.Abs(frame.Quad[i]-edge) > texel {
			w.t.Fatalf("the quad is %v, want %v", frame.Quad, want.quad)
		}
	}
	area := 0.0
	for y := rect.Min.Y; y < rect.Max.Y; y++ {
		for x := rect.Min.X; x < rect.Max.X; x++ {
			area += float64(page.NRGBAAt(x, y).A) / 255 * texel * texel
		}
	}
	if math.Abs(area/want.area-1) > 0.03 {
		w.t.Errorf("the area is %.3f, want %v", area, want.area)
	}
	got := page.NRGBAAt((rect.Min.X+rect.Max.X)/2, (rect.Min.Y+rect.Max.Y)/2)
	for i, channel := range []uint8{got.R, got.G, got.B} {
		if want.centre != (rgb{}) && math.Abs(float64(channel)-float64(want.centre[i])) > 1 {
			w.t.Fatalf("the centre is %v, want %v", got, want.centre)
		}
	}
}

func model(roots ...gltftest.Node) string { return string(gltftest.GLB(roots...)) }

func editedCard(material gltftest.Material, edit func(*gltf.Document)) string {
	doc := gltftest.Document(cardNode("card", material))
	edit(doc)
	return string(gltftest.Encode(doc))
}

func TestTheSameModelIsDrawnAsEachOfTheEnginesLoadersDrawsIt(t *testing.T) {
	withCollider := model(cardNode("tree", unlit(green())), gltftest.Part("base-colonly", gltftest.Quad(1, 0, 5, 1, unlit(red()))))
	const inMod, scaled = `def.object.a.model = "m.glb"`, "[params]\nnodes/root_scale=2.0\n"
	bakeEach(t, map[string]smallGame{
		"the importer hides a collision mesh": {files: files{"game/m.glb": withCollider}, want: plainCard(green())},
		"a mod's collision mesh shows": {
			files: files{"mod/m.glb": withCollider, "mod/defs/a.lua": inMod}, args: []string{"--mod", "mod"},
			want: picture{quad: [4]float64{-1, 0, 5, 4}, area: 12},
		},
		"the importer's root scale applies": {
			files: files{"game/m.glb": card(red()), "game/m.glb.import": scaled},
			want:  picture{quad: [4]float64{-2, 0, 2, 8}, area: 32},
		},
		"a mod's root scale does not": {
			files: files{"mod/m.glb": card(red()), "mod/m.glb.import": scaled, "mod/defs/a.lua": inMod}, args: []string{"--mod", "mod"},
			want: plainCard(red()),
		},
		"a path is relative to the mod that set it": {
			files: files{"one/m.glb": card(red()), "one/defs/a.lua": inMod, "two/m.glb": card(blue()), "two/defs/a.lua": `def.object.a.billboard.size = 16`},
			args:  []string{"--mod", "one", "--mod", "two"}, want: plainCard(red()),
		},
	})
}

func TestModelsThatTripOtherToolsAreDrawnRight(t *testing.T) {
	leaf := func(primary rgb, z float64) gltftest.Node {
		node := cardNode("leaf", unlit(primary))
		node.Mesh[0].Material.Alpha, node.Translation[2] = gltf.AlphaBlend, z
		return node
	}
	needles := make([]color.NRGBA, 500)
	for i := range needles {
		if needles[i] = (color.NRGBA{R: 255, G: 255, B: 255}); i%5 < 2 {
			needles[i] = color.NRGBA{G: 120, A: 255}
		}
	}
	hidden := gltftest.Part("hidden", gltftest.Quad(-9, 0, 9, 9, unlit(red())))
	hidden.Scale = [3]float64{7, 7, 7}
	text, _ := gltftest.GLTF("", cardNode("card", unlit(green())), hidden)
	zeroScale := strings.Replace(strings.Join(strings.Fields(string(text)), ""), "[7,7,7]", "[0,0,0]", 1)
	quarterTurn := [4]float64{0, 0, math.Sqrt2 / 2, math.Sqrt2 / 2}

	only := func(model string) files { return files{"game/m.glb": model} }
	bakeEach(t, map[string]smallGame{
		"the nearer blended leaf wins if it comes first": {files: only(model(leaf(red(), 1), leaf(blue(), 0))), want: plainCard(red())},
		"the nearer blended leaf wins if it comes last":  {files: only(model(leaf(blue(), 0), leaf(red(), 1))), want: plainCard(red())},
		"a part scaled to nothing is not drawn":          {files: only(zeroScale), want: plainCard(green())},
		"a moved, turned and scaled parent is followed": {
			files: only(model(gltftest.Node{Translation: [3]float64{10, 5, 0}, Rotation: quarterTurn, Scale: [3]float64{3, 3, 3}, Children: []gltftest.Node{cardNode("card", unlit(red()))}})),
			want:  picture{quad: [4]float64{-2, 2, 10, 8}, area: 72, centre: red()},
		},
		"needles finer than a pixel keep their coverage and colour": {
			files: only(model(cardNode("card", gltftest.Material{Unlit: true, Nearest: true, Alpha: gltf.AlphaMask, Texture: gltftest.PNG(len(needles), needles...)}))),
			want:  picture{area: 8 * 2 / 5.0, centre: rgb{0, 120, 0}},
		},
		"a missing texture is a warning": {
			files: only(model(cardNode("card", gltftest.Material{Unlit: true, TextureURI: "lost.png"}))), says: "lost.png", want: plainCard(white()),
		},
		"an index to no texture is a warning": {
			files: only(editedCard(unlit(blue()), func(doc *gltf.Document) {
				doc.Materials[0].PBRMetallicRoughness.BaseColorTexture = &gltf.TextureInfo{Index: 5}
			})),
			says: "texture", want: plainCard(blue()),
		},
		"a morph target without data moves nothing": {
			files: only(editedCard(unlit(green()), func(doc *gltf.Document) {
				doc.Meshes[0].Weights = []float64{1}
				doc.Meshes[0].Primitives[0].Targets = []gltf.PrimitiveAttributes{{gltf.POSITION: len(doc.Accessors)}}
				doc.Accessors = append(doc.Accessors, &gltf.Accessor{Count: 4, Type: gltf.AccessorVec3})
			})),
			want: plainCard(green()),
		},
		// A quarter of the light is 1.055 * 0.25^(1/2.4) - 0.055 = 0.537 in sRGB.
		"16-bit vertex colours are linear": {
			files: only(editedCard(unlit(white()), func(doc *gltf.Document) {
				quarter := [4]uint16{0x4000, 0x4000, 0x4000, 0xffff}
				doc.Meshes[0].Primitives[0].Attributes[gltf.COLOR_0] = modeler.WriteColor(doc, [][4]uint16{quarter, quarter, quarter, quarter})
			})),
			want: plainCard(rgb{137, 137, 137}),
		},
	})
}

func TestLuaThatTripsOtherToolsPicksTheRightModel(t *testing.T) {
	wantsBlue := func(lua string) smallGame {
		return smallGame{files: files{"game/defs/a.lua": lua, "game/models/red.glb": card(red()), "game/models/blue.glb": card(blue())}, want: plainCard(blue())}
	}
	const define = "\ndef.object.a = { model = 'res://models/' .. name .. '.glb' }"
	var notepad []byte
	for _, unit := range utf16.Encode([]rune("\ufeff-- Bäume\r\ndef.object.a = { model = [[res://Models\\BLUE.glb]] }\r\n")) {
		notepad = binary.LittleEndian.AppendUint16(notepad, unit)
	}
	bakeEach(t, map[string]smallGame{
		"multiple assignment reads before it writes": wantsBlue("local other, name = 'blue', 'red'\nother, name = name, other" + define),
		"closures outlive a caught error":            wantsBlue("local name = 'red'\nlocal function set() name = 'blue' end\npcall(error)\nset()" + define),
		"UTF-16, CRLF, backslashes and wrong case":   wantsBlue(string(notepad)),
	})
}
