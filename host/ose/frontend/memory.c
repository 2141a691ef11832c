// Loads, stores, pointers, data and allocation.
#include "ose/backend.h"
#include "ose/frontend/decoder.h"

typedef struct {
  int pointer, type;
  bool is_indexed; // at `offset`, through P3F
  bool steps;      // the pointer moves on afterwards
  Value offset;
} Address;

static Address read_pointer(Decoder *d) {
  int pointer = read_source(d, BANK_P);
  if (take(&d->flag_d) || d->type[pointer] == NO_TYPE)
    d->type[pointer] = read_number(d);
  return (Address){.pointer = pointer, .type = d->type[pointer], .offset = constant(0)};
}

static Address read_address(Decoder *d) {
  Address address = read_pointer(d);
  uint32_t mode = read_number(d);
  bool stays = take(&d->flag_4);
  if (mode > 1 || (mode == 1 && stays))
    fault(d, "a load or store has an unknown addressing mode");
  address.is_indexed = mode == 1;
  address.steps = mode == 0 && !stays;
  if (address.is_indexed)
    address.offset = read_value(d, SHORT_ADD);
  return address;
}

static void expand_advance(Decoder *d, int dest, Address address) {
  int offset = expand_value(d, 32, R3F, address.offset);
  expand(d, (Instruction){OP_PADD, .bit = 32, .dest = dest, .pointer = address.pointer,
                          .type = address.type, .a = offset});
  touch_unless_3f(d, BANK_R, offset);
}

// Returns the register that then points to the element.
static int expand_address(Decoder *d, Address address) {
  touch(d, BANK_P, address.pointer);
  if (!address.is_indexed)
    return address.pointer;
  expand_advance(d, P3F, address);
  return P3F;
}

void decode_load(Decoder *d) {
  Address address = read_address(d);
  int target = read_target(d), pointer = expand_address(d, address);
  Repeat repeat = address.is_indexed ? (Repeat){.count = 1} : take_repeat(d);
  if (repeat.steps_sources)
    fault(d, "a repeated load cannot step its source");
  for (int n = 0; n < repeat.count; n++) {
    int dest = stepped(d, target, n);
    expand(d, (Instruction){OP_LMEM, .bit = 32, .dest = dest, .pointer = pointer,
                            .type = address.type});
    if (address.steps)
      expand_step(d, pointer, address.type);
    touch(d, BANK_R, dest);
  }
  touch(d, BANK_R, target);
}

void decode_store(Decoder *d) {
  Value value = read_value(d, SHORT_PLAIN);
  Address address = read_address(d);
  int bit = width_or(value.width, 32), pointer = expand_address(d, address);
  int source = expand_value(d, bit, R3F, value);
  expand(d,
         (Instruction){OP_SMEM, .bit = bit, .a = source, .pointer = pointer, .type = address.type});
  if (address.steps)
    expand_step(d, pointer, address.type);
  touch_unless_3f(d, BANK_R, source);
  d->width[source] = bit;
}

void decode_advance(Decoder *d) {
  Address address = read_pointer(d);
  address.offset = read_value(d, SHORT_ADD);
  int dest = take(&d->flag_4) ? read_target(d) : address.pointer;
  expand_advance(d, dest, address);
  touch(d, BANK_P, address.pointer);
  touch(d, BANK_P, dest);
}

void decode_pointer_copy(Decoder *d) {
  if (d->flag_4)
    fault(d, "a pointer copy does not take prefix 4");
  int source = read_source(d, BANK_P), dest = read_target(d);
  expand_pointer_copy(d, dest, source);
  touch(d, BANK_P, source);
  touch(d, BANK_P, dest);
}

void decode_data(Decoder *d) {
  if (!take(&d->flag_4))
    expand_label(d, new_label(d), 1);
  int type = read_number(d);
  GArray *items = backend_read_elements(d->in, type, &d->elements);
  if (!d->in->fault && items->len * type_bits(type) % 8)
    fault(d, "DATA does not fill whole bytes");
  expand(d, (Instruction){OP_DATA, .type = type, .items = items});
}

// R3A holds the count.
static void expand_fill(Decoder *d, int array, int type) {
  expand_pointer_copy(d, P3B, array);
  expand_argument(d, 32, R39, take(&d->flag_4) ? read_value(d, SHORT_PLAIN) : constant(0));
  expand_load(d, 32, R3B, constant(0));
  int top = new_label(d);
  expand_label(d, top, 2);
  expand(d, (Instruction){OP_SMEM, .bit = 32, .a = R39, .pointer = P3B, .type = type});
  expand_step(d, P3B, type);
  expand_load(d, 32, R3F, constant(1));
  expand_operation(d, OP_ADD, 32, R3B, R3B, R3F);
  expand_loop_back(d, 32, R3A, R3B, top);
  forget_widths(d, R39, R39);
}

void decode_allocation(Decoder *d) {
  Value type = read_value(d, SHORT_PLAIN);
  expand_argument(d, 32, R3B, type);
  expand_argument(d, 32, R3A, read_value(d, SHORT_PLAIN));
  int array = read_target(d);
  expand(d, (Instruction){OP_MALLOC, .dest = array, .a = R3B, .a_bit = 32, .b = R3A, .b_bit = 32});
  bool fills = !take(&d->flag_d);
  if (fills && type.is_register)
    fault(d, "an array that is filled needs a constant type");
  if (fills)
    expand_fill(d, array, type.number);
  d->type[array] = type.number;
  touch(d, BANK_P, array);
  forget_widths(d, R3A, R3B);
}
