// The outline and the control flow of a random program of word instructions.
#include "tests/random/words.h"

enum { DEEPEST = 3, LONGEST = 800, MOST_REPEATS = 30, MAIN = FUNCTIONS };

static void put_words(Words *w, int scenes);

static Instruction any_branch(Words *w, int label) {
  Instruction branch = {OP_WBRANCH + one_in(&w->g, 2), .label = label};
  branch.mode = between(&w->g, WORD_EQ, WORD_PARITY);
  branch.opt = between(&w->g, 0, 1);
  branch.a = any_number(w);
  if (branch.op == OP_WBRANCH)
    branch.b = any_number(w);
  else
    branch.constant = any_word(w);
  if (branch.op == OP_WBRANCHI && one_in(&w->g, 4))
    put_word_constant(w, branch.a, (int32_t)((int64_t)branch.constant + between(&w->g, -1, 1)));
  return branch;
}

static void put_branch(Words *w) {
  int otherwise = gen_new_label(&w->g), end = gen_new_label(&w->g);
  gen_emit(&w->g, any_branch(w, otherwise));
  put_words(w, between(&w->g, 0, 3));
  if (one_in(&w->g, 3)) {
    EMIT(w, OP_WADDR, .dest = SPARE, .label = end);
    EMIT(w, OP_WJUMP, .a = SPARE);
  } else if (one_in(&w->g, 2)) {
    gen_emit_address(&w->g, P3F, end);
  }
  gen_emit_label(&w->g, otherwise, 0);
  put_words(w, between(&w->g, 0, 2));
  gen_emit_label(&w->g, end, 2);
}

static void put_loop(Words *w) {
  int count = between(&w->g, 2, 10), head = gen_new_label(&w->g);
  if (w->g.repeat * count > MOST_REPEATS || w->next_counter == SYSTEM_BYTES)
    return;
  int counter = w->next_counter++;
  put_word_constant(w, counter, 0);
  gen_emit_label(&w->g, head, 0);
  w->g.repeat *= count;
  put_words(w, between(&w->g, 1, 6));
  EMIT(w, OP_WADDI, .dest = counter, .a = counter, .constant = 1);
  Instruction back = {OP_WBRANCHI, .a = counter, .constant = count, .label = head};
  back.mode = one_in(&w->g, 2) ? WORD_NE : WORD_LTU;
  back.opt = !one_in(&w->g, 4);
  gen_emit(&w->g, back);
  w->g.repeat /= count;
}

static void put_call(Words *w) {
  int function = between(&w->g, 0, FUNCTIONS - 1),
      target = one_in(&w->g, 2) ? RETURN_ADDRESS : SCRATCH;
  int size =
      FRAME_BYTES + 4 * (one_in(&w->g, 8) ? between(&w->g, 2040, 2050) : between(&w->g, 0, 4));
  int steps = w->g.steps + w->g.repeat * w->g.functions[function].steps;
  if (function >= w->g.function_count || steps > MOST_STEPS)
    return;
  w->g.steps = steps;
  if (one_in(&w->g, 2)) {
    int lowered = one_in(&w->g, 2) ? size : 0;
    EMIT(w, OP_WFRAME, .constant = lowered);
    EMIT(w, OP_WCALL, .dest = RETURN_ADDRESS, .label = function, .constant = size - lowered);
    EMIT(w, OP_WFRAME, .constant = -lowered);
    return;
  }
  bool from_table = one_in(&w->g, 2);
  EMIT(w, OP_WADDR, .dest = target, .label = from_table ? w->links : function);
  if (from_table)
    EMIT(w, OP_WLOAD, .type = TYPE_SINT32, .dest = target, .a = target,
         .constant = 4 * (STATIC_OBJECTS + function));
  EMIT(w, OP_WCALLR, .dest = RETURN_ADDRESS, .a = target, .constant = size);
}

static void put_scoped_object(Words *w) {
  Service service = one_in(&w->g, 2) ? SERVICE_ALLOCATE : SERVICE_LOCAL;
  if (w->next_root > ROOT_BYTES - 16) // a trap may need two more
    return;
  const WordObject *object = open_object(w, service);
  put_words(w, between(&w->g, 1, 5));
  while (service == SERVICE_ALLOCATE && one_in(&w->g, 2)) {
    resize_newest_object(w);
    put_word_access(w);
  }
  if (one_in(&w->g, 2))
    put_word_object_checksum(w, object);
  close_object(w, service);
}

static void put_words(Words *w, int scenes) {
  w->g.depth++;
  while (scenes-- > 0 && w->g.steps < MOST_STEPS && program_length(w->g.program) < LONGEST) {
    switch (between(&w->g, 0, w->g.depth <= DEEPEST ? 39 : 30)) {
    case 0 ... 17: put_word_arithmetic(w); break;
    case 18 ... 23: put_word_access(w); break;
    case 24 ... 25: put_frame_access(w); break;
    case 26: put_word_distance(w); break;
    case 27: put_word_service(w); break;
    case 28: (w->g.uses_floats ? put_word_floats : put_word_arithmetic)(w); break;
    case 29 ... 30: put_call(w); break;
    case 31 ... 33: put_branch(w); break;
    case 34 ... 37: put_loop(w); break;
    default: put_scoped_object(w);
    }
  }
  w->g.depth--;
}

static void put_frame_numbers(Words *w) {
  for (int offset = -FRAME_NUMBER_BYTES; offset < 0; offset += 4)
    EMIT(w, OP_WPUT, .type = TYPE_SINT32, .b = any_number(w), .constant = offset);
}

// A function calls only those before it.
static void put_word_function(Words *w) {
  w->g.steps = MOST_STEPS - 200;
  gen_emit_label(&w->g, w->g.function_count, 1);
  EMIT(w, OP_WPUT, .type = TYPE_UINT32, .b = RETURN_ADDRESS, .constant = FRAME_RETURN_ADDRESS);
  put_frame_numbers(w);
  put_words(w, between(&w->g, 0, 5));
  EMIT(w, OP_WGET, .type = TYPE_UINT32, .dest = RETURN_ADDRESS, .constant = FRAME_RETURN_ADDRESS);
  EMIT(w, OP_WJUMP, .a = RETURN_ADDRESS);
  w->g.functions[w->g.function_count++].steps = w->g.steps - (MOST_STEPS - 200);
}

Program *generate_word_program(uint32_t seed, Ending *ending) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  Words words = {gen_start("words", seed, random), .next_counter = FIRST_WORD_COUNTER}, *w = &words;
  w->g.next_label = MAIN + 1;
  put_static_objects(w);
  gen_emit_address(&w->g, P3F, MAIN);
  w->g.depth = DEEPEST - 1;
  for (int i = 0; i < FUNCTIONS; i++)
    put_word_function(w);
  gen_emit_label(&w->g, MAIN, 0);
  w->g.depth = w->g.steps = 0;
  for (int i = 0; i < 12; i++) {
    int dest = any_number(w);
    put_word_constant(w, dest, any_word(w));
  }
  put_frame_numbers(w);
  put_words(w, between(&w->g, 20, 70));
  for (int i = 0; i < READ_ONLY_OBJECT; i++)
    put_word_object_checksum(w, &w->objects[i]);
  if (one_in(&w->g, 3)) {
    put_word_trap(w);
    for (int i = 0; i < 4; i++) // which must have no effect
      put_word_arithmetic(w);
  }
  return gen_finish(&w->g, ending);
}
