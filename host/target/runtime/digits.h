// The registers of the wide-integer modules. A number is a pointer and a size in bytes.
#pragma once

#include "kernel.h"
#include "wide.h"

#define a t0
#define a_size t1
#define b t2
#define b_size t3
#define result t4
#define size t5
#define fill t6 // every digit above the last: 0 or -1
#define from t7
#define other t8
#define to t9
#define end t10
#define x t11
#define y t12
#define carry t13
#define z w0
#define u w1
#define v w2
#define mode back2
#define base back3

#define WIDTH(into) srl into, mode, FIELD_LOW(WIDE_WIDTH)
#define SIZE_OF(into, width) add into, width, 31; srl into, into, 3; and into, into, 0x3FC
#define SCRATCH(into, which) lw into, base, WIDE_SCRATCH_##which; advance into, base, into
#define SIGN_OF(into, number, bytes) advance into, number, bytes; lw into, into, -4; sra into, into, 31
