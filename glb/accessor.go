package glb

import (
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/qmuntal/gltf"

	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

// accessor keeps the file's own number for the component type, because the library reads an unknown one
// as float.
type accessor struct {
	gltf.Accessor
	ComponentCode int `json:"componentType"`
}

func (a *accessor) component() (gltf.ComponentType, bool) {
	switch a.ComponentCode {
	case 5120:
		return gltf.ComponentByte, true
	case 5121:
		return gltf.ComponentUbyte, true
	case 5122:
		return gltf.ComponentShort, true
	case 5123:
		return gltf.ComponentUshort, true
	case 5124, 5125: // Some exporters call indices signed.
		return gltf.ComponentUint, true
	}
	return gltf.ComponentFloat, a.ComponentCode == 5126
}

// wordSize is the bytes in a decoded number.
const wordSize = 4

// array is a run of elements that is known to lie inside its bytes.
type array struct {
	data                 []byte
	component            gltf.ComponentType
	count, width, stride int
}

// locate checks that the array fits a view at an offset, and fills in its data and stride.
func (l *loader) locate(a array, view, offset, accessorIndex int) array {
	data, stride := l.view(view)
	size := a.width * a.component.ByteSize()
	if stride == 0 {
		stride = size
	}
	if stride < size {
		abort.With(malformed("accessor %d has elements of %d bytes and a stride of %d", accessorIndex, size, stride))
	}
	if offset < 0 || offset > len(data) || a.count < 0 || a.count > (len(data)-offset-size+stride)/stride {
		abort.With(malformed("accessor %d has a count of %d at offset %d, which exceeds its %d bytes", accessorIndex, a.count, offset, len(data)))
	}
	a.data, a.stride = data[offset:], stride
	return a
}

// decode converts an array to plain numbers.
func decode[T float32 | uint32](a array) []T {
	out := make([]T, a.count*a.width)
	size := a.component.ByteSize()
	if a.component == gltf.ComponentUshort && a.stride == a.width*size {
		// Most indices are stored like this.
		for i := range out {
			out[i] = T(binary.LittleEndian.Uint16(a.data[2*i:]))
		}
		return out
	}
	for i := range a.count {
		from, to := a.data[i*a.stride:], out[i*a.width:][:a.width]
		for c := range to {
			switch b := from[c*size:]; a.component {
			case gltf.ComponentUshort:
				to[c] = T(binary.LittleEndian.Uint16(b))
			case gltf.ComponentFloat:
				to[c] = T(math.Float32frombits(binary.LittleEndian.Uint32(b)))
			case gltf.ComponentUint:
				to[c] = T(binary.LittleEndian.Uint32(b))
			case gltf.ComponentUbyte:
				to[c] = T(b[0])
			case gltf.ComponentShort:
				to[c] = T(int16(binary.LittleEndian.Uint16(b)))
			case gltf.ComponentByte:
				to[c] = T(int8(b[0]))
			}
		}
	}
	return out
}

// inPlace returns an array's own bytes as numbers, or nil if they are not laid out as this processor's are.
func inPlace[T float32 | uint32](a array) []T {
	first := unsafe.Pointer(unsafe.SliceData(a.data))
	littleEndian := binary.NativeEndian.Uint16([]byte{1, 0}) == 1
	if a.count == 0 || a.stride != a.width*wordSize || uintptr(first)%wordSize != 0 || !littleEndian {
		return nil
	}
	return unsafe.Slice((*T)(first), a.count*a.width)
}

// readNumbers returns an accessor's numbers, one element after another. Those of the type native may
// be the file's own memory.
func readNumbers[T float32 | uint32](l *loader, index int, native gltf.ComponentType) []T {
	source := &l.doc.Accessors[index]
	component, known := source.component()
	if !known {
		abort.With(malformed("accessor %d has the unknown component type %d", index, source.ComponentCode))
	}
	if source.Count < 0 {
		abort.With(malformed("accessor %d has a count of %d", index, source.Count))
	}
	dense := array{component: component, count: source.Count, width: source.Type.Components()}
	if source.BufferView != nil {
		dense = l.locate(dense, *source.BufferView, source.ByteOffset, index)
	}
	l.spend(dense.count, dense.width*wordSize)
	var numbers []T
	switch {
	case source.BufferView == nil:
		numbers = make([]T, dense.count*dense.width)
	case component == native && source.Sparse == nil:
		numbers = inPlace[T](dense)
	}
	if numbers == nil {
		numbers = decode[T](dense)
	}
	if source.Sparse != nil {
		applySparse(l, index, dense, numbers)
	}
	return numbers
}

func applySparse[T float32 | uint32](l *loader, index int, dense array, numbers []T) {
	sparse := l.doc.Accessors[index].Sparse
	if sparse.Count > dense.count || sparse.Indices.ComponentType == gltf.ComponentFloat {
		abort.With(malformed("accessor %d has too many sparse indices, or ones of a wrong type", index))
	}
	places := l.locate(array{component: sparse.Indices.ComponentType, count: sparse.Count, width: 1},
		sparse.Indices.BufferView, sparse.Indices.ByteOffset, index)
	values := l.locate(array{component: dense.component, count: sparse.Count, width: dense.width},
		sparse.Values.BufferView, sparse.Values.ByteOffset, index)
	l.spend(sparse.Count, (dense.width+1)*wordSize)
	replacements := decode[T](values)
	for i, place := range decode[uint32](places) {
		if int64(place) >= int64(dense.count) {
			abort.With(malformed("accessor %d has the sparse index %d, and only %d elements", index, place, dense.count))
		}
		copy(numbers[int(place)*dense.width:], replacements[i*dense.width:][:dense.width])
	}
}

// shaped returns the accessor that serves as role, if it has width numbers in each element.
func (l *loader) shaped(index int, role string, width int) *accessor {
	source := element(l.doc.Accessors, index, "accessor")
	if source.Type.Components() != width {
		abort.With(malformed("accessor %d is %s, which %s cannot be", index, source.Type, role))
	}
	return source
}

func (l *loader) readIndices(index int) []uint32 {
	source := l.shaped(index, "indices", 1)
	if component, known := source.component(); known && component == gltf.ComponentFloat {
		abort.With(malformed("accessor %d holds floats, which indices cannot be", index))
	}
	return readNumbers[uint32](l, index, gltf.ComponentUint)
}

// vector is an element of an accessor.
type vector interface {
	[2]float32 | [3]float32 | [4]float32 | [16]float32
}

// readVectors returns an accessor's elements, all finite. They are shared, and must not be changed.
func readVectors[V vector](l *loader, index int, role string) []V {
	var one V
	source := l.shaped(index, role, len(one))
	numbers := l.floats.get(index, func() []float32 {
		numbers := readNumbers[float32](l, index, gltf.ComponentFloat)
		if component, _ := source.component(); source.Normalized && component != gltf.ComponentFloat {
			normalizeIntegers(numbers, component)
		}
		if !finite(numbers) {
			abort.With(malformed("%s has a NaN or infinite value, in accessor %d", role, index))
		}
		return numbers
	})
	if len(numbers) == 0 {
		return nil
	}
	return unsafe.Slice((*V)(unsafe.Pointer(&numbers[0])), source.Count)
}

func normalizeIntegers(numbers []float32, component gltf.ComponentType) {
	bits := 8 * component.ByteSize()
	if component == gltf.ComponentByte || component == gltf.ComponentShort {
		bits--
	}
	largest := float32(uint64(1)<<bits - 1)
	for i, n := range numbers {
		numbers[i] = max(n/largest, -1)
	}
}

func finite(numbers []float32) bool {
	const exponentBits = 0x7f80_0000
	for _, n := range numbers {
		if math.Float32bits(n)&exponentBits == exponentBits {
			return false
		}
	}
	return true
}
