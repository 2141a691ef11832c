// Endings of a program of word instructions, each with one cause.
#include "tests/random/words.h"

static void trap(Words *w, Trap kind, Instruction in) {
  bool has_result = in.op < OP_WSTORE || in.op == OP_WCALL || in.op == OP_WCALLR;
  in.dest = has_result ? SPARE : 0;
  w->g.ending = (Ending){kind, program_length(w->g.program)};
  gen_emit(&w->g, in);
}

static void trap_service(Words *w, Trap kind, Service service) {
  trap(w, kind, (Instruction){OP_WRUNTIME, .mode = service});
}

static Service any_allocation(Words *w) {
  return one_in(&w->g, 2) ? SERVICE_ALLOCATE : SERVICE_LOCAL;
}

static const WordObject *any_writable(Words *w) {
  return one_in(&w->g, 2) ? &w->objects[0] : open_object(w, any_allocation(w));
}

static void trap_access(Words *w, Trap kind, Reached from, int type, int offset) {
  trap(w, kind, access_at(w, from, type, offset, one_in(&w->g, 2)));
}

static void trap_bounds(Words *w) {
  const WordObject *object = any_writable(w);
  if (one_in(&w->g, 3)) {
    object = open_object(w, SERVICE_ALLOCATE);
    resize_newest_object(w);
  }
  int type = any_word_type(w), size = size_of_type(type);
  int beyond = one_in(&w->g, 2) ? 0 : between(&w->g, 0, 1900);
  int element = one_in(&w->g, 2) ? object->size / size + beyond : -1 - beyond;
  trap_access(w, TRAP_PTR_RANGE_OVER, reach(w, object), type, element * size);
}

static void trap_permission(Words *w) {
  int type = any_word_type(w);
  if (size_of_type(type) == 2 || (size_of_type(type) == 4 && w->objects[0].size >= 8))
    trap_access(w, TRAP_BAD_ACCESS, reach(w, &w->objects[0]), type, size_of_type(type) / 2);
  else
    trap(w, TRAP_BAD_ACCESS, access_at(w, reach(w, &w->objects[READ_ONLY_OBJECT]), type, 0, true));
}

static void trap_dead(Words *w) {
  Service service = any_allocation(w);
  WordObject object = *open_object(w, service);
  if (service == SERVICE_ALLOCATE && one_in(&w->g, 3)) {
    put_word_constant(w, R30 + 1, between(&w->g, 0, object.size));
    EMIT(w, OP_WRUNTIME, .mode = SERVICE_RESIZE);
  } else {
    close_object(w, service);
  }
  if (one_in(&w->g, 2))
    open_object(w, service);
  Reached from = reach(w, &object);
  if (service == SERVICE_LOCAL || one_in(&w->g, 2)) {
    trap_access(w, TRAP_DEAD_PTR, from, any_word_type(w), 0);
    return;
  }
  EMIT(w, OP_WADDI, .dest = R30, .a = from.row, .constant = -from.at);
  trap_service(w, TRAP_DEAD_PTR,
               one_in(&w->g, 3) ? SERVICE_RESIZE : SERVICE_FREE + one_in(&w->g, 2));
}

// Leaves a pointer's bits as they are, but takes its mark.
static void make_integer(Words *w, int row) {
  switch (between(&w->g, 0, 3)) {
  case 0: EMIT(w, OP_WORI, .dest = row, .a = row); break;
  case 1: EMIT(w, OP_WSHLI, .dest = row, .a = row); break;
  case 2:
    EMIT(w, OP_WADDI, .dest = row, .a = row, .constant = ADDRESS_SPACE);
    EMIT(w, OP_WADDI, .dest = row, .a = row, .constant = -ADDRESS_SPACE);
    break;
  default:
    EMIT(w, OP_WPUT, .type = TYPE_SINT32, .b = row, .constant = FRAME_POINTER);
    EMIT(w, OP_WPUT, .type = TYPE_SINT8 + between(&w->g, 0, 3), .b = row,
         .constant = FRAME_POINTER);
    EMIT(w, OP_WGET, .type = TYPE_SINT32, .dest = row, .constant = FRAME_POINTER);
  }
}

static void trap_forgery(Words *w) {
  Reached from = reach(w, any_writable(w));
  if (one_in(&w->g, 4))
    EMIT(w, OP_WADDR, .dest = from.row, .label = 0);
  else
    make_integer(w, from.row);
  trap_access(w, TRAP_TYP_MISMATCH, from, any_word_type(w), 0);
}

static void trap_jump(Words *w) {
  int row = reach(w, any_writable(w)).row;
  if (one_in(&w->g, 2)) {
    EMIT(w, OP_WADDR, .dest = row, .label = 0);
    make_integer(w, row);
  }
  trap(w, TRAP_TYP_MISMATCH, (Instruction){one_in(&w->g, 2) ? OP_WJUMP : OP_WCALLR, .a = row});
}

static void trap_release(Words *w) {
  int kind = between(&w->g, 0, 3);
  Reached from = reach(w, kind == 0 ? &w->objects[0]
                                    : open_object(w, kind == 1 ? SERVICE_LOCAL : SERVICE_ALLOCATE));
  int offset = kind == 2 ? between(&w->g, 1, 4) : 0;
  EMIT(w, OP_WADDI, .dest = R30, .a = from.row, .constant = offset - from.at);
  if (kind == 3)
    make_integer(w, R30);
  Service service = one_in(&w->g, 2) ? SERVICE_FREE : SERVICE_RESIZE;
  trap_service(w, TRAP_MFREE_ERROR, kind >= 2 && one_in(&w->g, 3) ? SERVICE_SIZE : service);
}

// WMOV takes any tag, and so do additions in their first source.
static void trap_narrow_source(Words *w) {
  Instruction in = any_word_operation(&w->g);
  if (in.op == OP_WMOV || in.op == OP_WADDI) {
    in = (Instruction){OP_WBRANCH + one_in(&w->g, 2), .mode = between(&w->g, WORD_EQ, WORD_PARITY)};
    in.label = FUNCTIONS;
  }
  bool has_b = word_takes_b(in.op) || in.op == OP_WBRANCH;
  bool in_b = in.op == OP_WADD || in.op == OP_WINDEX || (has_b && one_in(&w->g, 2));
  put_word_constant(w, INDEX, 1);
  int bit = in.op == OP_WBRANCHI && in.mode == WORD_PARITY ? 0 : between(&w->g, 2, 31);
  EMIT(w, OP_LIMM, .dest = R30, .bit = bit, .value = bit > 0);
  in.a = in_b ? INDEX : R30;
  in.b = in_b ? R30 : has_b ? INDEX : 0;
  trap(w, TRAP_BAD_BITS, in);
}

static void trap_division(Words *w) {
  put_word_constant(w, INDEX, 0);
  Instruction in = {OP_WDIV + one_in(&w->g, 2), .b = INDEX};
  in.a = any_number(w);
  trap(w, TRAP_DIVISION_BY_ZERO, in);
}

static void trap_stack(Words *w) {
  if (one_in(&w->g, 2)) {
    put_word_constant(w, R30, (1 << between(&w->g, 26, 30)) + 1); // too large for the vm too
    trap_service(w, TRAP_STACK_ALLOC_ERROR, SERVICE_LOCAL);
    return;
  }
  int again = gen_new_label(&w->g);
  gen_emit_label(&w->g, again, 1);
  trap(w, TRAP_STACK_ALLOC_ERROR, (Instruction){OP_WPUT, .type = TYPE_SINT32, .constant = -4});
  EMIT(w, OP_WCALL, .dest = RETURN_ADDRESS, .label = again,
       .constant = 4 * between(&w->g, 200, 4000));
}

static void trap_abort(Words *w) {
  bool overruns = one_in(&w->g, 2);
  trap_service(w, overruns ? TRAP_PTR_RANGE_OVER : TRAP_ABORT,
               overruns ? SERVICE_OVERRUN : SERVICE_ABORT);
}

void put_word_trap(Words *w) {
  static void (*const scenes[])(Words *) = {
      trap_bounds,   trap_bounds, trap_permission, trap_dead,          trap_dead,
      trap_forgery,  trap_jump,   trap_release,    trap_narrow_source, trap_narrow_source,
      trap_division, trap_stack,  trap_abort,
  };
  scenes[between(&w->g, 0, G_N_ELEMENTS(scenes) - 1)](w);
}
