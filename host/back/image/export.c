#include "back/image/export.h"

#include "back/image/annex.h"
#include "back/image/boot.h"
#include "back/image/image.h"
#include "front/ose/ose.h"
#include "machines/cable/lines.h"
#include "machines/cable/packet.h"
#include "target/runtime/flash.h"
#include <string.h>

static GBytes *write_ose(const Program *program, GError **error) {
  if (!program->wants_fast)
    return ose_write(program);
  fail(error, program_name(program),
       "a .ose cannot ask for fast mode; write it with --mode safe, and run it with --mode fast");
  return NULL;
}

// What a board must be sent, in any state, to run the program.
static GByteArray *serial_stream(const Program *program, GError **error) {
  g_autoptr(Rom) rom = boot_translate(program, error);
  if (rom && rom->flash->len)
    fail_as(error, ERROR_TOO_LARGE, (Place){.path = program_name(program)},
            "the program is too large for the chip alone, and a stream of bytes cannot wait for "
            "the flash; store it there with --format flash");
  if (!rom || rom->flash->len)
    return NULL;
  g_autoptr(GBytes) packets = boot_packets(rom, 0);
  GByteArray *stream = g_byte_array_new();
  packet_append_reset(stream);
  return g_byte_array_append(stream, g_bytes_get_data(packets, NULL), g_bytes_get_size(packets));
}

static GBytes *with_annex(GString *text, const Program *program) {
  g_autoptr(GBytes) image = image_write(program, NULL); // it fits, as its stream did
  annex_append(text, image);
  return g_string_free_to_bytes(text);
}

static GBytes *write_hex(const Program *program, GError **error) {
  g_autoptr(GByteArray) stream = serial_stream(program, error);
  if (!stream)
    return NULL;
  GString *text = g_string_new(NULL);
  for (const uint8_t *at = stream->data; at < stream->data + stream->len; at += 4)
    g_string_append_printf(text, "%02x%02x%02x%02x\n", at[3], at[2], at[1], at[0]);
  return with_annex(text, program);
}

static GBytes *write_c(const Program *program, GError **error) {
  g_autoptr(GByteArray) stream = serial_stream(program, error);
  if (!stream)
    return NULL;
  GString *text = g_string_new("/* Send these bytes to the board's serial port. */\n");
  g_string_append_printf(text, "const unsigned long osecpu_image_size = %u;\n", stream->len);
  g_string_append_printf(text, "const unsigned char osecpu_image[%u] = {", stream->len);
  for (unsigned i = 0; i < stream->len; i++)
    g_string_append_printf(text, "%s0x%02x,", i % 16 ? " " : "\n  ", stream->data[i]);
  return with_annex(g_string_append(text, "\n};\n"), program);
}

GBytes *image_for_flash(const Program *program, GError **error) {
  g_autoptr(Rom) rom = boot_translate(program, error);
  if (!rom)
    return NULL;
  uint32_t signature = GUINT32_TO_LE(FLASH_SIGNATURE);
  g_autoptr(GBytes) draft = boot_packets(rom, 0); // for their size
  g_autoptr(GBytes) packets =
      boot_packets(rom, FLASH_OFFSET + sizeof signature + g_bytes_get_size(draft));
  GByteArray *bytes = g_byte_array_append(g_byte_array_new(), (uint8_t *)&signature, 4);
  g_byte_array_append(bytes, g_bytes_get_data(packets, NULL), g_bytes_get_size(packets));
  lines_append(bytes, rom);
  return g_byte_array_free_to_bytes(bytes);
}

const OutputFormat *output_format(const char *name, const char *path) {
  static const OutputFormat formats[] = {{"bin", image_write},
                                         {"ose", write_ose},
                                         {"hex", write_hex},
                                         {"c", write_c},
                                         {"flash", image_for_flash}};
  const char *dot = strrchr(path, '.'), *wanted = name ? name : dot ? dot + 1 : "";
  for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
    if (g_str_equal(formats[i].name, wanted))
      return &formats[i];
  return name ? NULL : formats;
}
