"""For gdb: runs an executable, and prints each of some functions when it is first entered.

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
    print("entered", address)
    process.write_memory(address, first_bytes[address])
    gdb.execute(f"set $pc = {address}")
    gdb.execute("continue")
