// Package tests runs the addon in the real engine, and compares billboards with Godot's pictures of
// their models. It has only tests, behind the build tag integration:
//
//	GODOT=$(.ci/install-godot) go test -tags integration ./godot/tests
//
// With -update it also writes the pictures in docs/images.
package tests
