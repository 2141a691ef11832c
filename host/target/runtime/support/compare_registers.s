// Comparisons of F registers.
#include "compare.h"

        uses floats

entry f_compare32 takes arg0, arg1
        F_SINGLES
        COMPARE_SINGLES(arg0, a_high, b_high)

entry f_compare64 takes arg0, arg1
        F_DOUBLES
        COMPARE_DOUBLES(arg0, a_high, a_low, b_high, b_low)
