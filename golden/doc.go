// Package golden holds the reviewed pictures of the sample game, and the test that a bake still gives
// them, pixel for pixel. After a change that is meant to alter them, write them again, with the manual's
// picture, and look at each one before you commit it:
//
//	go test ./golden -update
package golden
