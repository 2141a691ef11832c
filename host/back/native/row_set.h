// A bit for each register of the R, P and X banks. rows.h works on them.
#pragma once

#include "back/native/machine.h"
#include <stdint.h>

typedef struct {
  uint64_t banks[OSE_BANK_KERNEL];
} RowSet;
