package pixels

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Flat WebP images of 20 by 3 pixels, written by libwebp from the colours in the test below.
const (
	lossyWebP      = "UklGRjAAAABXRUJQVlA4ICQAAABwAgCdASoUAAMAPhkIg0EhBgEABABhLSAAD2QAAP7+8zwAAAA="
	lossyAlphaWebP = "UklGRm4AAABXRUJQVlA4WAoAAAAQAAAAEwAAAgAAQUxQSAoAAAABB1DAiAhERP8DVlA4ID4AAADQAgCdASoUAAMAPhkIg0EhBgEABABhKAHYA/AABCKAAP71uH//+/1Xv6r39V/u0///e6f73T/e6f/vZIAAAA=="
	losslessWebP   = "UklGRh4AAABXRUJQVlA4TBEAAAAvE4AAEAdQniLXo4CBiOh/AAA="
)

func fromBase64(t testing.TB, text string) []byte {
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// drawSource draws one seed for all the bytes that a test needs, which rapid would be slow to draw.
func drawSource(t *rapid.T) *rand.Rand {
	return rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
}

func scramble(random *rand.Rand, data []byte) []byte {
	for i := range data {
		data[i] = byte(random.Uint32())
	}
	return data
}

// straight is a pixel of one of the standard library's images, without a detour through premultiplying.
func straight(c color.Color) color.NRGBA {
	if c, ok := c.(color.NRGBA); ok {
		return c
	}
	wide := color.NRGBA64Model.Convert(c).(color.NRGBA64)
	narrow := func(level uint16) uint8 { return uint8(math.Round(float64(level) * 255 / 65535)) }
	return color.NRGBA{narrow(wide.R), narrow(wide.G), narrow(wide.B), narrow(wide.A)}
}

func distance(a, b color.NRGBA) int {
	apart := func(a, b uint8) int { return int(max(a, b) - min(a, b)) }
	return max(apart(a.R, b.R), apart(a.G, b.G), apart(a.B, b.B), apart(a.A, b.A))
}

// expectPixels decodes data, and compares every pixel with want's.
func expectPixels(t rapid.TB, data []byte, want image.Image, tolerance int) {
	t.Helper()
	got, err := Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	if got.Rect != want.Bounds() || got.Stride != 4*got.Rect.Dx() {
		t.Fatalf("got %v with stride %d, want %v", got.Rect, got.Stride, want.Bounds())
	}
	for y := range got.Rect.Dy() {
		for x := range got.Rect.Dx() {
			if a, b := got.NRGBAAt(x, y), straight(want.At(x, y)); distance(a, b) > tolerance {
				t.Fatalf("pixel (%d, %d) is %v, want %v", x, y, a, b)
			}
		}
	}
}

func flat(width, height int, c color.NRGBA) *image.NRGBA {
	pix := bytes.Repeat([]byte{c.R, c.G, c.B, c.A}, width*height)
	return &image.NRGBA{Pix: pix, Stride: 4 * width, Rect: image.Rect(0, 0, width, height)}
}

func TestWebPKeepsDarksDarkAndAlphaStraight(t *testing.T) {
	expectPixels(t, fromBase64(t, lossyWebP), flat(20, 3, color.NRGBA{20, 20, 20, 255}), 1)
	expectPixels(t, fromBase64(t, lossyAlphaWebP), flat(20, 3, color.NRGBA{200, 60, 30, 128}), 2)
	expectPixels(t, fromBase64(t, losslessWebP), flat(20, 3, color.NRGBA{200, 60, 30, 128}), 0)
}

func TestRefusalsNameTheCauseAndTakeNoMemory(t *testing.T) {
	claiming := func(width, height int) []byte {
		return pngOf(pngHeader{width: width, height: height, depth: 8, colorType: pngRGBA}, make([]byte, 5))
	}
	scans := append(jpegOf(jpegShape{width: 4096, height: 4096, across: 1, down: 1}, nil), bytes.Repeat([]byte{0xff, markerScan}, 100)...)
	for want, data := range map[string][]byte{
		"is empty":              nil,
		"KTX2":                  []byte("\xabKTX 20\xbb\r\n\x1a\n"),
		"DDS":                   []byte("DDS |\x00\x00\x00"),
		"TGA":                   []byte("\x00\x00\x02 TRUEVISION-XFILE.\x00"),
		"Git LFS":               []byte("version https://git-lfs.github.com/spec/v1\n"),
		"not a PNG":             []byte("hello"),
		"line ends":             bytes.ReplaceAll(claiming(1, 1), []byte("\r\n"), []byte("\n")),
		"no pixels":             claiming(0, 1),
		"8193 by 8192":          claiming(8193, 8192),
		"16385 by 1 ":           claiming(16385, 1),
		"the limit is":          claiming(math.MaxInt32, math.MaxInt32),
		"cut short":             claiming(8192, 8192),
		"30000 by 30000":        jpegOf(jpegShape{width: 30000, height: 30000, across: 1, down: 1}, nil),
		"8192 by 8192 pixels t": jpegOf(jpegShape{width: 8192, height: 8192, across: 1, down: 1}, nil),
		"too large for its":     scans,
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Decode(data)
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
		if taken := after.TotalAlloc - before.TotalAlloc; taken > 1<<20 {
			t.Errorf("%q took %d bytes", want, taken)
		}
	}
}

// photo has smooth shapes under fine noise, and so packs about as well as a texture.
func photo(side int) *image.NRGBA {
	random := rand.New(rand.NewPCG(1, 1))
	img := image.NewNRGBA(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range side {
			level := uint8(100 + 60*math.Sin(float64(x)/9)*math.Cos(float64(y)/14) + 24*random.Float64())
			img.SetNRGBA(x, y, color.NRGBA{level, level + 30, level / 2, 255})
		}
	}
	return img
}

func encoded(t testing.TB, img image.Image) (pngData, jpegData []byte) {
	var a, b bytes.Buffer
	if err := png.Encode(&a, img); err != nil {
		t.Fatal(err)
	}
	if err := jpeg.Encode(&b, img, &jpeg.Options{Quality: 90}); err != nil {
		t.Fatal(err)
	}
	return a.Bytes(), b.Bytes()
}

func TestEveryTruncationFailsOrLosesNoPixel(t *testing.T) {
	pngData, jpegData := encoded(t, photo(20))
	for _, data := range [][]byte{pngData, jpegData, fromBase64(t, losslessWebP)} {
		whole, err := Decode(data)
		if err != nil {
			t.Fatal(err)
		}
		for size := range data {
			if img, err := Decode(data[:size:size]); err == nil && !bytes.Equal(img.Pix, whole.Pix) {
				t.Errorf("%q cut to %d of %d bytes gives other pixels", data[:4], size, len(data))
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	pngData, jpegData := encoded(f, photo(20))
	restarting := jpegOf(jpegShape{width: 30, height: 9, across: 2, down: 1, restartInterval: 1}, rand.New(rand.NewPCG(1, 1)))
	for _, seed := range [][]byte{pngData, jpegData, restarting, fromBase64(f, lossyAlphaWebP), fromBase64(f, losslessWebP)} {
		f.Add(seed)
	}
	for _, seed := range decodingSpecimens() {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		data = withRightChecksums(data)
		width, height, err := Size(data)
		if err != nil || width*height > 1<<16 {
			return
		}
		img, err := Decode(data)
		if err == nil && (img.Rect != image.Rect(0, 0, width, height) || len(img.Pix) != 4*width*height) {
			t.Fatalf("got %v in %d bytes, but Size says %d by %d", img.Rect, len(img.Pix), width, height)
		}
		// The standard library knows no gamma, and differs on a tRNS chunk that breaks the rules.
		if file, err := parsePNG(data); err == nil && file.gamma == 0 && file.transparency == nil {
			if want, err := png.Decode(bytes.NewReader(data)); err == nil {
				expectPixels(t, data, want, 0)
			}
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	pngData, jpegData := encoded(b, photo(1024))
	for _, file := range []struct {
		name string
		data []byte
	}{{"png", pngData}, {"jpeg", jpegData}} {
		b.Run(file.name+"/ours", func(b *testing.B) {
			for b.Loop() {
				if _, err := Decode(file.data); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run(file.name+"/standard", func(b *testing.B) {
			for b.Loop() {
				if _, _, err := image.Decode(bytes.NewReader(file.data)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
