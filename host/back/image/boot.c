#include "back/image/boot.h"

#include "machines/cable/packet.h"
#include "program/fast.h"

// The image keeps the program with its checks, so a copy of the instructions loses them.
Rom *boot_translate(const Program *program, GError **error) {
  g_autofree Program *copy = g_memdup2(program, sizeof *program);
  g_autoptr(GArray) code = g_array_new(false, false, sizeof(Instruction));
  copy->code = g_array_append_vals(code, program->code->data, program->code->len);
  if (copy->wants_fast)
    program_make_fast(copy);
  return translate_alone(copy, error);
}

GBytes *boot_packets(const Rom *rom, uint32_t lines_address) {
  Settings settings = settings_of(&(ServicesOptions){.seed = 0}, rom);
  settings.lines = lines_address;
  settings.stop_count = password_of(rom);
  g_autoptr(GArray) packets = packets_of_upload(rom, &settings);
  GByteArray *stream = g_byte_array_new();
  uint32_t hash = HASH_SEED;
  for (unsigned i = 0; i < packets->len; i++)
    packet_append(stream, &hash, &g_array_index(packets, Packet, i));
  return g_byte_array_free_to_bytes(stream);
}
