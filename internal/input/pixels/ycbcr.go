package pixels

import "image"

// colorMatrix turns BT.601 luma and chroma into RGB. Its factors have colorFractionBits. The vector
// code reads the fields in this order.
type colorMatrix struct {
	black, luma                            int32
	redPerCr, greenPerCb, greenPerCr, blue int32
}

const colorFractionBits = 16

// fullRange is JPEG's: 1, 1.402, 0.344136, 0.714136 and 1.772.
func fullRange() *colorMatrix { return &colorMatrix{0, 65536, 91881, 22554, 46802, 116130} }

// videoRange is lossy WebP's, where luma spans 219 levels from 16, and chroma 224.
func videoRange() *colorMatrix { return &colorMatrix{16, 76309, 104597, 25675, 53279, 132201} }

// convertRowGo fills dst with opaque pixels. Each chroma sample serves 1<<chromaShift of them.
func convertRowGo(dst, luma, cb, cr []byte, chromaShift uint, m *colorMatrix) {
	for x, level := range luma[:len(dst)/4] {
		grey := (int32(level)-m.black)*m.luma + 1<<(colorFractionBits-1)
		blue, red := int32(cb[x>>chromaShift])-128, int32(cr[x>>chromaShift])-128
		*(*[4]byte)(dst[4*x:]) = [4]byte{
			clampByte((grey + m.redPerCr*red) >> colorFractionBits),
			clampByte((grey - m.greenPerCb*blue - m.greenPerCr*red) >> colorFractionBits),
			clampByte((grey + m.blue*blue) >> colorFractionBits),
			255,
		}
	}
}

func clampByte(value int32) byte { return byte(min(max(value, 0), 255)) }

func fromYCbCr(img *image.YCbCr, m *colorMatrix) *image.NRGBA {
	var chromaShift uint
	switch img.SubsampleRatio {
	case image.YCbCrSubsampleRatio422, image.YCbCrSubsampleRatio420:
		chromaShift = 1
	case image.YCbCrSubsampleRatio411, image.YCbCrSubsampleRatio410:
		chromaShift = 2
	}
	out := newImage(img.Rect)
	for y := range out.Rect.Dy() {
		chroma := img.COffset(0, y)
		convertRow(rowOf(out, y), img.Y[img.YOffset(0, y):], img.Cb[chroma:], img.Cr[chroma:], chromaShift, m)
	}
	return out
}

func rowOf(img *image.NRGBA, y int) []byte { return img.Pix[y*img.Stride:][:img.Stride] }
