package pixels

import (
	"image"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// newImage asks for huge pages under a large texture. Filling one otherwise takes a page fault for each
// thousand pixels, and reading it across its rows misses the address cache at nearly every texel.
func newImage(size image.Rectangle) *image.NRGBA {
	const hugePageBytes = 2 << 20
	m := image.NewNRGBA(size)
	if len(m.Pix) >= hugePageBytes && uintptr(unsafe.Pointer(&m.Pix[0]))%uintptr(os.Getpagesize()) == 0 {
		// It is only advice, which a kernel may not take.
		_ = unix.Madvise(m.Pix, unix.MADV_HUGEPAGE)
	}
	return m
}
