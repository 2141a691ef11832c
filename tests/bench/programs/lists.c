// Pointer chasing: merge sort and walks of a linked list.
#include "random.h"

enum { COUNT = 2000 };

typedef struct Link {
  struct Link *next;
  unsigned key;
} Link;

static Link links[COUNT];

static Link *merge(Link *a, Link *b) {
  Link head, *tail = &head;
  while (a && b)
    if (a->key <= b->key)
      tail = tail->next = a, a = a->next;
    else
      tail = tail->next = b, b = b->next;
  tail->next = a ? a : b;
  return head.next;
}

static Link *sort(Link *list) {
  if (!list || !list->next)
    return list;
  Link *slow = list;
  for (Link *fast = list->next; fast && fast->next; fast = fast->next->next)
    slow = slow->next;
  Link *second = slow->next;
  slow->next = 0;
  return merge(sort(list), sort(second));
}

int main(void) {
  unsigned sum = 0;
  for (int round = 0; round < 2; round++) {
    for (int i = 0; i < COUNT; i++)
      links[i] = (Link){i + 1 < COUNT ? &links[i + 1] : 0, next()};
    Link *list = sort(links);
    for (int walk = 0; walk < 20; walk++)
      for (Link *link = list; link; link = link->next)
        sum += link->key ^ sum >> 3;
  }
  return (int)(sum >> 1);
}
