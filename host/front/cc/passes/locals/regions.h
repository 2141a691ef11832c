// The part of a function in which a local is needed. A region is a block, with all those that can
// be reached only through it.
#pragma once

#include "front/cc/ir/editor.h"

typedef struct Regions Regions;

Regions *regions_new(Value function);
void regions_free(Regions *regions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Regions, regions_free)

// A region's is higher than those of the regions around it.
int region_number(const Regions *regions, LLVMBasicBlockRef start);
bool region_contains(const Regions *regions, LLVMBasicBlockRef start, LLVMBasicBlockRef block);
LLVMBasicBlockRef region_around(const Regions *regions, LLVMBasicBlockRef start);

// The smallest that holds every use of the values, except by `ignored`, and is entered at most once
// each time that `outer` is. If none lies inside `outer`, that is the answer.
LLVMBasicBlockRef region_of_uses(const Regions *regions, LLVMBasicBlockRef outer,
                                 const GPtrArray *values, Value ignored);

// The last instruction on each way out. A way gets a block of its own if it needs one.
GPtrArray *region_exits(Regions *regions, Editor *editor, LLVMBasicBlockRef start);

// Its first instruction that is no phi. The second moves one there.
Value region_beginning(LLVMBasicBlockRef start);
void region_begin_with(Editor *editor, LLVMBasicBlockRef start, Value in);
