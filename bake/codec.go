package bake

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/bits"
)

// codec writes values or reads them back, so that one function per type lists its fields for both.
// It is here because every run reads and writes the whole state, and JSON took a tenth of the time
// that hashing the files does.
type codec struct {
	written []byte
	reading bool
	// unread is the rest of the input. Strings that are read are parts of it.
	unread string
	failed bool
}

func encode(walk func(*codec)) []byte {
	var c codec
	walk(&c)
	return c.written
}

// decode reports whether encoded is exactly what walk reads.
func decode(encoded []byte, walk func(*codec)) bool {
	c := codec{reading: true, unread: string(encoded)}
	walk(&c)
	return !c.failed && c.unread == ""
}

// digest identifies bytes in 128 bits.
func digest(encoded []byte) string {
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:sha256.Size/2])
}

func (c *codec) fail() { c.failed, c.unread = true, "" }

// number returns v when writing, and the next number when reading.
func (c *codec) number(v uint64) uint64 {
	if !c.reading {
		c.written = binary.AppendUvarint(c.written, v)
		return v
	}
	v, size := binary.Uvarint([]byte(c.unread[:min(len(c.unread), binary.MaxVarintLen64)]))
	if size <= 0 {
		c.fail()
		return 0
	}
	c.unread = c.unread[size:]
	return v
}

func (c *codec) ints(values ...*int) {
	for _, v := range values {
		if read := c.number(uint64(*v)); c.reading {
			*v = int(min(read, math.MaxInt32))
		}
	}
}

func (c *codec) bools(values ...*bool) {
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

func (c *codec) floats(values ...*float64) {
	for _, v := range values {
		// Adding zero makes -0 and 0 one value, and with its bytes reversed a round number is short.
		if read := c.number(bits.ReverseBytes64(math.Float64bits(*v + 0))); c.reading {
			if *v = math.Float64frombits(bits.ReverseBytes64(read)); !isFinite(*v) {
				c.fail()
			}
		}
	}
}

func (c *codec) vector(values []float64) {
	for i := range values {
		c.floats(&values[i])
	}
}

func (c *codec) strings(values ...*string) {
	for _, v := range values {
		switch length := c.number(uint64(len(*v))); {
		case !c.reading:
			c.written = append(c.written, *v...)
		case length > uint64(len(c.unread)):
			c.fail()
		default:
			*v, c.unread = c.unread[:length], c.unread[length:]
		}
	}
}

func walkString(v *string, c *codec) { c.strings(v) }

// walkList takes memory only for items that are really there, whatever length the input claims.
func walkList[T any](c *codec, list *[]T, walk func(*T, *codec)) {
	length := c.number(uint64(len(*list)))
	for i := uint64(0); i < length && !c.failed; i++ {
		if c.reading {
			*list = append(*list, *new(T))
		}
		walk(&(*list)[i], c)
	}
}

func isFinite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
