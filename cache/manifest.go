package cache

import "github.com/bakeatlas/bakeatlas/internal/cachefile/cachezip"

// Format is the newest cache format that this package reads.
const Format = cachezip.Format

// Manifest describes everything in a cache.
type Manifest struct {
	Format int    `json:"format"`
	Light  Light  `json:"light"`
	Pages  []Page `json:"pages"`
	// Billboards and Icons are keyed by definition name, such as "object.palm".
	Billboards map[string]Entry `json:"billboards"`
	Icons      map[string]Entry `json:"icons"`
	// Decisions says, by definition name, why it has its automatic size, or why an object has no billboard.
	Decisions map[string]string `json:"decisions,omitempty"`
	// Messages are the warnings and failures of the bake that wrote the cache.
	Messages []Message `json:"messages,omitempty"`
}

// Light is the sun and the uniform sky that lit sprites were baked under. Angles are in degrees,
// colours are linear.
type Light struct {
	Yaw     float64    `json:"yaw"`
	Pitch   float64    `json:"pitch"`
	Sun     [3]float64 `json:"sun"`
	Sky     [3]float64 `json:"sky"`
	Shadows bool       `json:"shadows"`
}

// Page is one texture of the atlas, with one or more maps that share its layout.
type Page struct {
	Width  int `json:"width"`
	Height int `json:"height"`
	// Encoding is "png", "bc3" or "bc7". On a page of blocks, a map whose file ends in ".png", ".bc1" or
	// ".bc4" has that encoding instead.
	Encoding string `json:"encoding"`
	// Levels counts the stored mip levels, the full size included.
	Levels int `json:"levels"`
	// Maps names the file of each map's full-size level. Every page has "color"; others may have
	// "depth", "normal", "material", "emission" and "backlight". A map that this release does not know is left out.
	Maps map[string]string `json:"maps"`
	// Mips names the files of each map's smaller levels, largest first.
	Mips map[string][]string `json:"mips,omitempty"`
}

// Entry is one definition's billboard or icon. All its frames are on one page.
type Entry struct {
	Model string `json:"model"`
	// Sources maps each file that shapes the entry to "sha256:<hex>", or to "missing".
	Sources map[string]string `json:"sources"`
	// Bounds is the model's box in metres: least x, y, z, then greatest.
	Bounds [6]float64 `json:"bounds"`
	// Distance is where, in metres, a game should switch from the model to the billboard.
	Distance float64 `json:"distance"`
	// Scale is the scale of the objects that Distance is for: the greatest of spawn.scaleRange. An object
	// that is twice as large switches twice as far away. It is 0 for icons and in older caches; take that as 1.
	Scale float64 `json:"scale,omitempty"`
	// Triangles counts those that the game draws for the model just before the switch, each instance for itself.
	// It is 0 for icons and in older caches.
	Triangles int `json:"triangles,omitempty"`
	// Sway is how much the wind moves it: 0 is not at all, and 1 as a tree. It is nil for icons and in older
	// caches; take that as 1.
	Sway *float64 `json:"sway,omitempty"`
	// Views is "single", "ring", "hemisphere" or "sphere", or from format 2 on "rows".
	Views string `json:"views"`
	// Top says that a ring's last frame is the view from above.
	Top bool `json:"top,omitempty"`
	// Grid is the number of frames along one side of a hemisphere or sphere.
	Grid int `json:"grid,omitempty"`
	// Rows counts the frames in each row of views, from the lowest up.
	Rows []int `json:"rows,omitempty"`
	// Shading is "lit" or "relit".
	Shading string `json:"shading"`
	// Material is the occlusion, roughness, metal and lit share, each from 0 to 1, of a relit entry
	// whose page has no material map.
	Material []float64 `json:"material,omitempty"`
	// Soft says that much of the model is blended, or finer than a texel. It looks best if its alpha is dithered, not cut off.
	Soft bool `json:"soft,omitempty"`
	// Shadow multiplies the alpha with which the billboard casts a shadow. It is 0 for most entries; take that as 1.
	Shadow float64 `json:"shadow,omitempty"`
	// Outline is a convex, counter-clockwise polygon of at most 8 corners around every visible pixel
	// of every frame, in the coordinates of Frame.Quad.
	Outline [][2]float64 `json:"outline"`
	// Variation is how much the silhouette changes on a walk around the model, beyond what stretching the first
	// frame by Sides makes up for. It is from 0 to 1, and is the ExpectedError of a billboard with one view.
	Variation float64 `json:"variation,omitempty"`
	// Quality is "medium" or "high" if the baker chose the billboard by measuring its model.
	Quality string `json:"quality,omitempty"`
	// ExpectedError is the share of their joint silhouette that only the billboard or only the model covers at the
	// switch. It is 0 where it is unknown: for icons, and in older caches for billboards without a Quality.
	ExpectedError float64 `json:"expectedError,omitempty"`
	// Sides is how the model's silhouette and mean colour change with the view and the light, packed.
	// ReadSides reads it. Icons and the entries of older caches have none.
	Sides  []byte  `json:"sides,omitempty"`
	Frames []Frame `json:"frames"`
}

// Frame is one view of an entry.
type Frame struct {
	Page int `json:"page"`
	// Rect is x, y, width and height in pixels, from the page's top left.
	Rect [4]int `json:"rect"`
	// UV is Rect's left, top, right and bottom edge over the page's size.
	UV [4]float64 `json:"uv"`
	// Yaw and Pitch place the camera, in degrees: yaw 0 is on +Z, yaw 90 on +X, and pitch raises it.
	Yaw   float64 `json:"yaw"`
	Pitch float64 `json:"pitch"`
	// Quad is Rect's left, bottom, right and top edge in metres from the model's origin, along the
	// camera's right and up.
	Quad [4]float64 `json:"quad"`
	// Cutoff is the alpha test (draw where alpha >= Cutoff) that keeps the covered area at every level.
	Cutoff float64 `json:"cutoff"`
	// Depth is what 0 and 255 in the depth map stand for, in metres from the origin towards the camera.
	Depth [2]float64 `json:"depth,omitzero"`
}

// Message is a warning or a failure.
type Message struct {
	// Level is "info", "warning" or "error".
	Level string `json:"level"`
	File  string `json:"file,omitempty"`
	Line  int    `json:"line,omitempty"`
	// ID is the name of the definition that the message is about, if any.
	ID   string `json:"id,omitempty"`
	Text string `json:"text"`
}
