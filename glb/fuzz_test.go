package glb_test

import (
	"bytes"
	"errors"
	"flag"
	"maps"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
)

var mutations = flag.Int("mutations", 2000, "how many mutated models to load")

// seeds returns every specimen with its .import file, in a fixed order.
func seeds() (list []files) {
	all := specimens()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		list = append(list, all[name].files("m.glb"))
	}
	text, _ := gltftest.EncodeText(skinned(), "")
	return append(list, withImport(busyImport), files{"m.glb": gltftest.Encode(sparseTriangle(1))}, files{"m.glb": text})
}

// checkPromises loads any bytes, and reports whether they were a model. It must then be as Model describes.
func checkPromises(t *testing.T, fsys files) bool {
	t.Helper()
	before := slices.Clone(fsys["m.glb"])
	model, err := glb.Load(fsys, "m.glb", glb.Options{Imported: true})
	if !bytes.Equal(before, fsys["m.glb"]) {
		t.Fatal("Load changed the file")
	}
	if err == nil {
		checkNodes(t, model.Roots)
	} else if !errors.As(err, new(glb.FormatError)) && !errors.As(err, new(glb.UnsupportedError)) {
		t.Fatalf("the content gave a %T: %v", err, err)
	}
	return err == nil
}

func checkNodes(t *testing.T, nodes []*glb.Node) {
	t.Helper()
	for _, node := range nodes {
		for _, n := range node.Transform {
			if math.IsNaN(n) || math.IsInf(n, 0) {
				t.Fatalf("the transform is %v", node.Transform)
			}
		}
		for _, p := range node.Mesh {
			count := len(p.Positions)
			if len(p.Indices)%3 != 0 || int(slices.Max(p.Indices)) != count-1 {
				t.Fatalf("%d vertices have the indices %v", count, p.Indices)
			}
			if p.Normals == nil || (p.Tangents == nil) != (p.Material.NormalTexture == nil) {
				t.Fatal("normals or tangents are missing")
			}
			checkAttribute(t, p.Positions, count)
			checkAttribute(t, p.Normals, count)
			checkAttribute(t, p.Tangents, count)
			checkAttribute(t, p.UVs, count)
			checkAttribute(t, p.Colors, count)
		}
		checkNodes(t, node.Children)
	}
}

func checkAttribute[V [2]float32 | [3]float32 | [4]float32](t *testing.T, values []V, count int) {
	t.Helper()
	if values != nil && len(values) != count {
		t.Fatalf("%d vertices have %d values", count, len(values))
	}
	for _, v := range values {
		for c := range len(v) {
			if n := float64(v[c]); math.IsNaN(n) || math.IsInf(n, 0) {
				t.Fatalf("a vertex has %v", v)
			}
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, seed := range seeds() {
		f.Add(seed["m.glb"], []byte(nil), seed["m.glb.import"])
		if bytes.HasPrefix(seed["m.glb"], []byte("glTF")) {
			text, bin := unpackGLB(seed["m.glb"])
			f.Add(text, bin, seed["m.glb.import"])
		}
	}
	f.Fuzz(func(t *testing.T, model, bin, settings []byte) {
		// Given apart, the chunks can change their lengths and still be read.
		if len(bin) > 0 {
			model = packGLB(model, bin)
		}
		checkPromises(t, files{"m.glb": model, "m.glb.import": settings})
	})
}

// mutate changes what a parser would accept, as well as random bytes.
func mutate(random *rand.Rand, number *regexp.Regexp, file []byte) []byte {
	if len(file) == 0 {
		return nil
	}
	file = slices.Clone(file)
	at := random.IntN(len(file))
	switch numbers := number.FindAllIndex(file, -1); random.IntN(8) {
	case 0:
		file[at] ^= 1 << random.IntN(8)
	case 1:
		return slices.Delete(file, at, min(at+random.IntN(40), len(file)))
	default:
		if numbers == nil {
			break
		}
		values := []string{"0", "1", "2", "3", "4", "7", "-1", "null", "0.5", "1e30", "1e300", "5121", "5123", "4294967296", "9223372036854775807"}
		place := numbers[random.IntN(len(numbers))]
		return slices.Replace(file, place[0], place[1], []byte(values[random.IntN(len(values))])...)
	}
	return file
}

func TestMutatedModelsLoadSoundlyOrAreRefused(t *testing.T) {
	random, number := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(`-?\b[0-9.]+\b`)
	list, loaded := seeds(), 0
	for i := range *mutations {
		fsys := maps.Clone(list[i%len(list)])
		switch model := fsys["m.glb"]; {
		case random.IntN(10) == 0 || model[0] == '{':
			fsys["m.glb"] = mutate(random, number, model)
		case fsys["m.glb.import"] != nil && random.IntN(3) == 0:
			fsys["m.glb.import"] = mutate(random, number, fsys["m.glb.import"])
		default:
			text, bin := unpackGLB(model)
			bin = slices.Clone(bin)
			for range random.IntN(3) {
				bin[random.IntN(len(bin))] = []byte{0, 1, 0x7f, 0x80, 0xff}[random.IntN(5)]
			}
			fsys["m.glb"] = packGLB(mutate(random, number, text), bin)
		}
		if checkPromises(t, fsys) {
			loaded++
		}
	}
	if t.Logf("%d of %d loaded", loaded, *mutations); loaded < *mutations/10 || loaded > *mutations*9/10 {
		t.Error("the mutations should reach both outcomes often")
	}
}
