// DEVICE(name) and DEVICE(name, words) make the name a label of that device's registers.
#include "program/device.h"

#include "assemble/assembler.h"

void assemble_device(Assembler *as) {
  Scanner *scanner = scanner_of(as);
  scanner_expect(scanner, '(', "'('");
  Token name = scanner_expect(scanner, TOKEN_NAME, "a device's name");
  const Node *length = next_item(as);
  if (length)
    scanner_expect(scanner, ')', "')'");
  const Device *device = scanner->failed ? NULL : device_named(spell(as, name));
  if (!device) {
    fault(as, name, "there is no device '%.*s'; there are " DEVICE_NAMES, SPELLING(name));
    return;
  }
  int32_t words = length ? node_constant(&as->parser, length) : device->words;
  if (words < 1 || words > device->words) {
    fault(as, name, "the length of %s is from 1 to %d", device->name, device->words);
    return;
  }
  emit_label(as, label_named(as, name), 1);
  emit(as, device_remark(device));
  GArray *items = g_array_set_size(g_array_new(false, true, sizeof(int32_t)), words);
  emit(as, (Instruction){OP_DATA, .type = TYPE_SINT32, .items = items});
}
