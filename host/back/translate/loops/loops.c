// A loop's plain code stays: it takes over when a branch leaves the likely path, and after any
// fault in the copy, so a trap shows just what it would have shown. After the program's words come:
//
//   the copies
//   for each of their words, a jump to its way back; the runtime goes there after a fault
//   the ways back, each of which ends in a jump to the plain code
#include "back/translate/loops/loops.h"

#include "back/translate/emit/constants.h"
#include "back/translate/emit/emit.h"
#include "back/translate/loops/schedule.h"

typedef struct {
  Body body;
  Schedule schedule;
  int origin[LONGEST_BODY];
  Mark plain[LONGEST_BODY]; // where each word is in the plain code
  Mark copy, after;
  int closing; // the index of the plain word that goes back to the top
} Loop;

static Mark mark_at(Translator *t, int index) {
  Mark mark = new_mark(t);
  g_array_index(t->marks, int, mark) = index;
  return mark;
}

static Native *word_at(const Translator *t, int index) {
  return &g_array_index(t->words, Native, index);
}

// Follows the hints from `top` until they come back to it.
static bool trace_body(Translator *t, int top, Loop *loop) {
  Body *body = &loop->body;
  for (int index = top; body->length < LONGEST_BODY && index < (int)t->words->len;) {
    Native word = *word_at(t, index);
    bool is_taken = word.op == N_JUMP || (native_is_branch(word.op) && word.detail == LIKELY);
    int next = is_taken ? index_of_mark(t, word.imm) : index + 1;
    bool closes = next == top &&
                  word.imm < t->program->label_count; // temporaries die at the program's labels
    if (!may_be_scheduled(word.op) || (next <= index && !closes))
      return false;
    if (closes || word.op != N_JUMP) {
      if (is_taken && !closes)
        word = (Native){N_BEQ + ((word.op - N_BEQ) ^ 1), .a = word.a, .b = word.b,
                        .imm = mark_at(t, index + 1), .detail = UNLIKELY};
      loop->origin[body->length] = g_array_index(t->origins, int, index);
      loop->plain[body->length] = mark_at(t, index);
      body->words[body->length++] = word;
    }
    if (closes) {
      loop->closing = index;
      loop->after = mark_at(t, index + 1);
      return true;
    }
    index = next;
  }
  return false;
}

// An upper bound: the jumps in and out, and for each word its copy, its jump and two ways back.
static int words_needed(const Loop *loop) {
  int count = 2;
  for (int step = 0; step < loop->body.length; step++)
    count += 2 + 2 * (way_back(&loop->body, &loop->schedule, step).length + 1);
  return count;
}

static bool *find_tops(const Translator *t) {
  bool *is_top = g_new0(bool, t->words->len);
  for (int i = 0; i < (int)t->words->len; i++)
    if (native_is_branch(word_at(t, i)->op) && index_of_mark(t, word_at(t, i)->imm) <= i)
      is_top[index_of_mark(t, word_at(t, i)->imm)] = true;
  return is_top;
}

static GArray *choose_loops(Translator *t) {
  GArray *loops = g_array_new(false, false, sizeof(Loop));
  g_autofree bool *is_top = find_tops(t);
  uint64_t spares = spare_registers(t);
  int room = CODE_WORDS - t->rom->program_start - (int)t->words->len;
  for (int top = 0; top < (int)t->words->len && room > 0; top++) {
    if (!is_top[top] || word_at(t, top)->op == N_JUMP)
      continue;
    Loop loop = {0};
    if (!trace_body(t, top, &loop) || !schedule_body(&loop.body, spares, &loop.schedule) ||
        (room -= words_needed(&loop)) < 0)
      continue;
    loop.copy = new_mark(t);
    t->rom->borrowed |= loop.schedule.spares;
    g_array_append_val(loops, loop);
  }
  return loops;
}

// Whatever comes to the top of the plain loop now goes on to the copy.
static void divert(Translator *t, const Loop *loop) {
  int top = index_of_mark(t, loop->plain[0]);
  g_array_insert_vals(t->words, top, &(Native){N_JUMP, .imm = loop->copy}, 1);
  g_array_insert_val(t->origins, top, loop->origin[0]);
  for (Mark mark = 0; mark < (Mark)t->marks->len; mark++)
    g_array_index(t->marks, int, mark) += index_of_mark(t, mark) > top || mark == loop->plain[0];
}

// A jump that still has to be given its way back.
typedef struct {
  int index;
  const Loop *loop;
  int step;
  bool leaves; // by the step's own branch, and not after a fault
} Detour;

static void gen_copy(Translator *t, const Loop *loop, GArray *detours) {
  place_mark(t, loop->copy);
  for (int step = 0; step < loop->body.length; step++) {
    Native word = scheduled_word(&loop->body, &loop->schedule, step);
    if (step == loop->body.length - 1)
      word.imm = loop->copy;
    else if (native_is_branch(word.op))
      g_array_append_vals(detours, &(Detour){(int)t->words->len, loop, step, true}, 1);
    t->at = loop->origin[loop->schedule.order[step]];
    gen(t, word);
  }
  GEN(t, N_JUMP, .imm = loop->after);
}

static void gen_fault_jumps(Translator *t, const Loop *loop, GArray *detours) {
  for (int step = 0; step < loop->body.length; step++) {
    g_array_append_vals(detours, &(Detour){(int)t->words->len, loop, step, false}, 1);
    t->at = loop->origin[loop->schedule.order[step]];
    GEN(t, N_JUMP, .imm = 0);
  }
  GEN(t, N_JUMP, .imm = loop->after);
}

static void gen_way_back(Translator *t, Detour detour) {
  const Loop *loop = detour.loop;
  WayBack way = way_back(&loop->body, &loop->schedule, detour.step);
  Mark target = detour.leaves ? word_at(t, detour.index)->imm : loop->plain[way.first_missing];
  word_at(t, detour.index)->imm = way.length ? mark_at(t, (int)t->words->len) : target;
  t->at = loop->origin[way.first_missing];
  for (int i = 0; i < way.length; i++)
    gen(t, way.words[i]);
  if (way.length)
    GEN(t, N_JUMP, .imm = target);
}

// C's compiler orders its own instructions, and the debugger needs the plain order. An early load
// of a device could not be taken back.
void reorder_loops(Translator *t) {
  if (t->facts.has_words || t->program->has_stops || t->has_devices || t->plan.is_paged)
    return;
  g_autoptr(GArray) chosen = choose_loops(t);
  g_autoptr(GArray) detours = g_array_new(false, false, sizeof(Detour));
  const Loop *loops = (const Loop *)chosen->data;
  for (unsigned i = 0; i < chosen->len; i++)
    word_at(t, loops[i].closing)->imm = loops[i].copy;
  for (unsigned i = 0; i < chosen->len; i++)
    divert(t, &loops[i]);

  int start = (int)t->words->len;
  for (unsigned i = 0; i < chosen->len; i++)
    gen_copy(t, &loops[i], detours);
  t->rom->copies_start = t->rom->program_start + start;
  t->rom->copies_length = (int)t->words->len - start;
  for (unsigned i = 0; i < chosen->len; i++)
    gen_fault_jumps(t, &loops[i], detours);
  for (unsigned i = 0; i < detours->len; i++)
    gen_way_back(t, g_array_index(detours, Detour, i));
  t->at = NO_INSTRUCTION;
}
