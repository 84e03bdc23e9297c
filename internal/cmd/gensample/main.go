// Command gensample writes the sample game and its mod.
package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/bakeatlas/bakeatlas/internal/testing/sample"
)

func main() {
	to := flag.String("to", "testdata", "the `folder` to write game/ and mods/ in")
	flag.Parse()
	if err := sample.Write(*to); err != nil {
		fmt.Fprintln(os.Stderr, "gensample:", err)
		os.Exit(1)
	}
}
