"""Programs that are larger than the chip, on the RTL, in cycles."""
from large import DECLARATIONS, HEADERS, functions
from measure import row, scratch, simulate, tool

PAGES = 50
TIMED = HEADERS + DECLARATIONS + f"""
#define TEN(x) x x x x x x x x x x
#define APART __attribute__((noinline))
volatile int sink;
unsigned f9(unsigned, int);
APART void calls(int wanted) {{ if (wanted) {{ TEN(f9(0, 0);) }} }}
APART void straight(void) {{ {"sink = 0;" * 63 * PAGES} }}
#define TIME(x) ({{ unsigned start = ose_cycles(); x; (unsigned)ose_cycles() - start; }})
APART unsigned run(int which) {{
  return which == 0 ? TIME(straight()) : which == 1 ? TIME(calls(sink + 1))
       : which == 2 ? TIME(all[0](1, 30)) : TIME(all[0](1, COUNT - 1));
}}
int main(void) {{
  calls(sink), f9(0, 0);
  for (volatile int i = 0; i < 8; i++) fprintf(stderr, "%u ", run(i / 2));
}}"""


def times(count: int) -> list[int]:
    """Of each job, the first time and the second."""
    image = scratch("paged.bin")
    tool("osecpu-cc", "-O2", f"-DCOUNT={count}", scratch("timed.c", TIMED),
         scratch("bulk.c", functions(count)), "-o", image, tries=1)
    simulate(image)
    return [int(word) for word in scratch("messages").read_text().split()]


def main() -> None:
    small, large = times(40), times(110)
    row("A page that is read from the flash", f"{(large[0] - large[1]) // PAGES}")
    row("The first jump from one place to a page that is there", f"{(large[2] - large[3]) // 10}")
    row("Code that fits, against the same code resident", f"{large[5] / small[5]:.2f} times")
    row("A loop through more than fits, for each function",
        f"{large[7] // 110}, against {small[7] // 40}")
