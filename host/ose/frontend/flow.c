// Labels, jumps, functions and loops.
#include "ose/frontend/decoder.h"

static const Instruction function_frame = {OP_ENTER, .bit = 32, .frame = {32, 16, 16, 64}};

static int skip_to_label(Decoder *d, int32_t skipped) {
  int label = d->latest_label + 1 + skipped;
  if (label < 0 || label >= LABEL_COUNT) {
    fault(d, "a label number is outside 0 to 4095");
    label = 0;
  }
  return d->latest_label = label;
}

int new_label(Decoder *d) {
  return skip_to_label(d, 0);
}

void expand_label(Decoder *d, int label, int opt) {
  expand(d, (Instruction){OP_LB, .label = label, .opt = opt});
  d->defined_label = label;
}

static void expand_reference(Decoder *d, int dest, int32_t distance) {
  Reference reference = {program_length(d->program), d->defined_label, distance};
  g_array_append_val(d->references, reference);
  expand(d, (Instruction){OP_PLIMM, .dest = dest});
}

static void await_labels(Decoder *d, int32_t distance) {
  d->awaited_labels = MAX(d->awaited_labels, distance);
}

void expand_branch(Decoder *d, int32_t distance) {
  expand(d, (Instruction){OP_CND, .a = R3F});
  expand_reference(d, P3F, distance);
  await_labels(d, distance);
}

void expand_loop_back(Decoder *d, int bit, int a, int b, int label) {
  expand(d, (Instruction){OP_CMPNE, .bit = 1, .a_bit = bit, .dest = R3F, .a = a, .b = b});
  expand(d, (Instruction){OP_CND, .a = R3F});
  expand(d, (Instruction){OP_PLIMM, .dest = P3F, .label = label});
}

void decode_label(Decoder *d) {
  int32_t code = take(&d->flag_4) ? hh4_read_signed(d->in) : 0, opt = code & 0xFF;
  expand_label(d, skip_to_label(d, code >> 8), opt);
  if (opt <= 1 && d->awaited_labels)
    d->awaited_labels--;
}

void decode_address(Decoder *d) {
  if (d->flag_d)
    fault(d, "a jump does not take prefix D");
  int32_t distance = read_signed(d);
  int dest = take(&d->flag_4) ? read_target(d) : P3F;
  expand_reference(d, dest, distance);
  await_labels(d, distance);
  touch_unless_3f(d, BANK_P, dest);
}

void decode_call(Decoder *d) {
  int back = new_label(d);
  expand(d, (Instruction){OP_PLIMM, .dest = P30, .label = back});
  expand_reference(d, P3F, read_signed(d));
  expand_label(d, back, 3);
}

static void open_loop(Decoder *d, Loop loop, Value start) {
  refuse_condition(d);
  loop.label = new_label(d);
  expand_load(d, loop.bit, loop.counter, start);
  expand_label(d, loop.label, 2);
  g_array_append_val(d->loops, loop);
}

void decode_loop(Decoder *d) {
  Repeat repeat = take_repeat(d);
  if (d->flag_d || repeat.steps_sources)
    fault(d, "a loop does not take prefix D, 36 or 37");
  Value start = take(&d->flag_4) ? read_value(d, SHORT_PLAIN) : constant(0);
  Loop loop = {.end = read_value(d, SHORT_PLAIN)};
  int known = MIN(known_width(d, start), known_width(d, loop.end)), first = read_target(d);
  loop.bit = width_or(MIN(start.width, loop.end.width), width_or(known, 32));
  loop.step =
      !start.is_register && !loop.end.is_register && start.number > loop.end.number ? -1 : 1;
  for (int n = 0; n < repeat.count; n++) {
    loop.counter = stepped(d, first, n);
    open_loop(d, loop, start);
    touch(d, BANK_R, loop.counter);
  }
  touch(d, BANK_R, first);
}

void decode_loop_end(Decoder *d) {
  if (d->loops->len == 0) {
    fault(d, "a loop ends that never started");
    return;
  }
  refuse_condition(d);
  if (d->loops->len == d->pixel_loop_depth) {
    d->pixel_loop_depth = 0;
    expand_system_call(d, DRAW_POINT,
                       (Value[]){in_register(3), in_register(0), in_register(1), in_register(2)});
  }
  Loop loop = g_array_index(d->loops, Loop, d->loops->len - 1);
  g_array_set_size(d->loops, d->loops->len - 1);
  expand_load(d, loop.bit, R3F, constant(loop.step));
  expand_operation(d, OP_ADD, loop.bit, loop.counter, loop.counter, R3F);
  int end = expand_value(d, loop.bit, R3F, loop.end);
  expand_loop_back(d, loop.bit, loop.counter, end, loop.label);
}

static void read_window_size(Decoder *d, Value *width, Value *height) {
  static const int screens[][2] = {{320, 240},  {640, 480},   {800, 600},
                                   {1024, 768}, {1280, 1024}, {1600, 1200}};
  int32_t w = read_constant(d, SHORT_PLAIN), h = read_constant(d, SHORT_PLAIN);
  if (w == -1 && h >= -1 && h <= 4) {
    w = screens[h + 1][0];
    h = screens[h + 1][1];
  } else if (w == 0 && h >= -1 && h <= 2) {
    w = h = 128 << (h + 1);
  }
  *width = constant(w);
  *height = constant(h ? h : w);
}

void decode_pixel_loop(Decoder *d, bool by_columns) {
  enum { X = 1, Y = 2, MODE = 3, IS_LATER = 4 };
  Loop x = {.counter = X, .bit = 32, .step = 1}, y = {.counter = Y, .bit = 32, .step = 1};
  read_window_size(d, &x.end, &y.end);
  by_columns ^= take(&d->flag_4);
  expand_system_call(d, OPEN_WIN, (Value[]){constant(0), constant(0), x.end, y.end});
  open_loop(d, by_columns ? x : y, constant(0));
  open_loop(d, by_columns ? y : x, constant(0));
  d->pixel_loop_depth = d->loops->len;
  expand_load(d, 32, MODE, constant(3));
  expand_operation(d, OP_ADD, 32, IS_LATER, X, Y);
  expand_load(d, 32, R3F, constant(0));
  expand(d, (Instruction){OP_CMPNE, .bit = 32, .a_bit = 32, .dest = IS_LATER, .a = IS_LATER,
                          .b = R3F});
  expand(d, (Instruction){OP_CNVIF, .bit = 64, .a_bit = 32, .dest = 0, .a = X});
  expand(d, (Instruction){OP_CNVIF, .bit = 64, .a_bit = 32, .dest = 1, .a = Y});
  touch(d, BANK_R, MODE);
  touch(d, BANK_R, IS_LATER);
  touch(d, BANK_R, Y);
  touch(d, BANK_R, X);
}

void close_everything(Decoder *d) {
  if (d->awaited_labels > 1)
    fault(d, "a jump leads to a label that never comes");
  if (d->awaited_labels)
    expand_label(d, new_label(d), 0);
  d->awaited_labels = 0;
  while (d->loops->len)
    decode_loop_end(d);
  if (d->in_function) {
    Instruction leave = function_frame;
    leave.op = OP_LEAVE;
    expand(d, leave);
    expand_pointer_copy(d, P3F, P30);
  }
}

void decode_function(Decoder *d) {
  close_everything(d);
  if (!d->in_function)
    expand_system_call(d, SLEEP, (Value[]){constant(0), constant(-1)});
  d->in_function = true;
  expand_label(d, new_label(d), 1);
  expand(d, function_frame);
}
