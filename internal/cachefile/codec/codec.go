// Package codec turns the bake's own records into bytes and back. Every run reads and writes all of
// them, and JSON took a tenth of the time that hashing the files does.
package codec

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/bits"
	"reflect"
	"slices"
)

// maxListBytes bounds the memory of all lists that are read, since a byte of input can stand for a
// whole record. The largest cache that a bake writes needs less than half of it.
const maxListBytes = 512 << 20

// maxGrowth is the most items that a list gets room for before they are read.
const maxGrowth = 1 << 14

// Codec writes values or reads them back, so that one function for each type lists its fields for both.
type Codec struct {
	written []byte
	reading bool
	// unread is the rest of the input. Strings that are read are parts of it.
	unread    string
	listBytes uintptr
	failed    bool
}

// Encode returns the values that walk lists.
func Encode(walk func(*Codec)) []byte {
	var c Codec
	walk(&c)
	return c.written
}

// Decode sets the values that walk lists, and reports whether encoded holds exactly those.
func Decode(encoded []byte, walk func(*Codec)) bool {
	c := Codec{reading: true, unread: string(encoded)}
	walk(&c)
	return !c.failed && c.unread == ""
}

// Digest identifies bytes in 128 bits.
func Digest(encoded []byte) string {
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:sha256.Size/2])
}

// Require refuses the input unless ok.
func (c *Codec) Require(ok bool) {
	if !ok {
		c.failed, c.unread = true, ""
	}
}

// number returns v when writing, and the next number when reading.
func (c *Codec) number(v uint64) uint64 {
	if !c.reading {
		// Most records are shorter than this, so that the bytes double when they grow.
		const room = 128
		if cap(c.written)-len(c.written) < room {
			c.written = slices.Grow(c.written, max(len(c.written), 3*room))
		}
		c.written = binary.AppendUvarint(c.written, v)
		return v
	}
	v, size := binary.Uvarint([]byte(c.unread[:min(len(c.unread), binary.MaxVarintLen64)]))
	if c.Require(size > 0); c.failed {
		return 0
	}
	c.unread = c.unread[size:]
	return v
}

// Ints lists whole numbers from 0 to 2³² − 1.
func Ints[T ~int | ~uint8 | ~uint32](c *Codec, values ...*T) {
	for _, v := range values {
		if read := c.number(uint64(*v)); c.reading {
			*v = T(read)
			c.Require(read <= math.MaxUint32 && uint64(*v) == read)
		}
	}
}

// Bools lists truth values.
func (c *Codec) Bools(values ...*bool) {
	for _, v := range values {
		var n uint64
		if *v {
			n = 1
		}
		if read := c.number(n); c.reading {
			*v = read != 0
		}
	}
}

// Floats lists finite numbers.
func (c *Codec) Floats(values ...*float64) {
	for _, v := range values {
		// With its bytes reversed, a round number is short.
		if read := c.number(bits.ReverseBytes64(math.Float64bits(*v))); c.reading {
			*v = math.Float64frombits(bits.ReverseBytes64(read))
			c.Require(math.Abs(*v) <= math.MaxFloat64)
		}
	}
}

// Vector lists a fixed number of finite numbers.
func (c *Codec) Vector(values []float64) {
	for i := range values {
		c.Floats(&values[i])
	}
}

// Strings lists texts, which may hold any bytes.
func (c *Codec) Strings(values ...*string) {
	for _, v := range values {
		length := c.number(uint64(len(*v)))
		if !c.reading {
			c.written = append(c.written, *v...)
		} else if c.Require(length <= uint64(len(c.unread))); !c.failed {
			*v, c.unread = c.unread[:length], c.unread[length:]
		}
	}
}

// List takes memory for few more items than are really there, whatever length the input claims.
func List[T any](c *Codec, list *[]T, walk func(*T)) {
	length := c.number(uint64(len(*list)))
	if c.reading && length > 0 {
		const mostAtOnce = 64
		*list = make([]T, 0, min(length, mostAtOnce))
	}
	for i := uint64(0); i < length && !c.failed; i++ {
		if c.reading {
			if len(*list) == cap(*list) {
				// append alone would grow a long list by quarters, and copy each record five times.
				*list = slices.Grow(*list, int(min(length-i, max(i, 1), maxGrowth)))
			}
			*list = append(*list, *new(T))
			c.listBytes += reflect.TypeFor[T]().Size()
			c.Require(c.listBytes <= maxListBytes)
		}
		walk(&(*list)[i])
	}
}
