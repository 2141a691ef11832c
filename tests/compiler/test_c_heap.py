"""C's heap when it is full, and when blocks change size."""
import pytest

from compiling import build
from tools import MODELS, simulate

HEAD = "".join(f"#include <{name}.h>\n"
               for name in "assert errno stdint stdio stdlib string".split())
pytestmark = pytest.mark.parametrize("model", MODELS)


def run(folder, model, source):
    return simulate(build(folder, HEAD + source, "-O2"), model)


@pytest.mark.parametrize("size", [8, 100, 5000])
def test_a_full_heap_can_be_reported_again_and_again(model, size, tmp_path):
    done = run(tmp_path, model, r"""
        __attribute__((noinline)) void report(int round) {
          char text[round * 30 + 40];
          snprintf(text, sizeof text, "%%d %%.1f", round, round / 2.0);
          fprintf(stdout, "%%s\n", text);
        }
        int main(void) {
          while (malloc(1 << 18)) {} // most of the vm's heap
          for (int round = 0; round < 30; round++) {
            for (int size = %d; size; size /= 2)
              while (malloc(size)) {}
            assert(errno == ENOMEM);
            report(round);
          }
        }""" % size)
    assert done.stdout.decode() == "".join(f"{n} {n / 2}\n" for n in range(30))


def test_every_refusal_has_its_number(model, tmp_path):
    done = run(tmp_path, model, f"enum {{ TOO_MUCH = {1 << 30 if model == 'vm' else 65000} }};" """
        #define REFUSED(call, why) errno = 0, assert(!(call) && errno == why)
        int main(void) {
          char *kept = strcpy(malloc(5), "kept");
          void *block = kept;
          REFUSED(malloc(SIZE_MAX), ENOMEM);
          REFUSED(calloc(1 << 16, 1 << 16), ENOMEM);
          REFUSED(realloc(kept, SIZE_MAX - 3), ENOMEM);
          REFUSED(realloc(kept, TOO_MUCH), ENOMEM);
          REFUSED(aligned_alloc(64, TOO_MUCH + 5000), ENOMEM);
          REFUSED(aligned_alloc(1 << 20, 8), ENOMEM);
          REFUSED(aligned_alloc(24, 48), EINVAL);
          assert(posix_memalign(&block, 2, 8) == EINVAL && posix_memalign(&block, 8, -1) == ENOMEM);
          return strcmp(block, "kept");
        }""")
    assert done.report.get("exit_code") == 0, done.stderr


def test_blocks_are_aligned(model, tmp_path):
    done = run(tmp_path, model, """int main(void) {
          for (size_t alignment = 32768; alignment >= 4; alignment /= 2) {
            char *plain = malloc(alignment % 13), *block = aligned_alloc(alignment, 100);
            assert(block && (uintptr_t)block % alignment == 0 && !block[99]);
            assert((uintptr_t)plain % _Alignof(max_align_t) == 0);
            free(block), free(plain);
          }
          return !malloc(58000);
        }""")
    assert done.report.get("exit_code") == 0, done.stderr


def test_a_block_too_large_to_copy_changes_size(model, tmp_path):
    done = run(tmp_path, model, """int main(void) {
          char *block = memset(malloc(40000), 1, 40000), *next = malloc(5000), *last = malloc(8);
          assert((block = realloc(block, 30001)) && block[30000]);
          free(next);
          assert((block = realloc(block, 44000)) && block[30000]);
          free(last);
          assert((block = realloc(block, 55000)) && !memchr(block + 30001, 1, 55000 - 30001));
          while (malloc(0)) {}
          for (int i = 0; i < 2000; i++)
            assert((block = realloc(block, 1000 - i / 2)));
        }""")
    assert done.report.get("exit_code") == 0, done.stderr


def test_random_changes_keep_contents_and_lose_no_room(model, tmp_path):
    done = run(tmp_path, model, """unsigned char *blocks[24];
        int sizes[24];
        int main(void) {
          for (int round = 0; round < 1500; round++) {
            int i = rand() % 24, size = rand() % (rand() % 4 ? 130 : 900);
            unsigned char *block = blocks[i] = realloc(blocks[i], size);
            for (int k = 0; k < size; k++)
              assert(block[k] == (k < sizes[i] ? i + 1 : 0));
            memset(block, i + 1, sizes[i] = size);
          }
          for (int i = 0; i < 24; i++)
            free(blocks[i]);
          return !malloc(58000);
        }""")
    assert done.report.get("exit_code") == 0, done.stderr


def test_a_local_with_no_label_says_so(model, tmp_path):
    done = run(tmp_path, model, """int *volatile seen;
        void dig(void) { int local; seen = &local; dig(); seen = &local; }
        int main(void) { while (malloc(1)) {} dig(); }""")
    assert done.report["trap"] == "ALLOC_PTRCTRL_ERR"
    assert b"too many objects are alive" in done.stderr
