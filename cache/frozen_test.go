package cache_test

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/testing/spritetest"
)

func frozen(t *testing.T, folder, encoding string) *cache.Cache {
	t.Helper()
	c, err := cache.Open(filepath.Join(folder, encoding+".cache"))
	spritetest.Check(t, err)
	return c
}

// manifestAsRead writes the manifest out again, and says whether that gives every key and value of the stored one.
func manifestAsRead(t *testing.T, c *cache.Cache) (understood []byte, whole bool) {
	t.Helper()
	stored, err := c.File("manifest.json")
	spritetest.Check(t, err)
	understood, err = json.Marshal(c.Manifest)
	spritetest.Check(t, err)
	var want, got any
	spritetest.Check(t, json.Unmarshal(stored, &want))
	spritetest.Check(t, json.Unmarshal(understood, &got))
	return understood, reflect.DeepEqual(got, want)
}
