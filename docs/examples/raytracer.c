// A ray tracer in single-precision floats: spheres on a chequered floor, with shadows, highlights
// and mirrors. Built for the host, it writes the same picture to standard output as a PPM.
#include <math.h>
#include <stddef.h>

#ifndef WIDTH
#define WIDTH 320
#define HEIGHT 240
#endif

#ifdef __OSECPU__
#include <osecpu.h>
#define open_picture() ose_open_window(WIDTH, HEIGHT, 0)
#define put_pixel(x, y, r, g, b) ose_draw_point(OSE_SET, (r) << 16 | (g) << 8 | (b), x, y)
#else
#include <stdio.h>
#define open_picture() printf("P6\n%d %d\n255\n", WIDTH, HEIGHT)
#define put_pixel(x, y, r, g, b) printf("%c%c%c", r, g, b)
#endif

typedef struct {
  float x, y, z;
} Vector;
typedef struct {
  Vector centre, colour;
  float radius, mirror;
} Sphere;

enum { MOST_BOUNCES = 4 };

static const Sphere spheres[] = {
    {{0, 1, 5}, {0.8F, 0.8F, 0.9F}, 1, 0.75F},
    {{-1.7F, 0.7F, 4}, {0.9F, 0.1F, 0.1F}, 0.7F, 0.2F},
    {{1.5F, 0.5F, 3.6F}, {0.1F, 0.3F, 0.9F}, 0.5F, 0.25F},
    {{-0.2F, 0.3F, 3}, {1, 0.7F, 0.1F}, 0.3F, 0.15F},
};
static const Vector sun = {-0.48F, 0.64F, -0.6F}, white = {1, 1, 1};

static Vector add(Vector a, Vector b) {
  return (Vector){a.x + b.x, a.y + b.y, a.z + b.z};
}
static Vector sub(Vector a, Vector b) {
  return (Vector){a.x - b.x, a.y - b.y, a.z - b.z};
}
static Vector scale(Vector a, float k) {
  return (Vector){a.x * k, a.y * k, a.z * k};
}
static float dot(Vector a, Vector b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
static Vector mix(Vector a, Vector b, float share) {
  return add(a, scale(sub(b, a), share));
}

// The nearest sphere within *distance, which it shortens; or NULL.
static const Sphere *nearest(Vector from, Vector way, float *distance) {
  const Sphere *found = NULL;
  for (const Sphere *s = spheres; s < spheres + sizeof spheres / sizeof *spheres; s++) {
    Vector offset = sub(s->centre, from);
    float along = dot(offset, way);
    if (along <= 0)
      continue;
    float square = along * along - dot(offset, offset) + s->radius * s->radius;
    float entry = square > 0 ? along - sqrtf(square) : *distance;
    if (entry < *distance)
      *distance = entry, found = s;
  }
  return found;
}

static Vector sky(Vector way) {
  return mix((Vector){0.8F, 0.85F, 0.95F}, (Vector){0.1F, 0.25F, 0.7F}, way.y > 0 ? way.y : 0);
}

static Vector trace(Vector from, Vector way, int bounces) {
  const float horizon = 60;
  float distance = way.y < 0 ? -from.y / way.y : horizon;
  const Sphere *sphere = nearest(from, way, &distance);
  if (distance >= horizon)
    return sky(way);
  Vector point = add(from, scale(way, distance)), normal = {0, 1, 0}, colour;
  if (sphere) {
    normal = scale(sub(point, sphere->centre), 1 / sphere->radius);
    colour = sphere->colour;
  } else {
    colour = scale(white, ((int)(point.x + 100) + (int)(point.z + 100)) % 2 ? 0.85F : 0.1F);
  }
  point = add(point, scale(normal, 0.001F));
  Vector reflected = sub(way, scale(normal, 2 * dot(way, normal)));
  float light = dot(normal, sun), glint = dot(reflected, sun);
  if (light <= 0 || nearest(point, sun, &(float){horizon}))
    light = glint = 0;
  colour = scale(colour, 0.15F + 0.85F * light);
  if (bounces)
    colour = mix(colour, trace(point, reflected, bounces - 1), sphere ? sphere->mirror : 0.2F);
  for (int i = 0; i < 6 && glint > 0; i++)
    glint *= glint;
  return glint > 0 && sphere ? mix(colour, white, glint)
                             : mix(colour, sky(way), distance / horizon);
}

static int level(float light) {
  return light >= 1 ? 255 : light > 0 ? (int)(255 * sqrtf(light)) : 0;
}

int main(void) {
  open_picture();
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++) {
      int across = x - WIDTH / 2, up = HEIGHT / 3 - y;
      Vector way = {(float)across, (float)up, WIDTH * 0.85F};
      Vector colour =
          trace((Vector){0, 1.5F, 0}, scale(way, 1 / sqrtf(dot(way, way))), MOST_BOUNCES);
      put_pixel(x, y, level(colour.x), level(colour.y), level(colour.z));
    }
  return 0;
}
