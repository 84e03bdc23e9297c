// Package dct has the fixed-point constants of JPEG's inverse cosine transform, which the plain Go code
// and the generator of its vector twin must agree on.
package dct

// CosN is cos(N*pi/16)/2, with 13 fraction bits.
const (
	Cos1 = 4017
	Cos2 = 3784
	Cos3 = 3406
	Cos4 = 2896
	Cos5 = 2276
	Cos6 = 1567
	Cos7 = 799

	cosineBits = 13
)

// Each of the two passes adds its bias, which rounds, and shifts. The first keeps carriedBits of the
// fraction, and the second moves the samples from around 0 to around 128.
const (
	carriedBits = 5

	FirstShift  = cosineBits - carriedBits
	FirstBias   = 1 << (FirstShift - 1)
	SecondShift = cosineBits + carriedBits
	SecondBias  = 1<<(SecondShift-1) + 128<<SecondShift
)
