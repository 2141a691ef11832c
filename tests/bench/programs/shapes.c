// Small functions, called through a table and with structures by value.
#include "random.h"

enum { COUNT = 500 };

typedef struct {
  int x, y;
} Point;

typedef struct Shape {
  Point (*move)(const struct Shape *, Point);
  int size;
} Shape;

static Point slide(const Shape *shape, Point p) {
  return (Point){p.x + shape->size, p.y - shape->size};
}

static Point turn(const Shape *shape, Point p) {
  return (Point){shape->size - p.y, p.x};
}

static Point shrink(const Shape *shape, Point p) {
  return (Point){p.x / 2 + shape->size, p.y / 2};
}

static Point fold(const Shape *shape, Point p) {
  return p.x > p.y ? p : (Point){p.y, p.x ^ shape->size};
}

static Shape shapes[COUNT];

int main(void) {
  static Point (*const moves[])(const Shape *, Point) = {slide, turn, shrink, fold};
  for (int i = 0; i < COUNT; i++)
    shapes[i].move = moves[next() & 3], shapes[i].size = (int)(next() >> 22);
  Point p = {0, 0};
  unsigned sum = 0;
  for (int round = 0; round < 70; round++)
    for (int i = 0; i < COUNT; i++) {
      p = shapes[i].move(&shapes[i], p);
      sum += p.x ^ p.y;
    }
  return (int)(sum >> 1);
}
