package pixels

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// jpegTolerance is a sample that is rounded the other way in luma and in chroma, and one more rounding.
const jpegTolerance = 4

type jpegShape struct{ width, height, across, down, restartInterval int }

func segmentOf(marker byte, data ...byte) []byte {
	return append([]byte{0xff, marker, byte((len(data) + 2) >> 8), byte(len(data) + 2)}, data...)
}

// jpegOf writes a baseline file of random coefficients, or with no source only its headers. Unlike
// image/jpeg's encoder it knows restarts and every sampling. Each symbol's code is its own 8 bits.
func jpegOf(s jpegShape, random *rand.Rand) []byte {
	const symbols = 0xfb
	table := make([]byte, longestCodeBits, longestCodeBits+symbols)
	table[7] = symbols
	for symbol := range byte(symbols) {
		table = append(table, symbol)
	}
	means := slices.Clone(table[:longestCodeBits+16])
	means[7] = 16
	steps := []byte{0}
	for i := range byte(blockSize) {
		steps = append(steps, 1+i%3)
	}
	file := slices.Concat([]byte{0xff, 0xd8}, segmentOf(markerQuantization, steps...),
		segmentOf(markerBaselineFrame, 8, byte(s.height>>8), byte(s.height), byte(s.width>>8), byte(s.width),
			3, 1, byte(s.across<<4|s.down), 0, 2, 0x11, 0, 3, 0x11, 0),
		segmentOf(markerHuffman, slices.Concat([]byte{0x00}, means, []byte{0x10}, table)...),
		segmentOf(markerRestartInterval, 0, byte(s.restartInterval)),
		segmentOf(markerScan, 3, 1, 0, 2, 0, 3, 0, 0, 63, 0))
	if random == nil {
		return file
	}
	var scan string
	units := ((s.width-1)/(blockSide*s.across) + 1) * ((s.height-1)/(blockSide*s.down) + 1)
	for unit := range units {
		if s.restartInterval > 0 && unit > 0 && unit%s.restartInterval == 0 {
			file, scan = append(appendBits(file, scan), 0xff, markerFirstRestart+byte(unit/s.restartInterval-1)%8), ""
		}
		for range s.across*s.down + 2 {
			scan += randomBlock(random)
		}
	}
	return append(appendBits(file, scan), 0xff, 0xd9)
}

// randomBlock returns a block's bits as digits.
func randomBlock(random *rand.Rand) string {
	coefficient := func(zeros int) string {
		value := 1 + random.IntN(1<<random.IntN(7))
		size := bits.Len(uint(value))
		if random.IntN(2) == 0 {
			value ^= 1<<size - 1
		}
		return fmt.Sprintf("%04b%04b%0*b", zeros, size, size, value)
	}
	digits, zeros, oneIn := coefficient(0), 0, 1+random.IntN(20)
	for range blockSize - 1 {
		if random.IntN(oneIn) != 0 {
			zeros++
			continue
		}
		digits, zeros = digits+strings.Repeat("11110000", zeros/16)+coefficient(zeros%16), 0
	}
	if zeros > 0 {
		digits += "00000000"
	}
	return digits
}

func appendBits(file []byte, digits string) []byte {
	for digits += "1111111"; len(digits) >= 8; digits = digits[8:] {
		value, _ := strconv.ParseUint(digits[:8], 2, 8)
		if file = append(file, byte(value)); value == 0xff {
			file = append(file, 0)
		}
	}
	return file
}

func expectLikeStandardJPEG(t rapid.TB, data []byte, wantOurDecoder bool) {
	t.Helper()
	want, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	expectPixels(t, data, want, jpegTolerance)
	file, ours := parseBaseline(data)
	if ours {
		_, ours = file.decode()
	}
	if ours != wantOurDecoder {
		t.Fatalf("our own decoder takes the file: %v, want %v", ours, wantOurDecoder)
	}
}

func TestJPEGsOfEverySamplingAndRestartIntervalMatchTheStandardLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shape := jpegShape{
			width:           rapid.IntRange(1, 70).Draw(t, "width"),
			height:          rapid.IntRange(1, 40).Draw(t, "height"),
			across:          rapid.SampledFrom([]int{1, 2, 4}).Draw(t, "across"),
			down:            rapid.IntRange(1, 2).Draw(t, "down"),
			restartInterval: rapid.IntRange(0, 4).Draw(t, "restartInterval"),
		}
		expectLikeStandardJPEG(t, jpegOf(shape, drawSource(t)), shape.across <= 2)
	})
}

func TestJPEGsWithCodesOfEveryLengthMatchTheStandardLibrary(t *testing.T) {
	noise := flat(67, 33, straight(image.Black))
	scramble(rand.New(rand.NewPCG(1, 1)), noise.Pix)
	for _, quality := range []int{5, 50, 100} {
		for _, img := range []image.Image{noise, photo(50), &image.Gray{Pix: noise.Pix, Stride: noise.Stride, Rect: noise.Rect}} {
			var file bytes.Buffer
			if err := jpeg.Encode(&file, img, &jpeg.Options{Quality: quality}); err != nil {
				t.Fatal(err)
			}
			_, isGrey := img.(*image.Gray)
			expectLikeStandardJPEG(t, file.Bytes(), !isGrey)
		}
	}
}

func TestInverseDCTIsWithinRoundingOfItsDefinition(t *testing.T) {
	wave := func(frequency, place int) float64 {
		if frequency == 0 {
			return math.Sqrt(0.125)
		}
		return math.Cos(float64((2*place+1)*frequency)*math.Pi/16) / 2
	}
	rapid.Check(t, func(t *rapid.T) {
		random := drawSource(t)
		var block [blockSize]int32
		for i := range block {
			block[i] = random.Int32N(161) - 80
		}
		spoiled, samples := block, make([]byte, blockSize)
		inverseDCT(samples, blockSide, &spoiled)
		for at, got := range samples {
			want := 128.0
			for i, coefficient := range block {
				want += float64(coefficient) * wave(i/blockSide, at%blockSide) * wave(i%blockSide, at/blockSide)
			}
			if math.Abs(float64(got)-min(max(want, 0), 255)) > 0.6 {
				t.Fatalf("sample %d is %d, want %.2f", at, got, want)
			}
		}
	})
}
