// The storage is a ring of slots, and a record's number says which is its own. No slot is written
// twice between erasures, so a cut can spoil only the newest record, or the oldest sector.
#include "records.h"

#include <osecpu_storage.h>
#include <stddef.h>
#include <string.h>

OSE_STORAGE(slots, 0, MOST_RECORDS * sizeof(Record));

static uint32_t end;

static unsigned offset_of(uint32_t number) {
  return number % MOST_RECORDS * sizeof(Record);
}

static uint32_t checksum_of(const Record *record) {
  uint32_t crc = -1;
  for (size_t bit = 0; bit < 8 * offsetof(Record, checksum); bit++)
    crc = crc >> 1 ^ ((crc ^ ((const uint8_t *)record)[bit / 8] >> bit % 8) & 1 ? 0xEDB88320 : 0);
  return ~crc;
}

static bool read_slot(uint32_t number, Record *record) {
  return !ose_storage_read(slots, offset_of(number), record, sizeof *record);
}

static bool is_erased(uint32_t number) {
  static const Record erased = {-1, -1, -1, -1};
  Record record;
  return read_slot(number, &record) && !memcmp(&record, &erased, sizeof record);
}

static void skip_used_slots(void) {
  while (offset_of(end) % OSE_SECTOR && !is_erased(end))
    end++;
}

// The first record of each sector says which sector is the newest.
void records_open(void) {
  Record first;
  for (uint32_t slot = 0; slot < MOST_RECORDS; slot += OSE_SECTOR / sizeof first)
    if (read_slot(slot, &first) && first.checksum == checksum_of(&first) && first.number >= end)
      end = first.number + 1;
  skip_used_slots();
}

uint32_t records_end(void) {
  return end;
}

// A sector is erased until it has its first record, since a cut may have left it half erased.
bool records_add(Record *record) {
  skip_used_slots();
  unsigned offset = offset_of(end);
  record->number = end;
  record->checksum = checksum_of(record);
  if ((offset % OSE_SECTOR == 0 && ose_storage_erase(slots, offset, OSE_SECTOR)) ||
      ose_storage_write(slots, offset, record, sizeof *record))
    return false;
  end++;
  return true;
}

bool records_find(uint32_t number, Record *record) {
  return read_slot(number, record) && record->number == number &&
         record->checksum == checksum_of(record);
}
