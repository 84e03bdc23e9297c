// Package seeded makes the property tests of a package that imports it repeatable, unless -rapid.seed is given.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // It declares the flags.
)

func init() {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}
