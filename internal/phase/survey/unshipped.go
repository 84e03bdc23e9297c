package survey

import (
	"fmt"
	"slices"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/brdf"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/previous"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
	"github.com/bakeatlas/bakeatlas/internal/run/failure"
)

// usableLight is the settings' light, unless there are lit pictures that cannot be drawn again. It is then the bases',
// with an error, because a cache names one light, and readers go by it to follow the scene's.
func usableLight(facts Facts) (light brdf.Light, log diag.Log) {
	var newest *previous.Cache
	for _, c := range facts.Bases.Caches {
		light, known := c.Light()
		if known && light == facts.Settings.Light && (newest == nil || c != facts.Old) {
			return light, log
		}
		if known && newest == nil {
			newest = c
		}
	}
	for _, m := range facts.Models {
		for _, r := range m.Requests {
			if newest == nil || m.For(&r).Unshipped == "" {
				continue
			}
			if picture, found := facts.Bases.Picture(r.Definition.Name, r.Icon, m.Name); found && picture.Entry.Shading == "lit" {
				light, _ = newest.Light()
				log.Add(diag.Message{Level: diag.Error, Text: fmt.Sprintf(
					"the light stays the one that the game came with, because %s is not shipped: the game has to be exported with %s",
					m.For(&r).Unshipped, failure.ShipOption)}, true)
				return light, log
			}
		}
	}
	return facts.Settings.Light, log
}

// unshippedLog tells of the pictures that are kept only because they cannot be drawn again.
func unshippedLog(facts Facts) (log diag.Log) {
	kept := 0
	for _, m := range facts.Models {
		knows := func(c *previous.Cache) bool { return c != facts.Old && (c.Model[m.Name] != nil || c.Problem != "") }
		if m.Unshipped != "" && !slices.ContainsFunc(facts.Bases.Caches, knows) {
			kept++
		}
		for _, name := range m.Outdated {
			log.Add(diag.Message{Level: diag.Warning, File: name, Text: fmt.Sprintf(
				"this file has changed, but the pictures of %s stay as they were, because that model is not shipped: "+
					"the game needs a new base, or has to be exported with %s", m.Name, failure.ShipOption)}, true)
		}
	}
	if kept > 0 {
		log.Add(diag.Message{Level: diag.Warning, Text: fmt.Sprintf(
			"%d of the cache's models are neither in the pack nor in a base: they keep their pictures, which may be out of date", kept)}, false)
	}
	return log
}
