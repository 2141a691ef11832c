// A descriptor's two words, wherever they are kept.
#include "kernel.h"

// w0 may be any value.
routine look_up, back0 takes w0 gives w1, w2 spoils w0
        hook look_up_shared
look_up_unshared:
        hook look_up_constant
look_up_table:
        get_attributes w1, w0
        get_bounds w2, w0
        jump back0
