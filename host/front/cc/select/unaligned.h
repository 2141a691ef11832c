// Words whose alignment is not known, such as those that `memcpy` takes from a buffer.
#pragma once

#include "front/cc/select/selector.h"

bool moves_unaligned_word(const Selector *s, Value call);
// Most are aligned after all, so the helper is called only for the rest.
Words select_unaligned_word(Selector *s, Value call);
