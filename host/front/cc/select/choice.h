// Branches on conditions, and choices between values.
#pragma once

#include "front/cc/graph/build.h"
#include "front/cc/select/selector.h"

// Each ends the present block. `taken` is the probability of `yes`, or 0 if that is not known.
void jump_to(Selector *s, Block *to);
void branch(Selector *s, Test test, Block *yes, Block *no, double taken);
void branch_on(Selector *s, Node *truth, Block *yes, Block *no, double taken);

// These may go on in a new block.
Words choose_by_branch(Selector *s, Node *truth, Words yes, Words no);
// LLVM's select, and with it any later ones on the same condition.
Words select_choice(Selector *s, Value value);
