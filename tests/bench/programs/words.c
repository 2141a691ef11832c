// Strings: counts words in a hash table.
#include "random.h"
#include <string.h>

// NOLINTBEGIN(clang-analyzer-security.insecureAPI.strcpy): these are what is measured

static struct {
  char text[12];
  int count;
} table[1024];

static int *count_of(const char *word) {
  unsigned at = 5381;
  for (const char *c = word; *c; c++)
    at = at * 33 + *c;
  while (table[at %= 1024].count && strcmp(table[at].text, word) != 0)
    at++;
  if (!table[at].count)
    strcpy(table[at].text, word);
  return &table[at].count;
}

int main(void) {
  static const char *const parts[] = {"con", "de", "in", "ter", "ma", "tion", "al", "ly"};
  unsigned sum = 0;
  for (int i = 0; i < 4000; i++) {
    char word[12];
    unsigned choice = next();
    strcat(strcat(strcpy(word, parts[choice % 5]), parts[choice >> 8 & 7]),
           parts[choice >> 16 & 7]);
    sum = sum * 3 + ++*count_of(word) + strlen(word);
  }
  return (int)(sum >> 1);
}
// NOLINTEND(clang-analyzer-security.insecureAPI.strcpy)
