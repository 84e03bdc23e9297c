package cache_test

import (
	"fmt"
	"log"

	"github.com/bakeatlas/bakeatlas/cache"
)

// A game uploads each page with its stored levels, and draws each billboard as a quad.
func Example() {
	c, err := cache.Open("../testdata/format1/png.cache")
	if err != nil {
		log.Fatal(err)
	}
	frame := c.Manifest.Billboards["object.lit"].Frames[0]

	for level := range c.Manifest.Pages[frame.Page].Levels {
		pixels, err := c.Image(frame.Page, "color", level)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("upload level %d: %v\n", level, pixels.Rect.Size())
	}
	left, bottom, right, top := frame.Quad[0], frame.Quad[1], frame.Quad[2], frame.Quad[3]
	fmt.Printf("draw %.1f by %.1f m with uv %.2f where alpha >= %.2f\n", right-left, top-bottom, frame.UV, frame.Cutoff)
	// Output:
	// upload level 0: (76,44)
	// upload level 1: (38,22)
	// upload level 2: (19,11)
	// draw 5.8 by 8.8 m with uv [0.63 0.09 0.91 0.82] where alpha >= 0.49
}
