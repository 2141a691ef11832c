// A flash like the board's own, as an SPI memory on the pins.
#include "machines/bench/flash_file.h"
#include "machines/bench/kind.h"

enum { CS, SCK, MOSI, MISO, IMAGE };

typedef struct {
  Part part;
  Flash *flash;
  FlashFile *file;
  uint16_t cs, sck, mosi, miso;
} Memory;

static void react(Part *part, uint64_t cycle, uint16_t levels) {
  const Memory *memory = (Memory *)part;
  bool is_selected = !(levels & memory->cs);
  part_drive(part, memory->miso,
             flash_exchange(memory->flash, cycle, is_selected, levels & memory->sck,
                            levels & memory->mosi));
  if (!is_selected)
    part_release(part, memory->miso);
}

static void start(Part *part, uint64_t cycle, uint64_t off_at) {
  (void)cycle;
  flash_cut_power(((Memory *)part)->flash, off_at);
}

static bool finish(Part *part, GError **error) {
  Memory *memory = (Memory *)part;
  bool is_whole = flash_file_close(memory->file, error);
  flash_free(memory->flash);
  return is_whole;
}

static Part *make(const Value *values, GError **error) {
  Memory memory = {{.pulls_up = values[CS].pin | values[MISO].pin, react, start, finish},
                   flash_new(false),
                   NULL,
                   values[CS].pin,
                   values[SCK].pin,
                   values[MOSI].pin,
                   values[MISO].pin};
  if (!values[IMAGE].text ||
      (memory.file = flash_file_open(memory.flash, values[IMAGE].text, error)))
    return g_memdup2(&memory, sizeof memory);
  flash_free(memory.flash);
  return NULL;
}

const PartKind w25q_kind = {"w25q",
                            make,
                            {[CS] = {"cs", SETTING_PIN, .otherwise = REQUIRED},
                             [SCK] = {"sck", SETTING_PIN, .otherwise = REQUIRED},
                             [MOSI] = {"mosi", SETTING_PIN, .otherwise = REQUIRED},
                             [MISO] = {"miso", SETTING_PIN, .otherwise = REQUIRED},
                             [IMAGE] = {"file", .type = SETTING_OUTPUT}}};
