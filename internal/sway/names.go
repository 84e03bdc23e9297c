package sway

import (
	"regexp"
	"strings"
	"unicode"
)

// The nouns may be plural. Those after .* also count at the end of a longer word, as in "pinetree" and "lighthouse".
var (
	plantNoun = regexp.MustCompile(`^(.*(tree|bush|grass|flower|weed)|shrub|plant|sapling|foliage|vegetation|leaf|leaves|frond|` +
		`fern|reed|cattail|bamboo|clover|wheat|corn|palm|pine|fir|spruce|cedar|cypress|larch|redwood|sequoia|conifer|oak|birch|` +
		`aspen|beech|maple|willow|poplar|elm|acacia|eucalyptus|.*(bushe|grasse)|birche)s?$`)
	rigidNoun = regexp.MustCompile(`^(.*(house|tower|mill|boat|ship|stone|stump|post)|building|hut|home|cabin|cottage|shack|shed|` +
		`barn|church|temple|castle|fort|ruin|tent|factory|power|wall|roof|door|gate|fence|bridge|dock|stair|floor|platform|tile|` +
		`block|terrain|road|hill|cliff|rock|boulder|pebble|crystal|cactus|mushroom|log|trunk|plank|pole|pillar|column|statue|` +
		`sign|lamp|lantern|streetlight|torch|turbine|antenna|crate|barrel|box|chest|pot|planter|vase|table|chair|bench|bed|cart|` +
		`wagon|car)(e?s)?$`)
)

// meaning is what a name says. Of several names for one thing, the greatest meaning counts.
type meaning uint8

const (
	saysNothing meaning = iota
	saysPlant
	// saysBoth has a plant after something rigid. That can be a "stone_pine" or a "fence_birch", so the shape decides.
	saysBoth
	saysRigid
)

func meaningOf(name string) (m meaning) {
	for _, word := range words(name) {
		switch {
		case rigidNoun.MatchString(word):
			m = saysRigid
		case !plantNoun.MatchString(word):
		case m > saysPlant:
			m = saysBoth
		default:
			m = saysPlant
		}
	}
	return m
}

// words splits "SM_PineTree02b" into "sm", "pine", "tree" and "b". It reads only the start of a very long name.
func words(name string) []string {
	const maxBytes = 128
	var spaced strings.Builder
	var last rune
	for _, r := range name[:min(len(name), maxBytes)] {
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}
