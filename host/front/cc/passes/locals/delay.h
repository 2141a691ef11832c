// A way that leaves an escaping local's block before any use of it needs no object.
#pragma once

#include "front/cc/passes/locals/objects.h"
#include "front/cc/passes/locals/regions.h"

// Makes the object later, if it can still last until its block ends. Inner ones must come first.
void object_delay(Editor *editor, Regions *regions, const Made *made);
