"""Ordinary programs print just what a 32-bit host build of them prints."""
import subprocess

import pytest

from compiling import LEVELS, build, run_on_host
from tools import MODELS, ROOT, simulate

PROGRAMS = sorted((ROOT / "tests/compiler/programs").glob("*.c"))
CSMITH_SEEDS = [3, 4, 12]


def check_against_host(folder, source, *options, models=MODELS):
    host = run_on_host(folder, source, *options)
    assert host.stdout
    for level in [*LEVELS, "-Os"]:
        image = build(folder, source, level, "-w", *options)
        for model in models if level in LEVELS else ["vm"]:
            done = simulate(image, model)
            assert done.stderr == host.stderr, (level, model)
            assert done.stdout.splitlines() == host.stdout.splitlines(), (level, model)
            assert done.returncode == host.returncode, (level, model)


@pytest.mark.parametrize("source", PROGRAMS, ids=lambda path: path.stem)
def test_program(source, tmp_path):
    check_against_host(tmp_path, source)


@pytest.mark.parametrize("seed", CSMITH_SEEDS)
def test_csmith(seed, tmp_path):
    subprocess.run(["csmith", "--seed", str(seed), "--no-argc", "--no-packed-struct",
                    "--max-funcs", "4", "-o", "random.c"], cwd=tmp_path, check=True)
    check_against_host(tmp_path, tmp_path / "random.c", "-I/usr/include/csmith")


def test_an_interpreter_too_tangled_for_llvms_loop_passes(tmp_path):
    """It has more live values than registers, too."""
    kept = range(80)
    cases = "".join(f"case {n}: if (a & {1 << n % 7}) stack[a % 9] += x{n % 80};"
                    f" else x{n * 7 % 80} ^= mix(a + stack[{n % 9}]); break;\n" for n in range(600))
    (tmp_path / "a.c").write_text(f"""#include <stdio.h>
        unsigned stack[9];
        __attribute__((noinline)) unsigned mix(unsigned a) {{ return a * 69069 >> 3; }}
        int main(void) {{
          unsigned a = 1{"".join(f", x{n} = {n}" for n in kept)};
          for (int i = 0; i < 2000; i++)
            switch ((a = mix(a) + i) % 600) {{ {cases} }}
          printf("%u\\n", stack[0]{"".join(f" + x{n}" for n in kept)});
        }}""")
    check_against_host(tmp_path, tmp_path / "a.c", models=["vm"])


@pytest.mark.parametrize("model", MODELS)
def test_ray_tracer_draws_what_the_host_draws(model, tmp_path):
    source, size = ROOT / "docs/examples/raytracer.c", ["-DWIDTH=12", "-DHEIGHT=9"]
    simulate(build(tmp_path, source, "-O2", *size), model, "--frame", tmp_path / "frame.ppm")
    picture = (tmp_path / "frame.ppm").read_bytes()
    assert picture == run_on_host(tmp_path, source, *size).stdout
    assert len(set(picture)) > 50


@pytest.mark.parametrize("model", MODELS)
def test_heap_has_limits_and_is_reused(model, tmp_path):
    scale = 1 << 14 if model == "vm" else 1
    image = build(tmp_path, """#include <assert.h>
        #include <stdlib.h>
        int fill(int size) {
          int count = 0;
          void **last = NULL;
          for (void **block; (block = malloc(size)); last = block, count++) {
            assert(!block[0] && !block[size / 4 - 1]);
            block[size / 4 - 1] = block;
            block[0] = last;
          }
          for (void **next; last; last = next)
            next = *last, free(last);
          return count;
        }
        int main(void) {
          for (int round = 0; round < 3; round++)
            assert(fill(8) >= 900 && fill(1000 * SCALE) >= 55 && fill(32768 * SCALE) == 1);
          return malloc(-1) || malloc(70000 * SCALE) || calloc(1 << 16, 1 << 16);
        }""", "-O2", f"-DSCALE={scale}")
    assert simulate(image, model).report.get("exit_code") == 0


@pytest.mark.parametrize("model", MODELS)
def test_named_files_and_standard_input(model, tmp_path):
    image = build(tmp_path, r"""#include <stdio.h>
        int main(int argc, char **argv) {
          FILE *in = fopen(argv[1], "r"), *out = fopen(argv[2], "w");
          int factor, n;
          scanf("%d", &factor);
          while (fscanf(in, "%d", &n) == 1)
            fprintf(out, "%d\n", n * factor);
          printf("%d %d %d", argc, !fopen("other", "w"), !fopen(argv[3], "r"));
        }""")
    (tmp_path / "in").write_text(" ".join(map(str, range(100))))
    done = simulate(image, model, arguments=["in", "out", "absent"], stdin=b"3\n", cwd=tmp_path)
    assert done.stdout == b"4 1 1"
    assert (tmp_path / "out").read_text() == "".join(f"{3 * n}\n" for n in range(100))
    assert not (tmp_path / "other").exists()


def test_a_gap_in_a_rewritten_file_is_zeros(tmp_path):
    image = build(tmp_path, r"""#include <stdio.h>
        int main(int argc, char **argv) {
          FILE *file = fopen(argv[1], "w");
          fputs("secret", file), freopen(argv[1], "w", file);
          fseek(file, 3, SEEK_SET), fputc('x', file);
        }""")
    simulate(image, "vm", arguments=["out"], cwd=tmp_path)
    assert (tmp_path / "out").read_bytes() == b"\0\0\0x"


def test_redirected_and_temporary_files(tmp_path):
    image = build(tmp_path, r"""#include <stdio.h>
        int main(int argc, char **argv) {
          FILE *held = tmpfile();
          freopen(argv[1], "r", stdin), freopen(argv[2], "w", stdout);
          for (int c; (c = getchar()) != EOF;)
            fputc(c + 1, held);
          rewind(held);
          puts(fgets((char[9]){0}, 9, held));
          return fclose(held) || fclose(stdin) || !remove("other");
        }""")
    (tmp_path / "in").write_text("HAL")
    assert simulate(image, "vm", arguments=["in", "out"], cwd=tmp_path).returncode == 0
    assert (tmp_path / "out").read_text() == "IBM\n"


@pytest.mark.parametrize("level", LEVELS)
def test_functions_that_were_not_declared(level, tmp_path):
    image = build(tmp_path, r"""main() {
          char *text = strcpy(malloc(9), "old");
          printf("%s %d %.1f\n", text, strlen(text), 2.5);
          return __builtin_constant_p(*(int *)0);
        }""", level, "-w")
    done = simulate(image, "vm")
    assert (done.stdout, done.returncode) == (b"old 3 2.5\n", 0)
