// Gives locals their own objects.
#pragma once

#include "front/cc/ir/editor.h"

enum { FRAME_LOCALS = 512 }; // bytes

// Unless the source asks for more.
void locals_align_to_words(Editor *editor);
// Must come before each run of SROA, which would cut a pointer into a union's narrow members.
void locals_keep_words_whole(Editor *editor);
// Those that may be used after their block, or have no fixed size. No markers are left.
void locals_place_escaping(Editor *editor);
// All others that cannot lie in the frame.
void locals_place_rest(Editor *editor);

// A local is zeroed only on the ways that lead to a use of it.
void locals_delay_zeros(Editor *editor);
