#include "front/cc/graph/accesses.h"

static const Node *object_of(const Node *pointer) {
  for (int depth = 0; depth < 8; depth++)
    if (pointer->kind == N_ADVANCE)
      pointer = pointer->in[0];
    else if (pointer->kind == N_PHI && pointer->count == 2)
      for (int i = 0; i < 2 && pointer->kind == N_PHI && pointer->count == 2; i++)
        if (pointer->in[i]->kind == N_ADVANCE && pointer->in[i]->in[0] == pointer)
          pointer = pointer->in[!i];
  return pointer;
}

static bool is_in_frame(const Node *access) {
  return access->kind == N_GET || access->kind == N_PUT;
}

static bool is_indexed(const Node *access) {
  return access->kind == N_LOAD && access->count == 2;
}

typedef struct {
  const Node *base; // or NULL for the frame
  int64_t offset;
  int bytes;
} Span;

static Span span_of(const Node *access) {
  Span span = {is_in_frame(access) ? NULL : access->in[0], access->value,
               type_bits(access->type) / 8};
  if (span.base && span.base->kind == N_ADVANCE && !span.base->mode &&
      is_immediate(span.base->in[1])) {
    span.offset += span.base->in[1]->value;
    span.base = span.base->in[0];
  }
  return span;
}

bool have_same_bytes(const Node *a, const Node *b) {
  Span x = span_of(a), y = span_of(b);
  return x.base == y.base && x.offset == y.offset && x.bytes == y.bytes && !is_indexed(a) &&
         !is_indexed(b);
}

bool may_overlap(const Node *a, const Node *b) {
  if (!a->type || !b->type || is_in_frame(a) != is_in_frame(b))
    return false;
  if (!stores(b) && a->family && b->family && a->family != b->family) // a store may change the type
    return false;
  Span x = span_of(a), y = span_of(b);
  if (x.base == y.base && !is_indexed(a) && !is_indexed(b))
    return x.offset < y.offset + y.bytes && y.offset < x.offset + x.bytes;
  const Node *first = object_of(a->in[0]), *second = object_of(b->in[0]);
  return first->kind != N_ADDRESS || second->kind != N_ADDRESS || first->value == second->value;
}
