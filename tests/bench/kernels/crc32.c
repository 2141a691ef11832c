/* crc32: bit-at-a-time CRC-32 (reflected, polynomial 0xedb88320) of a 4 KB buffer. */

#define SIZE 4096
#define ROUNDS 4

volatile unsigned seed = 12345;

static unsigned char buffer[SIZE];

static unsigned crc32(unsigned crc, const unsigned char *data, int length) {
  crc = ~crc;
  for (int i = 0; i < length; i++) {
    crc ^= data[i];
    for (int bit = 0; bit < 8; bit++)
      crc = (crc >> 1) ^ (0xedb88320u & (0u - (crc & 1u)));
  }
  return ~crc;
}

int main(void) {
  unsigned state = seed;
  unsigned crc = 0;

  for (int i = 0; i < SIZE; i++) {
    state = state * 1664525u + 1013904223u;
    buffer[i] = (unsigned char)(state >> 24);
  }
  for (int round = 0; round < ROUNDS; round++)
    crc = crc32(crc, buffer, SIZE);
  return (int)(crc & 0x7fffffffu);
}
