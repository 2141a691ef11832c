// Pointer chasing and the heap: builds, searches and frees a binary tree.
#include "random.h"
#include <stdlib.h>

typedef struct Tree {
  struct Tree *left, *right;
  unsigned key;
} Tree;

static Tree **find(Tree **at, unsigned key) {
  while (*at && (*at)->key != key)
    at = key < (*at)->key ? &(*at)->left : &(*at)->right;
  return at;
}

static unsigned drain(Tree *tree) {
  if (!tree)
    return 1;
  unsigned sum = drain(tree->left) * 3 + tree->key;
  sum += drain(tree->right);
  free(tree);
  return sum;
}

int main(void) {
  unsigned sum = 0;
  for (int round = 0; round < 3; round++) {
    Tree *root = NULL;
    for (int i = 0; i < 2500; i++) {
      unsigned key = next() & 1023;
      Tree **at = find(&root, key);
      if (!*at && i < 700 && (*at = calloc(1, sizeof **at)))
        (*at)->key = key;
      sum += *at != NULL;
    }
    sum += drain(root);
  }
  return (int)(sum >> 1);
}
