// A data logger. A timer's handler samples a sensor, and the main program stores the samples and
// answers commands. See docs/guide/data-logger.md.
#include "records.h"
#include "sensor.h"
#include <osecpu.h>
#include <osecpu_board.h>
#include <osecpu_console.h>
#include <osecpu_restart.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SCL = 2, SDA = 3, WATCHDOG_MILLISECONDS = 2000, LONGEST_PERIOD = 3600000 };

// Samples wait here while the flash is busy. Each counter has one writer, so none needs masking.
enum { ROOM = 64 };
static volatile Record waiting[ROOM];
static volatile unsigned sampled, stored, missed;

static unsigned period = 1000, unwritten;
static bool is_watching;

static void sample(void) {
  Record record = {.milliseconds = (uint32_t)(ose_cycles() / ose_clock_khz())};
  if (sampled - stored < ROOM && sensor_read(&record.temperature)) {
    waiting[sampled % ROOM] = record;
    sampled++;
  } else {
    missed++;
  }
}

static void show(const Record *record) {
  int size = abs(record->temperature);
  printf("#%u at %u ms: %s%d.%02d C\n", record->number, record->milliseconds,
         record->temperature < 0 ? "-" : "", size / 100, size % 100);
}

static void store_a_sample(void) {
  ose_watchdog_feed(WATCHDOG_MILLISECONDS);
  if (stored == sampled)
    return;
  Record record = waiting[stored % ROOM];
  stored++;
  if (!records_add(&record))
    unwritten++;
  else if (is_watching)
    show(&record);
}

static void list(unsigned count) {
  uint32_t end = records_end();
  Record record;
  for (uint32_t number = end > count ? end - count : 0; number < end; number++) {
    if (records_find(number, &record))
      show(&record);
    store_a_sample();
  }
}

static void obey(const char *line) {
  char word[16];
  unsigned number = MOST_RECORDS;
  int words = sscanf(line, "%15s %u", word, &number);
  if (words < 1)
    return;
  if (!strcmp(word, "list"))
    list(number < MOST_RECORDS ? number : MOST_RECORDS);
  else if (!strcmp(word, "period") && words == 2 && number <= LONGEST_PERIOD)
    ose_every((period = number) * 1000, sample);
  else if (!strcmp(word, "watch"))
    is_watching = !is_watching;
  else if (!strcmp(word, "status"))
    printf("every %u ms; next #%u; %u lost\n", period, records_end(), missed + unwritten);
  else
    puts("commands: list [COUNT], period MILLISECONDS, watch, status");
}

int main(void) {
  static const char *const causes[] = {[OSE_POWER_ON] = "power-on",
                                       [OSE_HOST] = "a host",
                                       [OSE_WATCHDOG] = "the watchdog",
                                       [OSE_TRAP] = "a trap"};
  ose_restart_on_trap(true);
  ose_watchdog_feed(WATCHDOG_MILLISECONDS);
  if (!sensor_start(SCL, SDA))
    return puts("there is no BME280 on pins 2 and 3"), 1;
  records_open();
  printf("logger started by %s; next #%u\n", causes[ose_why_started().cause], records_end());
  ose_every(period * 1000, sample);
  for (char line[80];; store_a_sample())
    if (ose_line_ready() && fgets(line, sizeof line, stdin))
      obey(line);
}
