#include "front/cc/link/guest.h"

#include "program/device.h"
#include "program/opcode.h"

enum { FIRST_START_POINTER = 1 };

static void add(Listing *listing, Instruction instruction) {
  lines_add(listing->code, instruction, (Origin){0});
}

void guest_append(Listing *listing, const Compartment *compartment) {
  const Program *guest = compartment->guest;
  g_autofree int *labels = g_new0(int, guest->label_count);
  for (int label = 0; label < guest->label_count; label++)
    if (guest->label_at[label] >= 0)
      labels[label] = listing_label(listing, guest->label_name[label]);
  int start = listing_label(listing, compartment->name);
  listing_add_entry(listing, foreign_entry(compartment->foreign, compartment->name), start, 1);
  add(listing, (Instruction){OP_LB, .label = start, .opt = 1});
  add(listing, (Instruction){.op = OP_NOP}); // or that label would name a DATA that comes first
  for (int i = 0; i < (int)G_N_ELEMENTS(guest->start_label) && guest->start_label[i] >= 0; i++)
    add(listing, (Instruction){OP_PLIMM, .dest = FIRST_START_POINTER + i,
                               .label = labels[guest->start_label[i]]});
  int first_file = listing_add_files(listing, guest);
  for (int i = 0; i < program_length(guest); i++) {
    Instruction in = *program_at(guest, i);
    if (opcode_has_label(in.op))
      in.label = labels[in.label];
    if (in.op != OP_REM || in.value == REMARK_DEVICE) // the others could pass for the compiler's
      lines_add(listing->code, in, (Origin){first_file + in.file, .line = in.line});
  }
  add(listing, (Instruction){OP_LIMM, .dest = FIRST_ARGUMENT, .bit = 32});
  add(listing, (Instruction){OP_WRUNTIME, .mode = SERVICE_RETURN});
}
