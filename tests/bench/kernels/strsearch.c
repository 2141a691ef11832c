/* strsearch: naive search for short patterns in an 8 KB string over an eight-letter alphabet. */

#define TEXT_LENGTH 8192
#define MAX_PATTERN 6
#define PATTERNS 12

volatile unsigned seed = 12345;

static unsigned state;
static unsigned char text[TEXT_LENGTH + 1];
static unsigned char pattern[MAX_PATTERN + 1];

static unsigned next_random(void) {
  state = state * 1664525u + 1013904223u;
  return state >> 16;
}

/* Folds the position of every match into one number. */
static unsigned search(const unsigned char *haystack, const unsigned char *needle) {
  unsigned sum = 0;

  for (int i = 0; haystack[i]; i++) {
    int j = 0;

    while (needle[j] && haystack[i + j] == needle[j])
      j++;
    if (!needle[j])
      sum = sum * 31u + (unsigned)i + 1u;
  }
  return sum;
}

int main(void) {
  unsigned sum = 0;

  state = seed;
  for (int i = 0; i < TEXT_LENGTH; i++)
    text[i] = (unsigned char)('a' + (next_random() >> 13));
  for (int round = 0; round < PATTERNS; round++) {
    int length = MAX_PATTERN - (round & 3);
    int start = (int)(next_random() >> 4);

    for (int i = 0; i < length; i++)
      pattern[i] = text[start + i];
    pattern[length] = 0;
    sum = sum * 31u + search(text, pattern);
  }
  return (int)(sum & 0x7fffffffu);
}
