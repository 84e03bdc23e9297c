//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// BROADCAST broadcasts a general register to the vector Y, whose lower half is X.
#define BROADCAST(from, X, Y) \
	VMOVD        from, X; \
	VPBROADCASTD X, Y

DATA laneNumbers<>+0(SB)/8, $0x0000000100000000
DATA laneNumbers<>+8(SB)/8, $0x0000000300000002
DATA laneNumbers<>+16(SB)/8, $0x0000000500000004
DATA laneNumbers<>+24(SB)/8, $0x0000000700000006
GLOBL laneNumbers<>(SB), RODATA|NOPTR, $32

// CONSTANT broadcasts an integer, as a float, to the vector Y, whose lower half is X.
#define CONSTANT(number, X, Y) \
	MOVL      $number, AX; \
	BROADCAST(AX, X, Y);      \
	VCVTDQ2PS Y, Y

// DOT leaves in OUT the dot products of three vectors of lanes with the vec at offset(base). It changes Y15.
#define DOT(X, Y, Z, offset, base, OUT) \
	VBROADCASTSS (offset)(base), OUT;   \
	VMULPS       X, OUT, OUT;           \
	VBROADCASTSS (offset+4)(base), Y15; \
	VMULPS       Y, Y15, Y15;           \
	VADDPS       Y15, OUT, OUT;         \
	VBROADCASTSS (offset+8)(base), Y15; \
	VMULPS       Z, Y15, Y15;           \
	VADDPS       Y15, OUT, OUT

// FIELD_DOT does so for a vecLanes of the block at SI.
#define FIELD_DOT(field, offset, base, OUT) DOT((field)(SI), (field+32)(SI), (field+64)(SI), offset, base, OUT)

// CLAMP turns NaN into LOW, as f32.Clamp does.
#define CLAMP(LOW, HIGH, Y) \
	VMAXPS LOW, Y, Y; \
	VMINPS HIGH, Y, Y

// BOUNDS stores the first and the final sample in the range of A, A+B and A+C, and marks in Y9 the lanes that have
// none.
#define BOUNDS(A, B, C, first, final) \
	VMINPS     B, C, Y7;       \
	VMINPS     Y14, Y7, Y7;    \
	VADDPS     A, Y7, Y7;      \
	VROUNDPS   $2, Y7, Y7;     \
	CLAMP(Y14, Y12, Y7);       \
	VCVTTPS2DQ Y7, Y7;         \
	VMOVDQU    Y7, first(DX);  \
	VMAXPS     B, C, Y8;       \
	VMAXPS     Y14, Y8, Y8;    \
	VADDPS     A, Y8, Y8;      \
	VROUNDPS   $1, Y8, Y8;     \
	CLAMP(Y13, Y11, Y8);       \
	VCVTTPS2DQ Y8, Y8;         \
	VMOVDQU    Y8, final(DX);  \
	VPCMPGTD   Y8, Y7, Y7;     \
	VPOR       Y7, Y9, Y9

#define PRODUCT(A, B, field) \
	VMULPS  A, B, Y8; \
	VMOVUPS Y8, field(DX)

#define GREATER_OR_EQUAL $0x1d
#define GREATER $0x1e
#define LESS_OR_EQUAL $0x12
#define NOT_GREATER_OR_EQUAL $0x19

// func setUpAVX2(b *triangleBlock, dm *depthMap, setup *setupBlock) uint
TEXT ·setUpAVX2(SB), NOSPLIT, $0-32
	MOVQ         b+0(FP), SI
	MOVQ         dm+8(FP), DI
	MOVQ         setup+16(FP), DX
	VXORPS       Y14, Y14, Y14
	CONSTANT(-1, X13, Y13)
	CONSTANT(const_maxResolution, X12, Y12)
	VBROADCASTSS depthMap_last(DI), Y11
	VBROADCASTSS depthMap_middle(DI), Y10
	FIELD_DOT(triangleBlock_front, depthMap_back, DI, Y9)
	VCMPPS       NOT_GREATER_OR_EQUAL, Y14, Y9, Y9

	FIELD_DOT(triangleBlock_origin, depthMap_toColumn, DI, Y0)
	VADDPS  Y10, Y0, Y0
	VMOVUPS Y0, setupBlock_x(DX)
	FIELD_DOT(triangleBlock_edgeU, depthMap_toColumn, DI, Y1)
	FIELD_DOT(triangleBlock_edgeV, depthMap_toColumn, DI, Y2)
	BOUNDS(Y0, Y1, Y2, setupBlock_left, setupBlock_right)
	FIELD_DOT(triangleBlock_origin, depthMap_toRow, DI, Y3)
	VADDPS  Y10, Y3, Y3
	VMOVUPS Y3, setupBlock_y(DX)
	FIELD_DOT(triangleBlock_edgeU, depthMap_toRow, DI, Y4)
	FIELD_DOT(triangleBlock_edgeV, depthMap_toRow, DI, Y5)
	BOUNDS(Y3, Y4, Y5, setupBlock_bottom, setupBlock_top)

	// Y7 is the negative of the scale, and Y6 the scale.
	VMULPS Y1, Y5, Y6
	VMULPS Y2, Y4, Y7
	VSUBPS Y7, Y6, Y6
	VDIVPS Y6, Y13, Y7
	VMULPS Y7, Y13, Y6
	PRODUCT(Y5, Y6, setupBlock_uPerX)
	PRODUCT(Y2, Y7, setupBlock_uPerY)
	PRODUCT(Y4, Y7, setupBlock_vPerX)
	PRODUCT(Y1, Y6, setupBlock_vPerY)

	FIELD_DOT(triangleBlock_origin, depthMap_back, DI, Y0)
	CONSTANT(const_depthOffset, X1, Y1)
	VADDPS  Y1, Y0, Y0
	VMOVUPS Y0, setupBlock_depth(DX)
	FIELD_DOT(triangleBlock_edgeU, depthMap_back, DI, Y0)
	VMOVUPS Y0, setupBlock_depthPerU(DX)
	FIELD_DOT(triangleBlock_edgeV, depthMap_back, DI, Y0)
	VMOVUPS Y0, setupBlock_depthPerV(DX)

	VMOVMSKPS Y9, AX
	XORQ      $0xff, AX
	MOVQ      AX, ret+24(FP)
	VZEROUPPER
	RET

// func rasterizeAVX2(setup *setupBlock, lane int, dm *depthMap, nearer *sampleRows, id int32)
// It goes up the rows of eight columns at a time.
TEXT ·rasterizeAVX2(SB), NOSPLIT, $0-36
	MOVQ         setup+0(FP), SI
	MOVQ         lane+8(FP), AX
	LEAQ         (SI)(AX*4), SI
	MOVQ         dm+16(FP), DI
	MOVQ         nearer+24(FP), R8
	MOVL         id+32(FP), R9
	MOVQ         depthMap_depths(DI), R10
	MOVQ         depthMap_ids(DI), R11
	MOVQ         depthMap_size(DI), DI
	BROADCAST(R9, X15, Y15)
	VXORPS       Y14, Y14, Y14
	CONSTANT(1, X13, Y13)
	VBROADCASTSS setupBlock_y(SI), Y12
	VBROADCASTSS setupBlock_uPerY(SI), Y11
	VBROADCASTSS setupBlock_vPerY(SI), Y10
	MOVL         setupBlock_left(SI), CX

columns:
	// Y9 masks the lanes past the last column. Y8 and Y7 are the columns' terms of u and v, and Y6 is the row.
	BROADCAST(CX, X0, Y0)
	VPADDD       laneNumbers<>(SB), Y0, Y0
	VPBROADCASTD setupBlock_right(SI), Y9
	VPCMPGTD     Y9, Y0, Y9
	VCVTDQ2PS    Y0, Y0
	VBROADCASTSS setupBlock_x(SI), Y1
	VSUBPS       Y1, Y0, Y0
	VBROADCASTSS setupBlock_uPerX(SI), Y8
	VMULPS       Y0, Y8, Y8
	VBROADCASTSS setupBlock_vPerX(SI), Y7
	VMULPS       Y0, Y7, Y7
	MOVL         setupBlock_bottom(SI), BX
	BROADCAST(BX, X6, Y6)
	VCVTDQ2PS    Y6, Y6
	MOVQ         BX, DX
	IMULQ        DI, DX
	ADDQ         CX, DX

row:
	VSUBPS       Y12, Y6, Y1
	VMULPS       Y11, Y1, Y0
	VADDPS       Y8, Y0, Y0
	VMULPS       Y10, Y1, Y1
	VADDPS       Y7, Y1, Y1
	VBROADCASTSS setupBlock_depthPerU(SI), Y2
	VMULPS       Y0, Y2, Y2
	VBROADCASTSS setupBlock_depth(SI), Y3
	VADDPS       Y3, Y2, Y2
	VBROADCASTSS setupBlock_depthPerV(SI), Y3
	VMULPS       Y1, Y3, Y3
	VADDPS       Y3, Y2, Y2
	VADDPS       Y0, Y1, Y3
	VCMPPS       LESS_OR_EQUAL, Y13, Y3, Y3
	VMINPS       Y0, Y1, Y0
	VCMPPS       GREATER_OR_EQUAL, Y14, Y0, Y0
	VANDPS       Y0, Y3, Y3
	VANDNPS      Y3, Y9, Y3
	VMOVUPS      (R10)(DX*4), Y4
	VCMPPS       GREATER, Y4, Y2, Y0
	VANDPS       Y0, Y3, Y3
	VMOVMSKPS    Y3, AX
	SHLQ         CX, AX
	ORQ          AX, (R8)(BX*8)
	CMPL         R9, $const_noID
	JEQ          next
	VBLENDVPS    Y3, Y2, Y4, Y4
	VMOVUPS      Y4, (R10)(DX*4)
	VMOVUPS      (R11)(DX*4), Y4
	VBLENDVPS    Y3, Y15, Y4, Y4
	VMOVUPS      Y4, (R11)(DX*4)

next:
	VADDPS Y13, Y6, Y6
	ADDQ   DI, DX
	INCL   BX
	CMPL   BX, setupBlock_top(SI)
	JLE    row
	ADDL   $const_laneCount, CX
	CMPL   CX, setupBlock_right(SI)
	JLE    columns
	VZEROUPPER
	RET

// BIASED leaves in OUT one coordinate of the point after the normal bias. Y0 is N·L before clamping, and Y2 the bias.
#define BIASED(axis, OUT) \
	VBROADCASTSS (sunlight_toSun+4*axis)(DX), OUT;             \
	VMULPS       Y0, OUT, OUT;                             \
	VMOVUPS      (pointBlock_normal+32*axis)(SI), Y15;      \
	VSUBPS       OUT, Y15, OUT;                            \
	VMULPS       Y2, OUT, OUT;                             \
	VADDPS       (pointBlock_position+32*axis)(SI), OUT, OUT

// NEAREST leaves in INDEX the shadow map's nearest sample along an axis, and in RISE that axis's term of the slope
// bias.
#define NEAREST(toAxis, perAxis, INDEX, RISE) \
	DOT(Y3, Y4, Y5, toAxis, DI, RISE);            \
	VBROADCASTSS depthMap_middle(DI), Y15;          \
	VADDPS       Y15, RISE, RISE;                 \
	VADDPS       Y12, RISE, INDEX;               \
	VBROADCASTSS depthMap_last(DI), Y15;            \
	CLAMP(Y14, Y15, INDEX);                      \
	VCVTTPS2DQ   INDEX, INDEX;                  \
	VCVTDQ2PS    INDEX, Y15;                     \
	VSUBPS       Y15, RISE, RISE;                 \
	FIELD_DOT(pointBlock_faceNormal, perAxis, DI, Y2);   \
	VMULPS       Y2, RISE, RISE

// func shadeAVX2(points []pointBlock, sun *sunlight, dm *depthMap, sums *sunSums)
TEXT ·shadeAVX2(SB), NOSPLIT, $0-48
	MOVQ   points_base+0(FP), SI
	MOVQ   points_len+8(FP), CX
	MOVQ   sun+24(FP), DX
	MOVQ   dm+32(FP), DI
	MOVQ   depthMap_depths(DI), R10
	VXORPS Y14, Y14, Y14
	CONSTANT(1, X13, Y13)
	VADDPS Y13, Y13, Y12
	VDIVPS Y12, Y13, Y12
	VXORPS Y11, Y11, Y11
	VXORPS Y10, Y10, Y10
	JMP    more

block:
	// Y0 is N·L, and Y1 becomes the diffuse term.
	FIELD_DOT(pointBlock_normal, sunlight_toSun, DX, Y0)
	CLAMP(Y14, Y13, Y0)
	VBROADCASTSS sunlight_retro(DX), Y2
	VMULPS       pointBlock_roughness(SI), Y2, Y2
	VSUBPS       Y12, Y2, Y2
	VMULPS       pointBlock_schlickV(SI), Y2, Y1
	VADDPS       Y13, Y1, Y1
	VMULPS       pointBlock_diffuse(SI), Y1, Y1
	VSUBPS       Y0, Y13, Y3
	VMULPS       Y3, Y3, Y4
	VMULPS       Y4, Y4, Y4
	VMULPS       Y3, Y4, Y4
	VMULPS       Y2, Y4, Y4
	VADDPS       Y13, Y4, Y4
	VMULPS       Y4, Y1, Y1

	// Y2 becomes the specular lobe: the GGX distribution times the visibility.
	FIELD_DOT(pointBlock_normal, sunlight_halfway, DX, Y3)
	VMOVUPS pointBlock_alpha(SI), Y5
	VMULPS  Y5, Y5, Y2
	VSUBPS  Y13, Y2, Y4
	VMULPS  Y3, Y3, Y3
	VMULPS  Y4, Y3, Y3
	VADDPS  Y13, Y3, Y3
	VADDPS  Y3, Y3, Y4
	VMULPS  Y4, Y3, Y3
	VADDPS  Y0, Y0, Y4
	VMULPS  pointBlock_nDotV(SI), Y4, Y4
	VADDPS  pointBlock_nDotV(SI), Y0, Y6
	VSUBPS  Y4, Y6, Y6
	VMULPS  Y5, Y6, Y6
	VADDPS  Y4, Y6, Y6
	VMULPS  Y6, Y3, Y3
	VDIVPS  Y3, Y2, Y2

	// Y1 becomes the point's luminance.
	VMOVUPS      pointBlock_f90(SI), Y3
	VSUBPS       pointBlock_f0(SI), Y3, Y3
	VBROADCASTSS sunlight_fresnel(DX), Y4
	VMULPS       Y4, Y3, Y3
	VADDPS       pointBlock_f0(SI), Y3, Y3
	VMULPS       Y3, Y2, Y2
	VADDPS       Y2, Y1, Y1
	VMULPS       Y0, Y1, Y1
	VADDPS       pointBlock_transmitted(SI), Y1, Y1
	VBROADCASTSS sunlight_maxLuminance(DX), Y2
	CLAMP(Y14, Y2, Y1)
	VADDPS       Y1, Y11, Y11

	FIELD_DOT(pointBlock_normal, sunlight_toSun, DX, Y0)
	VBROADCASTSS sunlight_normalBias(DX), Y2
	VMINPS       Y14, Y0, Y3
	VADDPS       Y13, Y3, Y3
	VMULPS       Y3, Y2, Y2
	BIASED(0, Y3)
	BIASED(1, Y4)
	BIASED(2, Y5)
	NEAREST(depthMap_toColumn, depthMap_perColumn, Y6, Y7)
	NEAREST(depthMap_toRow, depthMap_perRow, Y8, Y9)
	VADDPS       Y9, Y7, Y7
	FIELD_DOT(pointBlock_faceNormal, depthMap_back, DI, Y2)
	VDIVPS       Y2, Y7, Y7
	VBROADCASTSS sunlight_maxSlopeBias(DX), Y2
	CLAMP(Y14, Y2, Y7)
	DOT(Y3, Y4, Y5, depthMap_back, DI, Y0)
	CONSTANT(const_depthOffset, X2, Y2)
	VADDPS       Y2, Y0, Y0
	VBROADCASTSS sunlight_depthBias(DX), Y2
	VADDPS       Y2, Y0, Y0
	VADDPS       Y7, Y0, Y0
	VPBROADCASTD depthMap_size(DI), Y2
	VPMULLD      Y2, Y8, Y8
	VPADDD       Y6, Y8, Y8
	VPCMPEQD     Y2, Y2, Y2
	VXORPS       Y3, Y3, Y3
	VGATHERDPS   Y2, (R10)(Y8*4), Y3
	VCMPPS       LESS_OR_EQUAL, Y0, Y3, Y3
	VANDPS       Y3, Y1, Y1
	VADDPS       Y1, Y10, Y10
	ADDQ         $pointBlock__size, SI

more:
	DECQ    CX
	JGE     block
	MOVQ    sums+40(FP), AX
	VMOVUPS Y11, sunSums_open(AX)
	VMOVUPS Y10, sunSums_shadowed(AX)
	VZEROUPPER
	RET
