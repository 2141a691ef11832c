#include "front/cc/emit/timetable.h"

// Period 1 is all time, and the halves of period n are 2n and 2n + 1.
struct Timetable {
  int moments; // a power of 2: the periods from this one on have a single time each
  struct {
    Registers throughout, starting;
  } periods[];
};

Timetable *timetable_new(Graph *graph, int length) {
  int moments = 1 << g_bit_storage(length);
  Timetable *table = graph_allocate(graph, sizeof *table + sizeof *table->periods * 2 * moments);
  table->moments = moments;
  return table;
}

// Two segments overlap just if one of them holds the other's start.
Registers timetable_busy(const Timetable *table, Segment time) {
  Registers busy = 0;
  int from = table->moments + time.from, to = table->moments + time.to;
  for (int period = from; period; period /= 2)
    busy |= table->periods[period].throughout;
  for (; from < to; from = (from + 1) / 2, to /= 2)
    busy |= table->periods[from].starting | table->periods[to - 1].starting;
  return busy;
}

void timetable_book(Timetable *table, Segment time, int reg) {
  Registers one = (Registers)1 << reg;
  int from = table->moments + time.from, to = table->moments + time.to;
  for (int period = from; period; period /= 2)
    table->periods[period].starting |= one;
  for (; from < to; from = (from + 1) / 2, to /= 2) {
    table->periods[from].throughout |= one;
    table->periods[to - 1].throughout |= one;
  }
}
