package raster

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomVertex often lands on a sample's row or column, where only the fill rule decides.
func randomVertex(random *rand.Rand, reach int32) vertex {
	coordinate := func() int32 {
		subs := random.Int32N(2*reach) - reach + tileSide*subsPerCell/2
		if random.IntN(2) == 0 {
			return subs&^(8*subsPerStep-1) + subsPerStep/2
		}
		return subs
	}
	return vertex{coordinate(), coordinate(), random.Float32()}
}

var wholeTile = span{0, 0, tileSide - 1, tileSide - 1}

func emptySamples() *samples {
	tile := new(samples)
	for i := range tileCells * samplesPerCell {
		tile.depth[i/samplesPerCell][i%samplesPerCell] = -math.MaxFloat32
	}
	return tile
}

func TestTrianglesAroundAPointCoverEverySampleExactlyOnce(t *testing.T) {
	random, tile := rand.New(rand.NewPCG(5, 6)), emptySamples()
	for round := range 300 {
		// The ring lies outside the tile, at times so far that edges lose precision.
		far := int32(tileSide*subsPerCell) << random.IntN(15)
		centre := randomVertex(random, tileSide*subsPerCell/2)
		var ring []vertex
		for _, way := range [][2]int32{{2, 0}, {2, 2}, {0, 2}, {-2, 2}, {-2, 0}, {-2, -2}, {0, -2}, {2, -2}} {
			ring = append(ring, vertex{centre.x + way[0]*far + int32(round%2)*random.Int32N(far), centre.y + way[1]*far, 0})
		}
		var counts [tileCells * samplesPerCell]int
		for i := range ring {
			var e edges
			e.set(&triangle{centre, ring[i], ring[(i+1)%len(ring)]}, wholeTile)
			for _, h := range tile.hits[:cover(&e, tile, 0)] {
				for ; h.samples != 0; h.samples = h.samples.rest() {
					counts[int(h.cell)*samplesPerCell+h.samples.first()]++
				}
			}
		}
		if i := slices.IndexFunc(counts[:], func(n int) bool { return n != 1 }); i >= 0 {
			t.Fatalf("round %d: sample %d is covered %d times", round, i, counts[i])
		}
	}
}

func TestCoverKernelsGiveTheBitsOfTheirPlainTwins(t *testing.T) {
	random, fast, plain := rand.New(rand.NewPCG(7, 8)), emptySamples(), emptySamples()
	for owner := uint32(1); owner < 1000; owner++ {
		reach := int32(1) << (8 + random.IntN(14))
		corners := triangle{randomVertex(random, reach), randomVertex(random, reach), randomVertex(random, reach)}
		if corners.doubleArea() == 0 {
			continue
		}
		var e edges
		e.set(&corners, wholeTile)
		taker := owner % 2 * owner
		hits := fast.hits[:cover(&e, fast, taker)]
		if !slices.Equal(hits, plain.hits[:coverPlain(&e, plain, taker)]) {
			t.Fatalf("triangle %v: hits differ", corners)
		}
		for _, h := range hits {
			h.samples &= sampleSet(random.Uint32())
			take(&e, fast, h, owner)
			takePlain(&e, plain, h, owner)
			if owned(&fast.owner[h.cell], owner) != h.samples || ownedPlain(&plain.owner[h.cell], owner) != h.samples {
				t.Fatalf("triangle %v does not own what it took", corners)
			}
		}
		if fast.depth != plain.depth || fast.owner != plain.owner {
			t.Fatalf("triangle %v: samples differ", corners)
		}
		if owner%20 == 0 {
			fast, plain = emptySamples(), emptySamples()
		}
	}
}

func TestTextureKernelsGiveTheBitsOfTheirPlainTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	slope := func(scale float64) plane {
		return plane{float32(random.NormFloat64() * scale * 20), float32(random.NormFloat64() * scale), float32(random.NormFloat64() * scale)}
	}
	for round := range 5000 {
		width, height := 1+random.Int32N(9), 1+random.Int32N(9)
		o := alphaLevel{factor: slope(0.05), texture: mapping{pixels: make([]byte, 4*width*height), stride: 4 * width}}
		for i := range o.texture.pixels {
			o.texture.pixels[i] = uint8(i%4*60 + round%3*random.IntN(256))
		}
		scale := math.Pow(10, float64(random.IntN(14)-4))
		clamped, nearest := random.IntN(2) == 0, random.IntN(2) == 0
		o.texture.u.set(slope(scale), width, clamped, nearest)
		o.texture.v.set(slope(scale), height, clamped, nearest)
		h := hit{uint16(random.IntN(tileCells)), sampleSet(random.Uint32()) & []sampleSet{0xffff, 0xff, 0xff00}[round%5%3]}

		var fast, plain, weights perSample
		for s := range fast {
			fast[s] = float32(round%2) * random.Float32() / 4
		}
		plain = fast
		if got, want := opaquer(&o, 0.3, h, &fast), opaquerPlain(&o, 0.3, h, &plain); got != want {
			t.Fatalf("round %d: samples %016b pass, want %016b", round, got, want)
		}
		for s := range weights {
			if weights[s] = random.Float32(); h.samples>>s&1 == 1 && fast[s] != plain[s] {
				t.Fatalf("round %d: alpha %d is %v, want %v", round, s, fast[s], plain[s])
			}
		}
		var fastTaps, plainTaps [samplesPerCell]mapTaps
		readTaps(&o.texture, h, &fastTaps, normalMap)
		if readTapsPlain(&o.texture, h, &plainTaps, normalMap); fastTaps != plainTaps {
			t.Fatalf("round %d: texels differ", round)
		}
		if got, want := colorSum(&o.texture, h, &weights), colorSumPlain(&o.texture, h, &weights); got != want {
			t.Fatalf("round %d: colour is %v, want %v", round, got, want)
		}
	}
}
