#include "machines/cable/programmer.h"

#include "back/native/assembler.h"
#include "machines/cable/handshake.h"
#include "machines/cable/lines.h"
#include "machines/cable/upload.h"
#include "target/runtime/flash.h"
#include <string.h>

// In milliseconds. The board itself gives up far sooner, unless it is a simulated one.
enum { LONGEST_BLOCK = 60000 };

enum { MOST_TRIES = 8 };

// Gives whether the block at that address then holds the bytes.
static bool visit_block(Channel *channel, const NativeCode *code, uint32_t address,
                        const uint8_t *bytes, bool writes) {
  g_autoptr(GArray) packets = g_array_new(false, false, sizeof(Packet));
  if (writes) {
    g_array_append_vals(packets, &(Packet){.kind = PACKET_CLEAR}, 1);
    packets_add(packets, PACKET_DATA, AT_FLASH_BLOCK / 4, bytes, FLASH_BLOCK / 4);
  }
  packets_add(packets, PACKET_CODE, LOADER_WORDS, code->words->data, code->words->len);
  Packet go = {PACKET_GO, native_symbol(code, "program_flash"), 1, {address + writes}};
  g_array_append_val(packets, go);
  upload_packets(channel, (const Packet *)packets->data, packets->len);
  channel->gives_credit = false;
  channel_wait(channel, LONGEST_BLOCK, false);
  if (channel_byte(channel) == MESSAGE_NO_FLASH)
    fail(&channel->error, channel->port->name,
         "this program is too large for the chip alone, and the board's flash does not answer or "
         "has less than %d MB; check its jumpers",
         1 << (FLASH_SIZE_BITS - 20));
  return channel_word(channel) == hash_bytes(HASH_SEED, bytes, FLASH_BLOCK) && !channel->error;
}

static void program_block(Channel *channel, const NativeCode *code, uint32_t address,
                          const uint8_t *bytes) {
  for (int tries = 0, writes = 0; tries < MOST_TRIES && writes <= FLASH_TRIES; tries++) {
    if (visit_block(channel, code, address, bytes, writes > 0))
      return;
    if (channel->error && !channel->is_garbled)
      return;
    writes += !channel->error;
  }
  if (!channel->error)
    fail(&channel->error, channel->port->name,
         "the board's flash does not keep what is written at 0x%X; it is worn out or protected",
         address);
}

bool program_flash(Channel *channel, const Rom *rom) {
  Port *port = channel->port;
  if (!rom->flash->len)
    return true;
  g_autoptr(GByteArray) lines = g_byte_array_new();
  lines_append(lines, rom);
  if (port->put_flash) {
    port->put_flash(port, FLASH_LOADED, lines->data, lines->len);
    return true;
  }
  size_t size = lines->len, blocks = (size + FLASH_BLOCK - 1) / FLASH_BLOCK;
  g_byte_array_set_size(lines, blocks * FLASH_BLOCK);
  memset(lines->data + size, 0, lines->len - size);
  g_auto(NativeCode) code =
      native_assemble_runtime((const char *[]){"programmer", NULL}, (Lendable){0});
  handshake_first(channel);
  for (size_t done = 0; done < blocks && !channel->error; done++) {
    if (port->on_progress)
      port->on_progress(port, done, blocks);
    program_block(channel, &code, FLASH_LOADED + done * FLASH_BLOCK,
                  lines->data + done * FLASH_BLOCK);
  }
  if (port->on_progress)
    port->on_progress(port, blocks, blocks);
  return !channel->error;
}
