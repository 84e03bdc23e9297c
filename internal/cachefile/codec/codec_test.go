package codec_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/bakeatlas/bakeatlas/internal/cachefile/codec"
	_ "github.com/bakeatlas/bakeatlas/internal/testing/seeded"
)

type record struct {
	Count uint32
	Flag  bool
	Value float64
	Text  string
}

func walker(list *[]record) func(*codec.Codec) {
	return func(c *codec.Codec) {
		codec.List(c, list, func(r *record) {
			codec.Ints(c, &r.Count)
			c.Bools(&r.Flag)
			c.Floats(&r.Value)
			c.Strings(&r.Text)
		})
	}
}

func TestRecordsComeBackAsTheyWereAndOnlyFromAllTheirBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOf(rapid.Make[record]()).Draw(t, "records")
		encoded := codec.Encode(walker(&want))
		var got []record
		if !codec.Decode(encoded, walker(&got)) || !slices.Equal(got, want) {
			t.Fatalf("read back %v", got)
		}
		if codec.Decode(encoded[:len(encoded)-1], walker(new([]record))) || codec.Decode(append(encoded, 0), walker(new([]record))) {
			t.Fatal("a byte less or more is accepted")
		}
	})
}

func TestANumberThatIsNotFiniteAndALengthThatLiesAreRefused(t *testing.T) {
	for _, encoded := range [][]byte{codec.Encode(walker(&[]record{{Value: math.NaN()}})), {0xff, 0xff, 0xff, 0xff, 0xff, 0x7f}} {
		if got := []record(nil); codec.Decode(encoded, walker(&got)) || len(got) > 1 {
			t.Errorf("%v is read as %v", encoded, got)
		}
	}
}
