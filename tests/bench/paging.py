"""Programs that are larger than the chip, on the RTL, in cycles."""
from pathlib import Path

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


def figures(name: str) -> list[int]:
    image = scratch("large.bin")
    tool("osecpu-cc", "-O2", Path(__file__).parent / "beyond" / name, "-o", image, tries=1)
    simulate(image)
    return [int(word) for word in scratch("messages").read_text().split()]


def main() -> None:
    small, large = times(40), times(110)
    row("A page that is read from the flash", f"{(large[0] - large[1]) // PAGES}")
    row("The first jump from one place to a page that is there", f"{(large[2] - large[3]) // 10}")
    row("Code that fits, against the same code resident", f"{large[5] / small[5]:.2f} times")
    row("A loop through more than fits, for each function",
        f"{large[7] // 110}, against {small[7] // 40}")

    few, many, miss, churn = (figure / 100 for figure in figures("objects.c"))
    row("A step through a list of 900 objects; of 2,500", f"{few:.1f}; {many:.1f}")
    row("An object that misses", f"{miss:.0f}")
    row("malloc and free with 2,500 objects alive", f"{churn:.0f}")

    same, two, in_turn, far = (figure // 100 for figure in figures("constants.c"))
    row("A constant whose line is there; with two readers", f"{same}; {two}")
    row("Each byte in turn; a new line each time", f"{in_turn}; {far}")

    freed, freed_alive, resized, resized_alive = figures("heap.c")
    row("Of 6,000 random frees and mallocs, those that fail", f"{freed}, from {freed_alive} bytes")
    row("The same with realloc", f"{resized}, from {resized_alive} bytes")
