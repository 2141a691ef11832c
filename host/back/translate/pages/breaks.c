#include "back/translate/pages/breaks.h"

#include "back/translate/emit/emit.h"

// A page break costs a loop a cycle each time round. That is weighed against unused words: it is
// worth LOOP_WEIGHT / n of them to keep a loop of n words whole.
enum { LOOP_WEIGHT = 1500, NEVER = 1 << 20, LONGEST_SEQUENCE = 4 };

static Native word_at(const Translator *t, int index) {
  return g_array_index(t->words, Native, index);
}

static void add_cost(int *steps, int first, int last, int cost) {
  steps[first] += cost;
  steps[last + 1] -= cost;
}

// What it costs to start a page with each word. A pointer to a nearby word stays in its page, with
// the few words after that: it is a return address, or the start of a CLAIM.
static int *find_costs(const Translator *t) {
  int count = (int)t->words->len, *costs = g_new0(int, count + LONGEST_SEQUENCE + 2);
  for (int i = 0; i < count; i++) {
    Native word = word_at(t, i);
    int distance = has_mark(word) ? index_of_mark(t, word.imm) - i : 0;
    if (word.op == N_POINT && distance > 0 && distance <= LONGEST_SEQUENCE)
      add_cost(costs, i + 1, distance == 1 ? i + LONGEST_SEQUENCE : i + distance, NEVER);
    if (native_is_branch(word.op) && distance < 0 && distance > -PAGE_WORDS)
      add_cost(costs, i + distance + 1, i, LOOP_WEIGHT / (1 - distance));
  }
  for (int i = 1; i <= count; i++)
    costs[i] += costs[i - 1];
  return costs;
}

static int words_needed(const Translator *t, int start, int end) {
  int needed = end - start + goes_on(word_at(t, end - 1));
  for (int i = start; i < end; i++)
    if (is_conditional_branch(word_at(t, i))) {
      int target = index_of_mark(t, word_at(t, i).imm);
      needed += target < start || target >= end;
    }
  return needed;
}

static int choose_end(const Translator *t, const int *costs, int start) {
  int count = (int)t->words->len, best = start + 1, least = INT_MAX;
  for (int end = MIN(start + PAGE_WORDS, count); end > start; end--) {
    int cost = end == count ? 0 : costs[end] + start + PAGE_WORDS - end;
    if (cost < least && words_needed(t, start, end) <= PAGE_WORDS)
      best = end, least = cost;
  }
  return best;
}

void break_into_pages(Translator *t, bool **is_resident) {
  int count = (int)t->words->len, marks = (int)t->marks->len;
  g_autofree int *costs = find_costs(t), *moved_to = g_new(int, count + 1);
  GArray *words = g_array_new(false, true, sizeof(Native));
  GArray *origins = g_array_new(false, false, sizeof(int));
  GArray *flags = g_array_new(true, true, sizeof(bool));
  for (int start = 0, end; start < count; start = end) {
    end = choose_end(t, costs, start);
    int page = (int)words->len;
    for (int i = start; i < end; i++)
      moved_to[i] = page + i - start;
    g_array_append_vals(words, &g_array_index(t->words, Native, start), end - start);
    g_array_append_vals(origins, &g_array_index(t->origins, int, start), end - start);
    g_array_append_vals(flags, *is_resident + start, end - start);
    if (goes_on(word_at(t, end - 1)) && end < count) {
      Mark next = new_mark(t);
      g_array_index(t->marks, int, next) = page + PAGE_WORDS;
      g_array_append_vals(words, &(Native){N_JUMP, .imm = next}, 1);
    }
    while (words->len % PAGE_WORDS)
      g_array_append_vals(words, &UNLINKED(0), 1);
    while (origins->len < words->len)
      g_array_append_vals(origins, &(int){PAGE_FILLER}, 1);
    g_array_set_size(flags, words->len);
  }
  moved_to[count] = count ? moved_to[count - 1] + 1 : 0;
  for (Mark mark = 0; mark < marks; mark++)
    g_array_index(t->marks, int, mark) = moved_to[index_of_mark(t, mark)];
  t->stubs_start = moved_to[t->stubs_start];
  g_array_unref(t->words);
  g_array_unref(t->origins);
  g_free(*is_resident);
  t->words = words;
  t->origins = origins;
  *is_resident = (bool *)g_array_free(flags, false);
}
