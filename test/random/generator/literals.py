"""Constants, most of them at the edges of their types."""
from .model import NARROW, Program

CORNERS = {
    "int": "0 1 -1 2 3 7 -8 10 31 32 33 63 64 127 128 255 -129 32767 32768 65535 65536 16777217 0x40000000 0x7ffffffe "
           "0x7fffffff 0x80000000 0x80000001".split(),
    "long": "0L 1L -1L 2L 7L -10L 63L 64L 0x7fffffffL 0x80000000L -0x80000001L 0xffffffffL 0x100000000L "
            "0x20000000000001L 0x4000004000000001L Long.MAX_VALUE Long.MIN_VALUE 0x8000000000000001L".split(),
    "float": "0f -0f 1f -1f 0.5f -0.5f 0.49999997f 2f 2.5f 0.1f 0x1p24f 0x1p31f -0x1p31f 0x1p63f Float.NaN "
             "Float.MIN_VALUE Float.MIN_NORMAL Float.MAX_VALUE Float.POSITIVE_INFINITY Float.NEGATIVE_INFINITY".split(),
    "double": "0d -0d 1d -1d 0.5 -0.5 0.49999999999999994 2d 2.5 0.1 2147483647.5 -2147483648.5 0x1p53 0x1p63 -0x1p63 "
              "1e-46 1e39 Double.NaN Double.MIN_VALUE Double.MAX_VALUE Double.POSITIVE_INFINITY "
              "Double.NEGATIVE_INFINITY".split(),
    "boolean": ["true", "false"],
}


def literal(program: Program, kind: str) -> str:
    if kind in NARROW:
        return f"(({kind}) {literal(program, 'int')})"
    if kind == "boolean" or program.chance(0.65):
        text = program.pick(*CORNERS[kind])
    elif kind == "int":
        text = hex(program.random.getrandbits(program.pick(4, 8, 32)))
    elif kind == "long":
        text = f"{program.random.getrandbits(program.pick(4, 33, 64)):#x}L"
    else:
        text = f"{program.random.uniform(-100, 100):.3f}{kind[0]}"
    return f"({text})" if text.startswith("-") else text
