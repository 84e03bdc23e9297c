// Package shipping tests the addon's baker, editor buttons and export plugin, and the demo, in a real
// Godot. Its tests have the build tag "integration".
package shipping
