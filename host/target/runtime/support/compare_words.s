// C's comparisons of floats.
#include "compare.h"

entry c_compare32
        borrow
        COMPARE_SINGLES(R30, R30, R31)

entry c_compare64
        borrow
        COMPARE_DOUBLES(R30, R31, R30, R33, R32)
