// Numbered records in the flash. One that has been added survives any cut of the power, until the
// newer ones need its room. One that was being added is whole or absent.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MOST_RECORDS = 1024 };

typedef struct {
  uint32_t number;
  uint32_t milliseconds; // since that start of the board
  int temperature;
  uint32_t checksum;
} Record;

void records_open(void);

// Every record's number is below this.
uint32_t records_end(void);

// Gives the record its number and its checksum.
bool records_add(Record *record);
bool records_find(uint32_t number, Record *record);
