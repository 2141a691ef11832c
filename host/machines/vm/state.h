// The vm's state, in an outcome's terms.
#pragma once

#include "machines/vm/machine.h"

// Fills in the place and the registers of the running activity, which stands at that step.
void state_report(Machine *m, const Step *step, Outcome *outcome);
