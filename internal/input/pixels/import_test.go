package pixels

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/image/bmp"
	"pgregory.net/rapid"
)

func TestBordersGetTheColourOfTheNearestSolidPixel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random, oneIn := drawSource(t), rapid.SampledFrom([]int{1, 3, 60, 900}).Draw(t, "one solid pixel in")
		img := image.NewNRGBA(image.Rect(0, 0, rapid.IntRange(1, 200).Draw(t, "width"), rapid.IntRange(1, 14).Draw(t, "height")))
		for pixel := range slices.Chunk(scramble(random, img.Pix), 4) {
			if pixel[3] = 0; random.IntN(oneIn) == 0 {
				pixel[3] = []byte{19, 20, 255, 255}[random.IntN(4)]
			}
		}
		want := image.NewNRGBA(img.Rect)
		for i := range len(img.Pix) / 4 {
			x, y, least := i%img.Rect.Dx(), i/img.Rect.Dx(), 1000
			c := img.NRGBAAt(x, y)
			for step := range 81 {
				dx, dy := step%9-4, step/9-4
				if other := img.NRGBAAt(x+dx, y+dy); other.A >= 20 && dx*dx+dy*dy < least {
					c, least = color.NRGBA{other.R, other.G, other.B, c.A}, dx*dx+dy*dy
				}
			}
			want.SetNRGBA(x, y, c)
		}
		if fixBorder(img); !bytes.Equal(img.Pix, want.Pix) {
			t.Fatal("the pixels differ from those of a search around each")
		}
	})
}

func TestMipLevelsAreRoundedMeansDownToOnePixel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		img := image.NewNRGBA(image.Rect(0, 0, rapid.IntRange(1, 21).Draw(t, "width"), rapid.IntRange(1, 21).Draw(t, "height")))
		scramble(drawSource(t), img.Pix)
		levels := Import{Mipmaps: true}.LevelsOf(img, nil)
		for i, level := range levels[1:] {
			finer, last := levels[i], levels[i].Rect.Max.Sub(image.Pt(1, 1))
			for at, got := range level.Pix {
				x, y, sum := at%level.Stride/4*2, at/level.Stride*2, 2
				for corner := range 4 {
					sum += int(finer.Pix[finer.PixOffset(min(x+corner%2, last.X), min(y+corner/2, last.Y))+at%4])
				}
				if int(got) != sum/4 {
					t.Fatalf("byte %d of level %d is %d, want %d", at, i+1, got, sum/4)
				}
			}
		}
		if smallest := levels[len(levels)-1]; len(smallest.Pix) != 4 {
			t.Fatalf("the last level is %v", smallest.Rect)
		}
	})
}

func TestImportSettingsChangeColours(t *testing.T) {
	for steps, want := range map[Import]color.NRGBA{
		{}:                  {200, 100, 50, 128},
		{Premultiply: true}: {100, 50, 25, 128},
		{InvertGreen: true}: {200, 155, 50, 128},
		{Channels: [4]Channel{Blue, InvertedRed, Unused, Unused}}: {50, 55, 0, 255},
		{Channels: [4]Channel{One, Zero, Unchanged, Green}}:       {255, 0, 50, 100},
	} {
		img := flat(1, 1, color.NRGBA{200, 100, 50, 128})
		if got := steps.LevelsOf(img, nil)[0].NRGBAAt(0, 0); got != want || img.Pix[0] != 200 {
			t.Errorf("%+v gives %v, want %v, and leaves %v", steps, got, want, img.Pix)
		}
	}
}

func tgaOf(h tgaHeader, rest []byte) []byte {
	header, _ := binary.Append(nil, binary.LittleEndian, h)
	return append(header, rest...)
}

// decodingSpecimens has a file of each kind that can be decoded to the engine's very bytes, named with its extension.
func decodingSpecimens() map[string][]byte {
	random := rand.New(rand.NewPCG(3, 4))
	noise := func(size int) []byte { return scramble(random, make([]byte, size)) }
	all := map[string][]byte{}
	for i := range 8 {
		shape := jpegShape{width: []int{21, 4}[i/4], height: 19, across: 1 + i%2, down: 1 + i/2%2}
		all[fmt.Sprintf("%d-%dx%d.jpg", shape.width, shape.across, shape.down)] = jpegOf(shape, random)
	}
	for colorType, channels := range map[byte]int{pngGrey: 1, pngGreyAlpha: 2, pngRGB: 3, pngRGBA: 4} {
		row := append([]byte{0}, []byte("\x10\x20\x30\x40\x50\x60\x70\x80")[:2*channels]...)
		all[fmt.Sprintf("type-%d.png", colorType)] = pngOf(pngHeader{width: 2, height: 1, depth: 8, colorType: colorType}, row)
	}
	for i, bits := range []uint8{16, 16, 24, 32} {
		h := tgaHeader{IDBytes: 3, Kind: tgaColor, Width: 3, Height: 2, PixelBits: bits, Layout: uint8(i<<4 | i%2)}
		all[fmt.Sprintf("corner-%d.tga", i)] = tgaOf(h, noise(3+6*int(bits)/8))
	}
	all["grey.tga"] = tgaOf(tgaHeader{Kind: tgaGrey, Width: 3, Height: 2, PixelBits: 8}, noise(6))
	all["runs.tga"] = tgaOf(tgaHeader{Kind: tgaPaletted | tgaRuns, HasPalette: 1, Colors: 3, ColorBits: 24, Width: 3, Height: 2, PixelBits: 8},
		append(noise(9), 0x83, 2, 0x01, 0, 1))
	size := image.Rect(0, 0, 3, 2)
	for name, img := range map[string]image.Image{
		"alpha.bmp":   &image.NRGBA{Pix: noise(24), Stride: 12, Rect: size},
		"grey.bmp":    &image.Gray{Pix: noise(6), Stride: 3, Rect: size},
		"colours.bmp": photo(5),
	} {
		var file bytes.Buffer
		_ = bmp.Encode(&file, img)
		all[name] = file.Bytes()
	}
	for pixelBits, masks := range map[uint16][4]uint32{16: {0x7c00, 0x03e0, 0x001f, 0x8000}, 32: {0xff0000, 0xff00, 0xff, 0}} {
		const start = 70
		header := bmpHeader{Start: start, InfoBytes: 56, Width: 4, Height: 2, PixelBits: pixelBits, Compression: 3}
		file, _ := binary.Append(nil, binary.LittleEndian, header)
		file, _ = binary.Append(file, binary.LittleEndian, masks)
		file = append(file, "any 32 bytes will do for pixels."[:pixelBits]...)
		copy(file, []byte{'B', 'M', byte(len(file))})
		file[26] = 1 // The number of planes.
		all[fmt.Sprintf("masks-%d.bmp", pixelBits)] = file
	}
	return all
}

// engineSums are the MD5 sums of Godot's pixels for decodingSpecimens. An integration test asks it again.
func engineSums() map[string]string {
	return map[string]string{
		"21-1x1.jpg":   "2a9d665a94e60967c36c32c04f71e095",
		"21-1x2.jpg":   "cde77f476af282b7d31f2fbbb64b9b00",
		"21-2x1.jpg":   "6db1607918eb012ec9642bfbdf179642",
		"21-2x2.jpg":   "1fd01be2be61715a095f16eabf94815e",
		"4-1x1.jpg":    "9316a18b771f7760a244f5760e795167",
		"4-1x2.jpg":    "eaf63ba2e1316d53324b62cea387d6fb",
		"4-2x1.jpg":    "e804f33930e3d4a4f4a670c0539be477",
		"4-2x2.jpg":    "44f1f354bedba7ca24a7e489a3ae8221",
		"alpha.bmp":    "bae568e3d454e91731d02e993cdd0aa4",
		"colours.bmp":  "cd11fbd341024b1aa4e05c91a9920b9d",
		"corner-0.tga": "5b09b614d8c84c32004cea21c96daf6b",
		"corner-1.tga": "5c74f2764defe691ee13bca10e76ab24",
		"corner-2.tga": "ff6c13528c347725e3f0966bd2883d92",
		"corner-3.tga": "692b5fc774e3328f69aeafbf96646cf0",
		"grey.bmp":     "bb28b0daf82f9f2deb1fc101e2cd18c5",
		"grey.tga":     "3daacf61899ef8345b381e6cd8af850a",
		"masks-16.bmp": "c44dd526ed62fe97fb7ae94ac085cbdc",
		"masks-32.bmp": "8bd4c981da5746dd2f7d088fd4a64167",
		"runs.tga":     "054e986ea88608e09048034e626753c1",
		"type-0.png":   "e01b7be07c49e56f56cba501d6f88b1e",
		"type-2.png":   "956f5952b025ef991f52db94f14f70fe",
		"type-4.png":   "826657f03b72aee272f9dfb118e02239",
		"type-6.png":   "8e35c27ef8b9567e5a0d7983bb2c6a34",
	}
}

func TestFilesDecodeToThePixelsThatTheEngineSumsUp(t *testing.T) {
	for name, data := range decodingSpecimens() {
		if sum := engineSums()[name]; DiffersFromSum(data, sum) || !DiffersFromSum(data, "0"+sum[1:]+"0") {
			t.Errorf("%s is not told by its sum", name)
		}
		for end := range data {
			DiffersFromSum(data[:end], "") // must not panic
		}
	}
}

func TestAFileThatTheEngineMayDecodeOtherwiseIsNotSaidToDiffer(t *testing.T) {
	if DiffersFromSum(fromBase64(t, lossyWebP), "0") || !DiffersFromSum(fromBase64(t, losslessWebP), "0") {
		t.Error("only a lossless WebP has known pixels")
	}
}
