package glb_test

import (
	"bytes"
	"crypto/md5"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"maps"
	"slices"
	"testing"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/input/pixels"
	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
)

// withImages returns a model with a card for each name, all with the same embedded image.
func withImages(data []byte, names ...string) []byte {
	doc := gltftest.Document(gltftest.Part("card", slices.Repeat([]gltftest.Shape{card(gltftest.Material{Texture: data})}, len(names))...))
	for i, name := range names {
		if doc.Images[i].Name = name; data[0] == 0xff {
			doc.Images[i].MimeType = "image/jpeg"
		}
	}
	return gltftest.Encode(doc)
}

// textureBytes joins all mip levels of the base colour textures of a model's first node.
func textureBytes(t *testing.T, model *glb.Model) (all []byte) {
	t.Helper()
	for _, primitive := range model.Roots[0].Mesh {
		if texture := primitive.Material.BaseColorTexture; texture != nil {
			levels, err := texture.Image.Import.Levels(texture.Image.Data)
			if err != nil {
				t.Fatal(err)
			}
			for _, level := range levels {
				all = append(all, level.Pix...)
			}
		}
	}
	return all
}

func TestAnExtractedImageIsDrawnUntilTheModelBringsAnother(t *testing.T) {
	embedded, repainted := []byte{9, 8, 7}, []byte{1, 2, 3}
	noting := func(rgb []byte) []byte {
		return fmt.Appendf(nil, "[remap]\nimporter=\"texture\"\ngenerator_parameters={\n\"md5\": \"%x\"\n}\n[params]\n", md5.Sum(rgb))
	}
	for name, c := range map[string]struct {
		changes files
		want    []byte
	}{
		"repainted":             {nil, repainted},
		"swapped":               {files{"m_bark.png.import": noting([]byte{5, 5, 5})}, embedded},
		"put there by hand":     {files{"m_bark.png.import": []byte("[remap]\nimporter=\"texture\"\n[params]\n")}, repainted},
		"deleted":               {files{"m_bark.png": nil}, embedded},
		"never imported":        {files{"m_bark.png.import": nil}, embedded},
		"model never imported":  {files{"m.glb.import": nil}, embedded},
		"no longer extracted":   {files{"m.glb.import": []byte("[params]\ngltf/embedded_image_handling=3")}, embedded},
		"with swapped channels": {files{"m_bark.png.import": append(noting(embedded), "process/channel_remap/red=2"...)}, []byte{3, 2, 3}},
	} {
		fsys := files{
			"m.glb": withImages(texel(9, 8, 7, 255), "art/bark.tif"), "m.glb.import": []byte("[params]"),
			"m_bark.png": texel(1, 2, 3, 255), "m_bark.png.import": noting(embedded),
		}
		maps.Copy(fsys, c.changes)
		maps.DeleteFunc(fsys, func(_ string, data []byte) bool { return data == nil })
		if got := textureBytes(t, load(t, fsys, "m.glb", true)); !bytes.Equal(got[:3], c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAnExtractedJPEGIsDrawnWhateverItsSum(t *testing.T) {
	grey := func(level byte) []byte {
		var file bytes.Buffer
		_ = jpeg.Encode(&file, &image.Gray{Pix: []byte{level}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)}, &jpeg.Options{Quality: 100})
		return file.Bytes()
	}
	fsys := files{
		"m.glb": withImages(grey(200), "bark"), "m.glb.import": []byte("[params]"), "m_bark.jpg": grey(40),
		"m_bark.jpg.import": []byte("[remap]\nimporter=\"texture\"\ngenerator_parameters={\n\"md5\": \"00\"\n}\n[params]\n"),
	}
	if got := textureBytes(t, load(t, fsys, "m.glb", true)); got[0] != 40 {
		t.Errorf("got %v, want the repainted file's 40", got)
	}
}

func withImageFile(name string, data []byte) files {
	return files{"m.glb": gltftest.GLB(gltftest.Part("card", card(gltftest.Material{TextureURI: name}))), name: data}
}

func TestAnImagesSettingsCountOnceItsModelIsImported(t *testing.T) {
	usual := pixels.Import{FixBorder: true, Mipmaps: true}
	for _, c := range []struct {
		model, image string
		want         pixels.Import
		warning      string
	}{
		{"", "[params]\nmipmaps/generate=true", pixels.Import{}, ""},
		{"[params]", "", usual, ""},
		{"[params]", "[remap]\nimporter=\"keep\"", pixels.Import{}, ""},
		{"[params]", "[params]\nmipmaps/generate=false\nprocess/size_limit=64\nprocess/channel_remap/alpha=3", pixels.Import{FixBorder: true, SizeLimit: 64}, ""},
		{"[params]", "[params]\n<<<<<<< HEAD\n", usual, `"t.png.import" is damaged`},
	} {
		fsys := withImageFile("t.png", texel(1, 2, 3, 4))
		fsys["m.glb.import"], fsys["t.png.import"] = []byte(c.model), []byte(c.image)
		maps.DeleteFunc(fsys, func(_ string, data []byte) bool { return len(data) == 0 })
		model := load(t, fsys, "m.glb", true)
		if wantWarning(t, model, c.warning); model.Roots[0].Mesh[0].Material.BaseColorTexture.Image.Import != c.want {
			t.Errorf("%+v: got %+v", c, model.Roots[0].Mesh[0].Material.BaseColorTexture.Image.Import)
		}
	}
}

func TestOnlyTheImporterReadsTGAFiles(t *testing.T) {
	fsys := withImageFile("t.TGA", []byte("\x00\x00\x02\x00\x00\x00\x00\x00\x00\x00\x00\x00\x01\x00\x01\x00\x18\x00\x03\x02\x01"))
	if got := textureBytes(t, load(t, fsys, "m.glb", true)); !bytes.Equal(got, []byte{1, 2, 3, 255}) {
		t.Errorf("got %v", got)
	}
	wantWarning(t, load(t, fsys, "m.glb", false), "not a PNG")
}

func TestWhatOnlyTheEngineCanReadIsToldApart(t *testing.T) {
	dds := withImageFile("t.dds", []byte("DDS |"))
	if got := load(t, dds, "m.glb", true).NeedsEngine; !got {
		t.Errorf("an imported DDS gives %v", got)
	}
	if got := load(t, withImageFile("t.bmp", []byte("BM of a kind that Go does not read")), "m.glb", true).NeedsEngine; !got {
		t.Errorf("an unusual BMP gives %v", got)
	}
	if got := load(t, dds, "m.glb", false).NeedsEngine; got {
		t.Errorf("a mod's DDS gives %v", got)
	}
	doc := gltftest.Document(cardAt(0, "a"))
	doc.ExtensionsRequired = []string{"KHR_texture_basisu"}
	fsys := files{"m.glb": gltftest.Encode(doc)}
	wantError[glb.UnsupportedError](t, fsys, "KHR_texture_basisu")
	if _, err := glb.Load(fsys, "m.glb", glb.Options{Imported: true}); !errors.Is(err, glb.ErrNeedsEngine) {
		t.Errorf("got %v", err)
	}
}
