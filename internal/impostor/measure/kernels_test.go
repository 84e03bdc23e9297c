package measure

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/testing/modeltest"
	"github.com/bakeatlas/bakeatlas/raster"
)

func TestKernelsGiveTheBitsOfTheirPlainTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for seed := range uint64(40) {
		o := &Orbit{proxy: newProxy(sceneOf(t, modeltest.Thicket(seed, 30)))}
		view, side := raster.View{Yaw: 360 * random.Float64(), Pitch: 90 * random.Float64()}, maxResolution-int(seed)
		fast, plain := o.newDepthMap(view, side), o.newDepthMap(view, side)
		var fastSetup, plainSetup setupBlock
		for i := range o.triangles {
			block, lane := &o.blocks[i/laneCount], i%laneCount
			shown := setUp(block, fast, &fastSetup)
			if want := setUpPlain(block, plain, &plainSetup); shown != want {
				t.Fatalf("seed %d: triangles %b show, want %b", seed, shown, want)
			}
			if shown>>lane&1 == 0 {
				continue
			}
			var fastNearer, plainNearer sampleRows
			rasterize(&fastSetup, lane, fast, &fastNearer, noID)
			rasterizePlain(&plainSetup, lane, plain, &plainNearer, noID)
			rasterize(&fastSetup, lane, fast, &fast.rows, int32(i))
			rasterizePlain(&plainSetup, lane, plain, &plain.rows, int32(i))
			if fastNearer != plainNearer {
				t.Fatalf("seed %d: triangle %d is nearer at other samples", seed, i)
			}
		}
		if !reflect.DeepEqual(fast, plain) || plain.covered() == 0 {
			t.Fatalf("seed %d: the depth maps differ, or are empty", seed)
		}

		points := make([]pointBlock, 20)
		o.samplePoints(plain, points[:19], new(lightSums))
		for i := range 19 * laneCount / 2 {
			points[i/laneCount].transmitted[i%laneCount] = random.Float32() / 4
		}
		shadows := o.draw(raster.View{Yaw: view.Yaw + 60*random.Float64(), Pitch: 45}, side)
		b := newSunlight(shadows.back, plain.back, shadows)
		var got, want sunSums
		shade(points, &b, shadows, &got)
		if shadePlain(points, &b, shadows, &want); got != want || want.shadowed == want.open || want.shadowed == (lanes{}) {
			t.Fatalf("seed %d: got %v, want %v with some in shadow", seed, got, want)
		}
	}
}
