extends RefCounted
## A few pixels of some channels for every quad of a surface.

const ShaderCode := preload("shader_code.gd")
const CaptureViewport := preload("capture_viewport.gd")
const QuadSurface := preload("quad_surface.gd")
const Page := preload("page.gd")

const Channel := ShaderCode.Channel

## Two drawings of the same thing may differ by this many steps of a byte.
const _ROUNDING: int = 3

var _pages: Array[Page]
var _images: Array[Dictionary] = []


func _init(
	viewport: CaptureViewport, quads: QuadSurface, cell: Vector2i, channels: Array[Channel], view: Basis, is_back: bool
) -> void:
	_pages = Page.grids(quads.count(), cell)
	for page: Page in _pages:
		_images.append(viewport.draw(quads, page, channels, view, is_back))


## A quad's pixels, row after row.
func bytes(channel: Channel, quad: int) -> PackedByteArray:
	@warning_ignore("integer_division")
	var page: int = quad / _pages[0].cells.size()
	var image: Image = _images[page][channel]
	return image.get_region(_pages[page].cells[quad]).get_data()


## The unit vector at each of a quad's corners.
func directions(channel: Channel, quad: int) -> Array[Vector3]:
	var pixels: PackedByteArray = bytes(channel, quad)
	var row: int = 3 * _pages[0].cells[0].size.x
	var vectors: Array[Vector3] = []
	for at: int in [0, row - 3, pixels.size() - row, pixels.size() - 3]:
		vectors.append((Vector3(pixels[at], pixels[at + 1], pixels[at + 2]) / 127.5 - Vector3.ONE).normalized())
	return vectors


## The one pixel that a channel has all over, or nothing.
func constant(channel: Channel) -> PackedByteArray:
	var first: PackedByteArray = bytes(channel, 0)
	if first.slice(3) != first.slice(0, -3):
		return []
	for page: Page in _pages:
		for quad: int in page.cells:
			if bytes(channel, quad) != first:
				return []
	return first.slice(0, 3)


## The mean of a grey channel, from 0 to 1.
func mean(channel: Channel) -> float:
	var sum: int = 0
	var count: int = 0
	for page: Page in _pages:
		for quad: int in page.cells:
			var pixels: PackedByteArray = bytes(channel, quad)
			@warning_ignore("integer_division")
			sum += pixels[pixels.size() / 2]
			count += 255
	return float(sum) / count


## The pictures of a channel, in which what no cell covers is black.
func images(channel: Channel) -> Array[Image]:
	var found: Array[Image] = []
	for page: Dictionary in _images:
		found.append(page[channel])
	return found


static func alike(ours: Array[Image], theirs: Array[Image]) -> bool:
	for page: int in ours.size():
		if ours[page].compute_image_metrics(theirs[page], false)["max"] > _ROUNDING:
			return false
	return true
