// Package godot lends the addon's shaders to the preview, which draws billboards with them in a browser.
package godot

import "embed"

// Shaders holds the addon's shader code, under the paths that it has in a Godot project.
//
//go:embed addons/bakeatlas/*.gdshaderinc addons/bakeatlas/drawing/*.gdshaderinc
var Shaders embed.FS
