"""For gdb: runs an executable, and prints each of the launcher's functions when the main thread first enters it.

The addresses come in $FUNCTIONS, a file with one to a line. gdb's own breakpoints would take minutes to set.
"""
import os

import gdb

TRAP = b"\xcc"

gdb.execute("handle SIGSEGV nostop noprint pass")
gdb.execute("starti")
process = gdb.selected_inferior()
with open(os.environ["FUNCTIONS"]) as lines:
    first_bytes = {address: bytes(process.read_memory(address, 1)) for address in map(int, lines)}
for address in first_bytes:
    process.write_memory(address, TRAP)
gdb.execute("catch syscall exit_group")
gdb.execute("continue")
while (address := int(gdb.parse_and_eval("$pc")) - len(TRAP)) in first_bytes:
    # The others start only because this slows the run.
    if gdb.selected_thread().num == 1:
        print("entered", address)
    process.write_memory(address, first_bytes[address])
    gdb.execute(f"set $pc = {address}")
    gdb.execute("continue")
