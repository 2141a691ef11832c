// Which registers are busy when. A question or a booking takes logarithmic time, however long its
// segment is.
#pragma once

#include "front/cc/emit/live_ranges.h"

typedef struct Timetable Timetable;

// It lives as long as the graph.
Timetable *timetable_new(Graph *graph, int length);

Registers timetable_busy(const Timetable *table, Segment time);
void timetable_book(Timetable *table, Segment time, int reg);
