// A profile of the vm, in which every instruction costs 1.
#pragma once

#include "tools/profile/profile.h"

void profile_count_instruction(Profile *profile, int instruction, int activity);
