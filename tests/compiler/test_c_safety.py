"""Each kind of memory error traps, at its own line. That line is the one marked with @."""
import pytest

from compiling import LEVELS, build
from tools import MODELS, simulate

PRELUDE = """
#include <assert.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
volatile int one = 1;
"""
OUTSIDE, DEAD, NO_POINTER = "PTR_RANGE_OVER", "DEAD_PTR", "TYP_MISMATCH"
STACK, FREE = "STACK_ALLOC_ERROR", "MFREE_ERROR"
USER = "struct User { char name[8]; int keys[2], admin; } user, users[2], *volatile u = &user;"

# The trap, what comes before main, and its body.
ERRORS = {
    "global overflow": (OUTSIDE, "int a[4], b[4];", "@a[4] = 1;"),
    "global underflow": (OUTSIDE, "int a[4], b[4];", "@return b[-one];"),
    "unread global": (OUTSIDE, "static int a[9];", "for (int i = 0; i <= 9; i++) @a[i] = i;"),
    "unwritten global": (OUTSIDE, "static int a[9];", "@return a[8 + one];"),
    "constant table": (OUTSIDE, "const int a[] = {1, 2};", "@return a[2];"),
    "scalar global": (OUTSIDE, "int a, b;", "b = 1; @(&a)[one] = 2;"),
    "local overflow": (OUTSIDE, "", "char a[5]; @a[5] = 1;"),
    "local underflow": (OUTSIDE, "", "int a[5]; @a[-one] = 1;"),
    "local in a loop": (OUTSIDE, "", "int a[3]; for (int i = 0; i < 4; i++) @a[i] = 0;"),
    "inlined overflow": (OUTSIDE, "static void f(int *p) { @p[2] = 1; }", "int a[2]; f(a);"),
    "unused load": (OUTSIDE, "", "int *p = malloc(4); @int x = p[1]; (void)x;"),
    "hoisted load": (OUTSIDE, "", "int *p = malloc(4), s = 0; for (int i = 0; i < 99; i++)"
                                  "@s = s * 3 + p[1]; \n return s;"),
    "aligned local": (OUTSIDE, "", "_Alignas(64) char a[300]; assert((int)a % 64 == 0);"
                                   "@a[299 + one] = 1;"),
    "vla": (OUTSIDE, "", "int a[one + 2]; @a[3] = 1;"),
    "alloca": (OUTSIDE, "", "char *p = alloca(3); @p[3] = 1;"),
    "heap overflow": (OUTSIDE, "", "char *p = malloc(7); @p[7] = 1; \n free(p);"),
    "heap underflow": (OUTSIDE, "", "char *p = malloc(8); @p[-1] = 1; \n free(p);"),
    "shrunk block": (OUTSIDE, "", "char *p = realloc(malloc(8), 2); @p[2] = 1;"),
    "memcpy": (OUTSIDE, "", "char a[8], b[12] = {0}; @memcpy(a, b, 12);"),
    "memcpy source": (OUTSIDE, "", "char a[99], b[3] = {0}; @memcpy(a, b, 3 + one);"),
    "memset": (OUTSIDE, "", "@memset(malloc(70), 0, 71);"),
    "strcpy": (OUTSIDE, "", "char a[4]; @strcpy(a, \"four\");"),
    "sprintf": (OUTSIDE, "", "char a[4]; @sprintf(a, \"%d\", 1234);"),
    "copying loop": (OUTSIDE, "", "char a[6], b[8] = {0}; for (int i = 0; i < 8 * one; i++)"
                                  "@a[i] = b[i];"),
    "swapping loop": (OUTSIDE, "char a[8], b[9];", "for (int i = 0; i < 9 * one; i++) {"
                                                   "@char t = a[i]; \n a[i] = b[i]; b[i] = t; }"),
    "pure function": (OUTSIDE, "__attribute__((pure)) int f(int *p) { @return p[4]; } int g[4];",
                      "f(g);"),
    "pooled local": (OUTSIDE, "void f(int n) { int a[3]; if (!n) return; f(n - 1);"
                              "@a[n + one] = 1; \n f(a[one]); }", "f(one + 1);"),
    "local made late": (DEAD, "int *volatile kept; __attribute__((noinline)) int f(int n) {"
                              "int a[2]; if (!n) return 0; kept = a; return kept[1]; }",
                        "f(0), f(one); @return *kept;"),
    "local of a recursion": (OUTSIDE, "void f(int *p, int n) { int a = 0, b = 0;"
                                      "if (n) f(&a, n - 1), f(&b, n - 1); else @p[1] = 1; }",
                             "f(0, 3 * one);"),
    "through a function pointer": (DEAD, "int *g; int keep(int *p) { g = p; return 0; }"
                                         "void no(int *p) {} void (*k[])(int *) = {no, keep};"
                                         "void f(void) { int x; k[one](&x); }",
                                   "f(); f(); @*g = 1;"),
    "missing argument": (OUTSIDE, "int f(int n, ...) { va_list v; va_start(v, n); va_arg(v, int);"
                                  "@return va_arg(v, int); }", "return f(1, 2);"),
    "use after free": (DEAD, "", "int *p = malloc(4); *p = 1; free(p); @return *p;"),
    "write after free": (DEAD, "", "int *p = malloc(4); free(p); @*p = 1;"),
    "use after reuse": (DEAD, "", "int *p = malloc(4);"
                                  "while (malloc(0)) {} free(p);"
                                  "for (int i = 0; i < 70; i++) free(malloc(4));"
                                  "malloc(4); @*p = 1;"),
    "use after return": (DEAD, "static int *f(void) { int x = 1; return &x; }", "@return *f();"),
    "kept after return": (DEAD, "int *g; static void f(void) { int x; g = &x; }", "f(); @*g = 1;"),
    "use after longjmp": (DEAD, "jmp_buf j; int *g; void f(void) { int x; g = &x; longjmp(j, 1); }",
                          "if (!setjmp(j)) f(); @*g = 1;"),
    "double free": (DEAD, "", "void *p = malloc(4); free(p); @free(p);"),
    "forged block": (FREE, "", "void **p = malloc(16); p[1] = p + 2; @free(p + 2);"),
    "forged global": (FREE, "void *volatile a[1], *volatile b[1];",
                      "a[0] = (void *)b; b[0] = (void *)a; @free((void *)b);"),
    "odd free": (FREE, "", "free(malloc(8)); char *p = malloc(8); @free(p + one);"),
    "stale free": (DEAD, "", "void *p = malloc(8); free(p); malloc(8); @free(p);"),
    "interior free": (FREE, "", "char *p = malloc(8); @free(p + 4);"),
    "free of a global": (FREE, "int g;", "@free(&g);"),
    "free of a local": (FREE, "", "int x[99]; @free(x);"),
    "realloc of a local": (FREE, "", "int x[99]; @return !realloc(x, 8);"),
    "wild goto": ("ABORT", "", "void *p[] = {&&a, &&b, p}; @goto *p[2 * one]; a: return 1; b:;"),
    "null": (NO_POINTER, "", "int *p = 0; @return *p;"),
    "null call": (NO_POINTER, "", "void (*f)(void) = 0; @f();"),
    "forged": (NO_POINTER, "int g;", "char s[12]; sprintf(s, \"%u\", (unsigned)&g);"
                                     "@*(int *)strtoul(s, 0, 10) = 1;"),
    "leap to a neighbour": (NO_POINTER, "char a[4], b[4];", "@a[one * (b - a)] = 1;"),
    "byte-edited": (NO_POINTER, "int g[2];", "int *p = g; *(char *)&p ^= 4; @*p = 1;"),
    "call through data": (NO_POINTER, "int g[2];", "@((void (*)(void))g)();"),
    "read of code": (NO_POINTER, "void f(void) {}", "@return *(int *)f;"),
    "string literal": ("BAD_ACCESS", "", "char *s = \"text\"; @s[0] = 'x';"),
    "endless recursion": (STACK, "@int f(int n) { return f(n + 1) + 1; }", "return f(0);"),
    "mutual recursion": (STACK, "@int g(int); int f(int n) { return g(n + 1) + 1; }"
                                "int g(int n) { return f(n) + 1; }", "return f(0);"),
    "bare recursion": (STACK, "@void f(void) { f(); }", "f();"),
    "deep locals": (STACK, "@void f(int n) { char a[999]; a[n & 1]++; if (n) f(n - 1); a[one]++; }",
                    "f(99999);"),
    "huge vla": (STACK, "", "@int a[one << 30]; a[0] = 1;"),
    "division": ("DIVISION_BY_ZERO", "", "@return 7 / (one - 1);"),
    "division in a loop": ("DIVISION_BY_ZERO", "", "for (int i = 0, d = one - 1; i < 99 * one; i++)"
                                                   "@one += i % d;"),
    "assert": ("ABORT", "", "@assert(one == 2);"),

    "cast callback": (OUTSIDE, "void no(int *p, int n) {} void poke(int *p) { @p[one] = 1; }"
                               "void (*k[])(int *, int) = {no, poke}; int f(int n) { int a, b;"
                               "k[0](&a, 0); k[one](&b, 0); return n ? f(n - 1) + a : b; }",
                      "f(one);"),
    "callback that takes a number": (DEAD, "long g; void keep(long n) { g = n; } void no(int *p) {}"
                                           "void (*k[])(int *) = {no, keep};"
                                           "void f(void) { int x; k[one](&x); }",
                                     "f(); @*(int *)g = 1;"),
    "callback of other words": (DEAD, "int *g; void keep(int a, int b, int *p) { g = p; }"
                                      "void no(double d, int *p) {}"
                                      "void (*k[])(double, int *) = {no, keep};"
                                      "void f(void) { int x; k[one](1, &x); }", "f(); @*g = 1;"),
    "kept from a list": (DEAD, "int *g; void keep(int n, ...) { va_list v; va_start(v, n);"
                               "g = va_arg(v, int *); } void f(void) { int x; keep(1, &x); }",
                         "f(); @*g = 1;"),
    "the result's own address": (DEAD, "typedef struct { int a[9]; } S; S *g;"
                                       "S f(void) { S s = {1}; g = &s; return s; }",
                                 "S t = f(); @g->a[0] = 2; \n return t.a[0];"),
    "unset pointer": (NO_POINTER, "int g; void f(int n) { int *p[2]; if (n) p[one] = &g;"
                                  "else @*p[one] = 1; }", "f(1); f(0);"),
    "no argument": (NO_POINTER, "int g; void f(int *a, int *b) { @*b = 1; }"
                                "void (*volatile k)() = f;", "k(&g, &g); k(&g);"),
    "no tenth argument": (NO_POINTER, "int g; void f(double a, double b, double c, double d,"
                                      "double e, int *p) { @*p = 1; } void (*volatile k)() = f;",
                          "k(1., 1., 1., 1., 1., &g); k(1., 1., 1., 1., 1.);"),
    "no argument in old C": (NO_POINTER, "int g; f(a, b) int *a, *b; { @*b = 1; }",
                             "f(&g, &g); f(&g);"),
    "no result": (NO_POINTER, "int g; int *f(int n) { if (n) return &g; }", "@*f(one - 1) = 1;"),
    "result of void": (NO_POINTER, "int g; void f(int *p) { *p = 1; } int *(*k)(int *) = f;",
                       "@*k(&g) = 2;"),

    "after its block": (DEAD, "", "int *p; { int x = 1; p = &x; } @return *p;"),
    "after its round": (DEAD, "", "int *p = &(int){0}; for (int i = 0; i < 2; i++) {"
                                  "int x = i; @*p = 1; \n p = &x; }"),
    "after its block, through a list": (DEAD, "long f(int n, ...) { va_list v; va_start(v, n);"
                                              "return n + va_arg(v, long); }",
                                        "char *p; { char x; p = (char *)f(4 * one, (long)&x - 4);"
                                        "*p = 1; } @*p = 2;"),
    "after a break": (DEAD, "", "char *p; for (;;) { char a[9]; p = a; if (one) break; } @*p = 1;"),
    "after a goto": (DEAD, "int *same(int *p) { return p; }",
                     "int *p; { int x; p = same(&x); if (one) goto out; x++; } out: @*p = 1;"),
    "vla after its block": (DEAD, "", "int *p; { int a[one]; p = a; } @*p = 1;"),
    "kept va_list": (DEAD, "va_list v; void f(int n, ...) { va_start(v, n); }",
                     "f(1, 2); @return va_arg(v, int);"),
    "returned va_list": (DEAD, "va_list f(int n, ...) { va_list v; va_start(v, n); return v; }",
                         "va_list v = f(1, 2); @return va_arg(v, int);"),
    "jump to the dead": (DEAD, "jmp_buf j; void f(void) { if (setjmp(j)) exit(0); }",
                         "f(); @longjmp(j, 1);"),
    "jump to nowhere": (NO_POINTER, "jmp_buf j;", "@longjmp(j, 1);"),

    "wrap by 4": (NO_POINTER, "int a[4];", "@return a[0x40000000 * one + 1];"),
    "wrap by 8": (NO_POINTER, "double a[4];", "@a[0x20000000 * one + 1] = 1;"),
    "wrap by 12": (NO_POINTER, "int a[9][3];", "@a[0x15555556 * one][0] = 1;"),
    "wrap downward": (NO_POINTER, "int a[4][16];", "@a[1 - 0x4000000 * one][0] = 1;"),
    "wrap by a large row": (NO_POINTER, "char a[2][16384];", "@a[0x40001 * one][0] = 1;"),
    "wrap of a product": (NO_POINTER, "int a[9];", "@a[0x20000001 * one * 2] = 1;"),
    "wrap in a loop": (NO_POINTER, "int a[9][4];", "for (int i = 0x10000000 * one, n = 0;"
                                                   "n < 8 * one; i++, n++) @a[i][0] = n;"),
    "wrap of a step": (NO_POINTER, "int a[9][4];", "for (unsigned i = 0, s = 0x10000001 * one, n ="
                                                   "3 * one; n--; i += s) @a[i][0] = n;"),
    "wrap of a count of rounds": (OUTSIDE, "int a[8];", "for (int i = 0, n = 0x40000004 * one;"
                                           "i < n; i++) @a[i] = puts(\"\");"),
    "wrap of an end": (OUTSIDE, "int a[8];", "for (int *p = a, *e = a + 0x40000002 * one;"
                                "p < e; p++) @*p = 1;"),
    "wrap of a constant": (OUTSIDE, "int a[4][16];", "int i = 0x4000001; @a[i][0] = 1;"),
    "wrap of a wide index": (OUTSIDE, "char a[4];", "@a[(long long)one << 32] = 1;"),

    "member": (OUTSIDE, USER, "@u->name[7 + one] = 1;"),
    "before a member": (OUTSIDE, USER, "@u->keys[-one] = 1;"),
    "member despite a promise": (OUTSIDE, USER, "unsigned i = 8 * one; __builtin_assume(i < 8);"
                                                "@u->name[i] = 1;"),
    "unreachable": ("ABORT", "", "if (one) @__builtin_unreachable();"),
    "member of a global": (OUTSIDE, USER, "@user.name[7 + one] = 1;"),
    "member at a constant": (OUTSIDE, USER, "@return user.name[8];"),
    "member of a local": (OUTSIDE, USER, "struct User l; for (int i = 0; i <= 8; i++)"
                                         "@l.name[i] = 1;"),
    "member of an element": (OUTSIDE, USER, "@users[1].name[7 + one] = 1;"),
    "member by a sum": (OUTSIDE, USER, "@*(u->keys + 1 + one) = 1;"),
    "member matrix": (OUTSIDE, "struct { int m[2][2], next; } s;", "@s.m[one][one + 1] = 1;"),
    "member of structures": (OUTSIDE, "struct { struct { int x, y; } a[2], next; } s;",
                             "@s.a[one + 1].y = 1;"),
    "member union": (OUTSIDE, "struct { int k; union { int n; char c[4]; } u; int next; } s;",
                     "@s.u.c[3 + one] = 1;"),
    "member in a copying loop": (OUTSIDE, USER, "for (int i = 0; i < 9 * one; i++)"
                                                "@u->name[i] = users[0].name[0] + i;"),
    "member by strcpy": (OUTSIDE, USER, "@strcpy(user.name, \"12345678\");"),
    "member by strcat": (OUTSIDE, USER, "strcpy(u->name, \"1234\"); @strcat(u->name, \"5678\");"),
    "member by strncpy": (OUTSIDE, USER, "@strncpy(u->name + one, \"\", 8);"),
    "member by memcpy": (OUTSIDE, USER, "@memcpy(user.name, users, 8 + one);"),
    "member by memset": (OUTSIDE, USER, "@memset(&u->keys[one], 0, 8);"),
    "member by sprintf": (OUTSIDE, USER, "@sprintf(u->name, \"%d\", 12345678);"),
    "member by snprintf": (OUTSIDE, USER, "@snprintf(u->name, 99, \"%8d\", 1);"),
    "member by sscanf": (OUTSIDE, USER, "@sscanf(\"1 12345678\", \"%*d %s\", u->name);"),
    "member by its address": (OUTSIDE, USER, "@memset(&u->name, 1, 8 + one);"),
    "member by a built-in": (OUTSIDE, USER, "@__builtin_memcpy(u->name, users, 8 + one);"),
    "member by fread": (OUTSIDE, USER, "FILE *f = fmemopen(users, 20, \"r\");"
                                       "@fread(user.name, 1, 9, f);"),
    "member by a width": (OUTSIDE, USER, "@sscanf(\"123456789\", \"%9c\", u->name);"),
    "member of a later element": (OUTSIDE, "struct { struct { char n[4]; int x; } a[2], z; } s;",
                                  "@strcpy(s.a[one + 1].n, \"\");"),
    "last member, but not of the whole": (OUTSIDE, "struct { struct { int k; char t[8]; } n;"
                                                   "int admin; } s, *volatile p = &s;",
                                          "@p->n.t[7 + one] = 1;"),
    "wrap of a variable row": (OUTSIDE, "", "int a[4 * one][4 * one]; @a[one << 30][0] = 1;"),
    "wrap of a count": (OUTSIDE, "int a[4];", "@fwrite(a, 4, 0x40000001, stdout);"),
    "before a va_list": (OUTSIDE, "int f(int n, ...) { va_list v; va_start(v, n);"
                                  "@return n ? ((int *)v)[-1] : 0; }", "f(0, 7, 8); f(1, 9);"),
    "member to strlen": (OUTSIDE, USER, "memset(u->name, 1, 8); @return strlen(u->name);"),
    "member to printf": (OUTSIDE, USER, "memset(u->name, 1, 8);"
                                        "@printf(\"%*d%s\", 1, 2, u->name);"),
    "member to memcpy": (OUTSIDE, USER, "@memcpy(users, u->name, 12);"),
}


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("name", ERRORS)
def test_error_traps(name, level, tmp_path):
    trap, before, body = ERRORS[name]
    text = f"{PRELUDE}{before}\nint main(void) {{\n{body}\nreturn 0; }}\n"
    image = build(tmp_path, text.replace("@", "\n"), level, "-w")
    for model in MODELS:
        report = simulate(image, model).report
        assert report.get("trap") == trap, model
        assert report["source"]["line"] == text[:text.index("@")].count("\n") + 2, model


@pytest.mark.parametrize("level", LEVELS)
def test_backtrace_names_each_call(level, tmp_path):
    image = build(tmp_path, """#include <string.h>
        volatile int size = 9;
        static void clear(char *p) { memset(p, 0, size); }
        __attribute__((noinline)) int descend(char *p, int n) {
          if (n) return descend(p, n - 1) / size;
          clear(p);
          return 0;
        }
        int (*volatile start)(char *, int) = descend;
        int main(void) { char a[8]; return start(a, 2); }""", level)
    for model in MODELS:
        done = simulate(image, model)
        frames = [(f["function"], f["line"]) for f in done.report["backtrace"] if "line" in f]
        assert frames == [("clear", 3), ("descend", 6), ("descend", 5), ("descend", 5),
                          ("main", 10)]
        assert b"main.c:3: trap: PTR_RANGE_OVER" in done.stderr
        assert b"static void clear" in done.stderr and b"main at " in done.stderr


@pytest.mark.parametrize("target, place", [("table + 2", b"byte 8 of 20 in 'table'"),
                                           ("malloc(7)", b"byte 0 of 7 in a heap block"),
                                           ("(void *)12345678", None)])
def test_a_pointer_that_lost_its_mark_is_named(target, place, tmp_path):
    image = build(tmp_path, f"""#include <stdlib.h>
        int table[5], *volatile copy;
        int main(void) {{
          int *volatile pointer = {target};
          for (int i = 0; i < 4; i++)
            ((volatile char *)&copy)[i] = ((volatile char *)&pointer)[i];
          return *copy;
        }}""", "-O2")
    for model in MODELS:
        done = simulate(image, model)
        assert done.report["trap"] == NO_POINTER
        assert (b"lost its mark" in done.stderr) == bool(place), done.stderr
        assert not place or place in done.stderr
