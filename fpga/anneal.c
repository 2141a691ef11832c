// SPDX-License-Identifier: MIT
// Improves a placement by simulated annealing, for the slowest path alone. refine.py describes
// the chip and the netlist on standard input, and reads each cell's site from standard output.
//
// A move is judged by the weighted delay of the wires that it changes. Between rounds a timing
// analysis shifts weight towards the slowest paths (Lagrangian relaxation).

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 32, SLOTS = 8, MAX_CELLS = 6000, MAX_ARCS = 40000, MAX_MOVED = 256, NONE = -1 };
enum { NOWHERE, FIXED, LOGIC }; // the other kinds of site are blocks
enum { ROUNDS = 3000, SWEEPS = 8 };
enum { TILE_INPUTS = 28 }; // a tile has 32 tracks, but routes slowly when they are all needed

// Found by trial. The unit of cost is one tile of wire. A cooler start cannot move the carry
// chains.
static const float HOT = 40, COLD = 0.2F, TIMING_WEIGHT = 3000, CRITICAL_NS = 2.5F;
static const float END_RATE = 0.02F, ARC_RATE = 0.05F;    // how fast weight shifts, per ns of slack
static const float END_FLOOR = 1e-5F, ARC_FLOOR = 0.003F; // so that lost weight can come back

typedef struct {
  int x, y, z;
} Site;

typedef struct {
  int kind, control, inputs;        // flip-flops of a tile share a control set; 0 is no flip-flop
  int control_inputs, above, below; // neighbours in a carry chain
  Site site;
  int first_link, links;
} Cell;

// From one signal to another, through a wire and the cell that it enters.
typedef struct {
  int from, to, driver, sink, rise;
  float fixed, scale, pull; // delay = fixed + scale * wire; pull keeps every wire short
  float delay, share, weight;
} Arc;

typedef struct {
  int other, arc, rise;
  float weight, pull;
} Link;

typedef struct {
  float arrival, flow, urgency, shares;
  float slack, bonus; // what the fastest pin of its LUT saves
  int latest;         // the input that should have that pin
  bool is_end;
} Signal;

static int kinds[SIDE][SIDE][SLOTS], occupants[SIDE][SIDE][SLOTS];
static float wire_ns[SIDE][SIDE];
static Cell cells[MAX_CELLS];
static Site best[MAX_CELLS];
static Arc arcs[MAX_ARCS]; // sorted, so that a signal is complete before it is used
static Link links[2 * MAX_ARCS];
static Signal signals[MAX_ARCS];
static int cell_count, arc_count, signal_count;
static uint64_t random_state;

static int random_below(int limit) {
  random_state = random_state * 6364136223846793005U + 1442695040888963407U;
  return (int)((random_state >> 32) * (uint64_t)limit >> 32);
}

static int *occupant(Site site) {
  return &occupants[site.x][site.y][site.z];
}

static float read_number(void) {
  char word[32];
  if (scanf("%31s", word) != 1) {
    fputs("anneal: the description ends early\n", stderr);
    exit(1);
  }
  return strtof(word, NULL);
}

static int read_below(int limit) {
  int number = (int)read_number();
  if (number >= limit) {
    fputs("anneal: the design is too large\n", stderr);
    exit(1);
  }
  return number;
}

static Site read_site(void) {
  int x = read_below(SIDE), y = read_below(SIDE);
  return (Site){x, y, read_below(SLOTS)};
}

static void read_design(void) {
  for (int i = 0; i < SIDE * SIDE; i++)
    wire_ns[i / SIDE][i % SIDE] = read_number();
  for (int left = read_below(SIDE * SIDE * SLOTS); left > 0; left--) {
    Site site = read_site();
    kinds[site.x][site.y][site.z] = read_below(MAX_CELLS);
    *occupant(site) = NONE;
  }
  cell_count = read_below(MAX_CELLS);
  for (int i = 0; i < cell_count; i++) {
    Cell *cell = &cells[i];
    cell->site = read_site();
    int *fields[] = {&cell->kind,           &cell->control, &cell->inputs,
                     &cell->control_inputs, &cell->above,   &cell->below};
    for (size_t field = 0; field < sizeof fields / sizeof *fields; field++)
      *fields[field] = read_below(MAX_CELLS);
    *occupant(cell->site) = i;
  }
  signal_count = read_below(MAX_ARCS);
  for (Signal *signal = signals; signal < signals + signal_count; signal++) {
    signal->is_end = read_below(2);
    signal->bonus = read_number();
    signal->urgency = 1;
  }
  arc_count = read_below(MAX_ARCS);
  for (Arc *arc = arcs; arc < arcs + arc_count; arc++) {
    arc->from = read_below(signal_count);
    arc->to = read_below(signal_count);
    arc->driver = read_below(cell_count);
    arc->sink = read_below(cell_count);
    arc->rise = read_below(SIDE);
    arc->fixed = read_number();
    arc->scale = read_number();
    arc->pull = read_number();
    arc->share = 1;
  }
}

static void link_cells(void) {
  int count = 0;
  for (int i = 0; i < cell_count; i++) {
    cells[i].first_link = count;
    for (int n = 0; n < arc_count; n++)
      if (arcs[n].scale > 0 && (arcs[n].driver == i) != (arcs[n].sink == i))
        links[count++] = (Link){.other = arcs[n].driver + arcs[n].sink - i,
                                .arc = n,
                                .rise = arcs[n].driver == i ? arcs[n].rise : -arcs[n].rise,
                                .pull = arcs[n].pull};
    cells[i].links = count - cells[i].first_link;
  }
}

// Times the arcs into one signal, which start at `first`. Returns the arc after them.
static Arc *time_signal(Arc *first) {
  Signal *to = &signals[first->to];
  Arc *arc = first, *latest = first;
  float last = 0, second = 0;
  for (; arc < arcs + arc_count && arc->to == first->to; arc++) {
    Site a = cells[arc->driver].site, b = cells[arc->sink].site;
    arc->delay = arc->fixed + arc->scale * wire_ns[abs(b.x - a.x)][abs(b.y - a.y + arc->rise)];
    float arrival = signals[arc->from].arrival + arc->delay;
    second = fmaxf(second, fminf(last, arrival));
    if (arrival > last) {
      last = arrival;
      latest = arc;
    }
  }
  latest->delay -= to->bonus;
  to->latest = latest->from;
  to->arrival = fmaxf(last - to->bonus, second);
  return arc;
}

// Returns the slowest path's delay.
static float analyse(void) {
  for (Arc *arc = arcs; arc < arcs + arc_count;)
    arc = time_signal(arc);
  float slowest = 0;
  for (Signal *signal = signals; signal < signals + signal_count; signal++) {
    signal->flow = signal->shares = 0;
    slowest = fmaxf(slowest, signal->is_end ? signal->arrival : 0);
  }
  return slowest;
}

// Weight enters at the late registers, and flows back along the arcs that make them late.
static void reweigh(float slowest) {
  float total = 0;
  for (Signal *end = signals; end < signals + signal_count; end++)
    if (end->is_end)
      total += end->urgency *= expf(END_RATE * (end->arrival - slowest));
  for (Signal *end = signals; end < signals + signal_count; end++)
    if (end->is_end) {
      end->urgency = end->urgency / total + END_FLOOR * expf((end->arrival - slowest) / 1.5F);
      end->flow = TIMING_WEIGHT * end->urgency;
    }
  for (Arc *arc = arcs; arc < arcs + arc_count; arc++) {
    float slack = signals[arc->to].arrival - signals[arc->from].arrival - arc->delay;
    arc->share = arc->share * expf(-ARC_RATE * slack) + ARC_FLOOR * expf(-slack);
    signals[arc->to].shares += arc->share;
  }
  for (int n = arc_count - 1; n >= 0; n--) {
    Arc *arc = &arcs[n];
    arc->share = arc->share / signals[arc->to].shares + 1e-9F;
    arc->weight = signals[arc->to].flow * arc->share;
    signals[arc->from].flow += arc->weight;
  }
  for (Cell *cell = cells; cell < cells + cell_count; cell++)
    for (Link *link = links + cell->first_link; link < links + cell->first_link + cell->links;
         link++)
      link->weight = arcs[link->arc].weight * arcs[link->arc].scale;
}

static float cost_of(int index) {
  if (index == NONE)
    return 0;
  const Cell *cell = &cells[index];
  float cost = 0;
  for (int n = cell->first_link; n < cell->first_link + cell->links; n++) {
    Site other = cells[links[n].other].site;
    int dx = abs(other.x - cell->site.x), dy = abs(other.y - cell->site.y + links[n].rise);
    cost += links[n].weight * wire_ns[dx][dy] + links[n].pull * (float)(dx + dy);
  }
  return cost;
}

static bool tile_is_legal(Site site) {
  if (kinds[site.x][site.y][site.z] != LOGIC)
    return true;
  int control = 0, inputs = 0;
  for (site.z = 0; site.z < SLOTS; site.z++) {
    if (*occupant(site) == NONE)
      continue;
    const Cell *cell = &cells[*occupant(site)];
    if (cell->control && control && cell->control != control)
      return false;
    inputs += cell->inputs + (control ? 0 : cell->control_inputs);
    control = control ? control : cell->control;
  }
  return inputs <= TILE_INPUTS;
}

static void exchange(Site a, Site b) {
  int from_a = *occupant(a), from_b = *occupant(b);
  *occupant(a) = from_b;
  *occupant(b) = from_a;
  if (from_a != NONE)
    cells[from_a].site = b;
  if (from_b != NONE)
    cells[from_b].site = a;
}

// Exchanges the contents of two sites, and returns the change in cost.
static float costed_exchange(Site a, Site b) {
  float before = cost_of(*occupant(a)) + cost_of(*occupant(b));
  exchange(a, b);
  return cost_of(*occupant(a)) + cost_of(*occupant(b)) - before;
}

static bool is_chained(int index) {
  return index != NONE && (cells[index].above != NONE || cells[index].below != NONE);
}

static bool is_fixed(int index) {
  return index != NONE && cells[index].kind == FIXED;
}

static bool is_joined(int lower, int upper) {
  if (lower == NONE || upper == NONE)
    return true;
  Site a = cells[lower].site, b = cells[upper].site;
  return a.x == b.x && a.y * SLOTS + a.z + 1 == b.y * SLOTS + b.z;
}

static bool has_kind(Site site, int kind) {
  return site.x >= 0 && site.x < SIDE && site.y >= 0 && site.y < SIDE &&
         kinds[site.x][site.y][site.z] == kind;
}

static void try_cell(int index, int dx, int dy, float allowance) {
  Site from = cells[index].site;
  int kind = cells[index].kind;
  Site to = {from.x + dx, from.y + dy, random_below(SLOTS)};
  if (kind != LOGIC)
    do
      to = (Site){random_below(SIDE), random_below(SIDE), random_below(SLOTS)};
    while (!has_kind(to, kind));
  if (!has_kind(to, kind) || is_chained(*occupant(to)) || is_fixed(*occupant(to)))
    return;
  if (costed_exchange(from, to) > allowance || !tile_is_legal(from) || !tile_is_legal(to))
    exchange(from, to);
}

// A chain moves with the whole tiles that it stands in, which keeps them legal.
static void try_chain(int index, int dx, int dy, float allowance) {
  Site foot = cells[index].site;
  while (cells[index].above != NONE)
    index = cells[index].above;
  int height = cells[index].site.y - foot.y + 1;
  Site from[MAX_MOVED], to[MAX_MOVED];
  int count = height * SLOTS;
  for (int n = 0; n < count; n++) {
    int level = dy > 0 ? height - 1 - n / SLOTS : n / SLOTS;
    from[n] = (Site){foot.x, foot.y + level, n % SLOTS};
    to[n] = (Site){foot.x + dx, foot.y + level + dy, n % SLOTS};
    if (!has_kind(to[n], LOGIC) || is_fixed(*occupant(from[n])) || is_fixed(*occupant(to[n])))
      return;
  }
  float change = 0;
  for (int n = 0; n < count; n++)
    change += costed_exchange(from[n], to[n]);
  bool is_kept = change <= allowance;
  for (int n = 0; n < 2 * count && is_kept; n++) {
    int moved = *occupant(n < count ? from[n] : to[n - count]);
    if (is_chained(moved))
      is_kept = is_joined(moved, cells[moved].above) && is_joined(cells[moved].below, moved);
  }
  while (!is_kept && count-- > 0)
    exchange(from[count], to[count]);
}

static void sweep(float temperature, int reach) {
  for (int i = 0; i < cell_count; i++) {
    if (cells[i].kind == FIXED || cells[i].below != NONE)
      continue;
    int range = 1 + random_below(reach);
    int dx = random_below(2 * range + 1) - range, dy = random_below(2 * range + 1) - range;
    float allowance = -temperature * logf((float)(1 + random_below(1 << 24)) / (1 << 24));
    if (dx || dy)
      (is_chained(i) ? try_chain : try_cell)(i, dx, dy, allowance);
  }
}

// Each cell's site; then, for each signal on a slow path, its latest input.
static void write_answer(void) {
  for (int i = 0; i < cell_count; i++) {
    cells[i].site = best[i];
    printf("%d %d %d\n", best[i].x, best[i].y, best[i].z);
  }
  float slowest = analyse();
  for (Signal *signal = signals; signal < signals + signal_count; signal++)
    signal->slack = signal->is_end ? slowest - signal->arrival : INFINITY;
  for (int n = arc_count - 1; n >= 0; n--) {
    Signal *from = &signals[arcs[n].from], *to = &signals[arcs[n].to];
    from->slack = fminf(from->slack, to->slack + to->arrival - arcs[n].delay - from->arrival);
  }
  for (Signal *signal = signals; signal < signals + signal_count; signal++)
    printf("%d\n", signal->slack < CRITICAL_NS ? signal->latest : NONE);
}

int main(void) {
  random_state = (uint64_t)read_number();
  read_design();
  link_cells();
  float record = INFINITY;
  for (int round = 0; round < ROUNDS; round++) {
    float progress = (float)round / ROUNDS, slowest = analyse();
    if (progress > .9F && slowest < record) {
      record = slowest;
      for (int i = 0; i < cell_count; i++)
        best[i] = cells[i].site;
    }
    reweigh(slowest);
    for (int n = 0; n < SWEEPS; n++)
      sweep(HOT * powf(COLD / HOT, progress), 3 + (int)(8 * (1 - progress)));
  }
  write_answer();
  return 0;
}
