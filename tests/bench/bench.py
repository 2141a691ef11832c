"""Prints the figures of docs/reference/performance.md. Name parts to run only those."""
import importlib
import sys

PARTS = ["host_speed", "core_cycles", "firmware", "interfaces", "paging", "bytecode", "c_programs",
         "library", "levels", "mathematics", "growth"]

for name in sys.argv[1:] or PARTS:
    part = importlib.import_module(name)
    print(part.__doc__, flush=True)
    part.main()
