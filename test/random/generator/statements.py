"""Statements. Jumps are always conditional, so that javac finds nothing unreachable, and every loop ends."""
from dataclasses import replace

from .expressions import Expressions, operators
from .model import FLOATING, PRIMITIVE, USUAL_LENGTH, Lines, Scope, Variable, block

CAUGHT = ("RuntimeException", "RuntimeException", "Throwable", "ArithmeticException", "IndexOutOfBoundsException",
          "NullPointerException | ClassCastException", "IllegalStateException", "Failure")
# No array is longer, so a loop over one needs this many trips at most.
LONGEST_ARRAY = 71
WORK_CALL_DEPTH = 2
ENTRY_LOOP = "for (int turn = Batch.entryTurns(); turn > 0; turn--) continue;"


def mix(kind: str, value: str) -> str:
    """Adds a value to `h`, the checksum that every method keeps."""
    bits = {"float": f"Float.floatToIntBits({value})", "double": f"Double.doubleToLongBits({value})",
            "boolean": f"({value} ? 1 : 2)"}.get(kind, value if kind in PRIMITIVE else f"Values.hash({value})")
    return f"h = h * 31 + {bits};"


class Statements(Expressions):
    """`size` is about how many simple statements to write."""

    def sequence(self, scope: Scope, size: int) -> Lines:
        program = self.program
        scope = replace(scope, nesting=scope.nesting + 1)
        lines: Lines = []
        declared: list[Variable] = []
        while size > 0:
            if program.chance(0.2):
                declared.append(Variable(program.fresh("v"), program.any_kind()))
                lines.append(self.declaration(scope, declared[-1]))
                scope = scope.declaring(declared[-1])
            part = program.random.randint(1, size)
            lines += self.simple(scope) if part == 1 else self.compound(scope, part - 1)
            size -= part
            if program.wants_entry_loop and scope.call_depth == WORK_CALL_DEPTH and scope.nesting > 1:
                program.wants_entry_loop = False
                lines.append(ENTRY_LOOP)
        # With its fuel declared earlier, a loop's header can be where the paths of the statement before it meet.
        lines.sort(key=lambda line: not line.startswith("int fuel"))
        return lines + self.observations(scope, declared)

    def declaration(self, scope: Scope, variable: Variable) -> str:
        is_new = variable.kind not in PRIMITIVE and self.program.chance(0.5)
        value = self.allocation(scope, variable.kind, 0) if is_new else self.value(scope, variable.kind, 1)
        return f"{variable.kind} {variable.name} = {value};"

    def observations(self, scope: Scope, variables: list[Variable]) -> Lines:
        """Hashing an object makes it escape, so some are only read."""
        lines = []
        for variable in variables:
            if variable.kind in ("Cell", "Base") and self.program.chance(0.6):
                kind = self.program.kind()
                lines.append(mix(kind, f"{variable.name}.{kind}Field"))
            elif variable.kind == "Action" and scope.call_depth > 0:
                lines.append(mix("int", f"{variable.name}.apply((int) h)"))
            else:
                lines.append(mix(variable.kind, variable.name))
        return lines

    def simple(self, scope: Scope) -> Lines:
        program = self.program
        kind = program.kind()
        has_actions = scope.call_depth > 0 and "Action" in program.reference_kinds()
        return [program.one_of(
            (8, lambda: f"{self.assignment(scope, program.any_kind(), 2)};"),
            (4, lambda: mix(kind, self.value(scope, kind, program.pick(2, 3)))),
            (3 * has_actions, lambda: mix("int", self.dispatch(scope, 1))),
            (2 * bool(scope.labels), lambda: f"if ({self.condition(scope, 1)}) {program.pick('break', 'continue')} "
                                             f"{program.pick(*scope.labels)};"),
            (0.3, lambda: f"if ({self.rare_condition(scope)}) return {self.result(scope)};"),
            (program.weight("exceptions", 1.5), lambda: f"if ({self.rare_condition(scope)}) throw " + program.pick(
                "new IllegalStateException();", "new ArithmeticException(\"thrown\");", "Values.SHARED_FAILURE;",
                "new Failure();")),
            (program.weight("fields", 1), lambda: "Values.sharedCell.objectField = new Cell((int) h);"),
            (program.weight("arrays", 1.5), lambda: self.bulk_operation(scope)))]

    def rare_condition(self, scope: Scope) -> str:
        return f"({self.value(scope, 'int', 1)} & 7) == {self.program.random.randrange(1, 8)}"

    def result(self, scope: Scope) -> str:
        if scope.result not in PRIMITIVE or scope.result == "boolean":
            return self.value(scope, scope.result, 1)
        return f"({scope.result}) (h + {self.value(scope, scope.result, 1)})"

    def bulk_operation(self, scope: Scope) -> str:
        program = self.program
        kind = program.pick(*(each for each in program.reference_kinds() if each.endswith("[]")))
        source, target = self.reference(scope, kind, 0), self.reference(scope, kind, 0)
        if program.chance(0.2):
            return f"java.util.Arrays.fill({target}, {self.value(scope, kind[:-2], 1)});"
        start, end, count = (program.one_of((4, lambda: f"{self.value(scope, 'int', 0)} & 3"),
                                            (2, lambda: str(program.random.randrange(5))),
                                            (1, lambda: self.index(scope, 0))) for _ in range(3))
        return f"System.arraycopy({source}, {start}, {target}, {end}, {count});"

    def compound(self, scope: Scope, size: int) -> Lines:
        program = self.program
        return program.one_of(
            (2, lambda: self.branch(scope, size)),
            (5 * (scope.trips >= 4), lambda: self.loop(scope, size)),
            (program.weight("arrays", 4) * (scope.trips >= LONGEST_ARRAY), lambda: self.array_loop(scope, size)),
            (program.weight("arrays", 1.5) * (scope.trips >= LONGEST_ARRAY), lambda: self.wrapping_loop(scope, size)),
            (0.5 + program.weight("exceptions", 4), lambda: self.attempt(scope, size)),
            (program.weight("switches", 3), lambda: self.switch(scope, size)),
            (program.weight("locks", 3),
             lambda: block(f"synchronized ({self.reference(scope, 'Cell', 1)})", self.sequence(scope, size))))

    def branch(self, scope: Scope, size: int) -> Lines:
        other = self.program.random.randrange(size)
        lines = block(f"if ({self.condition(scope, 1)})", self.sequence(scope, size - other))
        return lines + (block("else", self.sequence(scope, other)) if other else [])

    def handler(self, scope: Scope, caught: str, size: int) -> Lines:
        name = self.program.fresh("e")
        rethrow = [f"if ({self.rare_condition(scope)}) throw {name};"] if self.program.chance(0.15) else []
        return block(f"catch ({caught} {name})",
                     [mix("long", f"Values.caught({name})"), *self.sequence(scope, size), *rethrow])

    def attempt(self, scope: Scope, size: int) -> Lines:
        program = self.program
        lines = block("try", self.sequence(scope, size))
        has_finally = program.chance(0.3)
        if not has_finally or program.chance(0.6):
            lines += self.handler(scope, program.pick(*CAUGHT), program.pick(0, 0, 1))
        return lines + (block("finally", self.simple(scope)) if has_finally else [])

    def switch(self, scope: Scope, size: int) -> Lines:
        program = self.program
        low = program.pick(0, 0, -3, 2 ** 31 - 8, -2 ** 31)
        value = self.value(scope, "int", 1)
        selector, keys = program.pick(
            (f"({value} & 7) + {low}", [str(low + offset) for offset in range(8)]),
            (value, [str(key) for key in (0, 1, -1, 2, 32, 255, 65536, 2 ** 31 - 1, -2 ** 31)]),
            (f"Values.WORDS[{value} & 3]", ['"Aa"', '"BB"', '""', '"word"', '"other"']))
        cases = [f"case {key}:" for key in program.random.sample(keys, min(size + 2, 5))]
        if program.chance(0.7):
            cases.insert(program.random.randrange(len(cases) + 1), "default:")
        body = []
        for number, case in enumerate(cases):
            statements = self.simple(scope) if number < size else [mix("int", str(number))]
            body += block(case, statements + ["break;"] * program.chance(0.7))
        return block(f"switch ({selector})", body)

    def loop(self, scope: Scope, size: int) -> Lines:
        program = self.program
        trips = min(scope.trips, program.pick(4, 8, 8, 16, 40))
        name, label, fuel = program.fresh("i"), program.fresh("loop"), program.fresh("fuel")
        kind, head, needs_fuel = program.one_of((5, lambda: self.counted_head(scope, name, trips)),
                                                (3, lambda: self.limit_head(scope, name, trips)),
                                                (1.5, lambda: self.odd_head(scope, name)),
                                                (2, lambda: ("", "", True)))
        inner = replace(scope, trips=scope.trips // trips, labels=(*scope.labels, label))
        if kind:
            inner = inner.declaring(Variable(name, kind, is_writable=needs_fuel))
        if kind == "int" and trips <= USUAL_LENGTH and not needs_fuel:
            inner = replace(inner, counters=(*scope.counters, name))
        body = self.sequence(inner, size) + ([mix(kind, name)] if kind and program.chance(0.4) else [])
        if not needs_fuel:
            return block(f"{label}: for ({kind} {head})", body)
        if kind:
            lines = block(f"{label}: for ({kind} {head})", [f"if (--{fuel} < 0) break;", *body])
        elif program.chance(0.5):
            lines = block(f"{label}: while ({fuel}-- > 0 && {self.condition(scope, 1)})", body)
        else:
            lines = block(f"{label}: do", body, f" while (--{fuel} > 0 && {self.condition(scope, 1)});")
        return [f"int {fuel} = {trips};", *lines]

    # A head is the counter's type, the rest of the `for`, and whether only a count of trips will end the loop.

    def counted_head(self, scope: Scope, name: str, trips: int) -> tuple[str, str, bool]:
        program = self.program
        stride = program.pick(1, 1, 1, 2, 3)
        bound = program.pick(str(trips), f"({self.value(scope, 'int', 1)} & {trips - 1})")
        start = program.pick(0, 0, 0, 1, -1)
        return program.pick("int", "int", "int", "long"), program.pick(
            f"{name} = {start}; {name} {program.pick('<', '<', '<=')} {bound}; {name} += {stride}",
            f"{name} = {bound} - 1; {name} {program.pick('>', '>=')} 0; {name} -= {stride}"), False

    def limit_head(self, scope: Scope, name: str, trips: int) -> tuple[str, str, bool]:
        """The counter runs up to an end of its type's range, and may wrap around."""
        program = self.program
        kind, box = program.pick(("int", "Integer"), ("int", "Integer"), ("long", "Long"), ("byte", "Byte"),
                                 ("short", "Short"), ("char", "Character"))
        edge, back, ahead, test = program.pick((f"{box}.MAX_VALUE", "-", "+", "<"), (f"{box}.MIN_VALUE", "+", "-", ">"))
        start = f"{name} = ({kind}) ({edge} {back} ({self.value(scope, 'int', 0)} & {trips - 1}))"
        if program.chance(0.25):
            return kind, f"{start}; {name} {program.pick(test, '!=')} {edge}; {name}{ahead * 2}", False
        limit = program.pick(edge, f"{edge} {back} 1", f"{edge} {back} ({self.value(scope, 'int', 0)} & 3)")
        stride = program.pick(1, 2, 3, 7, 2 ** 30)
        return kind, f"{start}; {name} {program.pick(test, test + '=', '!=')} {limit}; {name} {ahead}= {stride}", True

    def odd_head(self, scope: Scope, name: str) -> tuple[str, str, bool]:
        kind = self.numeric_kind()
        operator = self.program.pick(*operators(kind))
        start, limit = self.value(scope, kind, 0), self.value(scope, kind, 0)
        step = f"{name} {operator}= {self.operand(scope, kind, operator, 0)}"
        return kind, f"{name} = {start}; {name} {self.program.pick('<', '>=', '!=')} {limit}; {step}", True

    def array_loop(self, scope: Scope, size: int) -> Lines:
        """The kind of loop that loses its range checks and is vectorised, over arrays that may be the same one."""
        program = self.program
        element = program.pick(*program.elements)
        target, source, name, label = (program.fresh(prefix) for prefix in ("a", "a", "i", "loop"))
        arrays = [Variable(each, f"{element}[]", is_writable=False) for each in (target, source)]
        lines = [f"{each.kind} {each.name} = {self.reference(scope, each.kind, program.pick(0, 0, 1))};"
                 for each in arrays]
        inner = replace(scope.declaring(*arrays, Variable(name, "int", is_writable=False)),
                        trips=scope.trips // LONGEST_ARRAY, labels=(*scope.labels, label), counters=(name,))
        length = program.pick(f"{target}.length", f"{target}.length - 1", f"{source}.length",
                              f"Math.min({target}.length, {source}.length) - 1",
                              f"({self.value(scope, 'int', 0)} & 63)")
        stride = program.pick(1, 1, 1, 1, 2, 3)
        head = program.pick(f"{program.pick(0, 0, 1)}; {name} {program.pick('<', '<', '<=')} {length}; {name} +=",
                            f"{program.pick(0, 1)}; {name} < {length}; {name} +=",
                            f"{length} - 1; {name} {program.pick('>', '>=')} 0; {name} -=")
        index = program.pick(name, name, f"{name} + 1", f"{name} - 1", f"{source}.length - 1 - {name}", f"{name} >> 1",
                             f"{name} + ({self.variable(scope, 'int')} & 3)", f"{name} + {self.variable(scope, 'int')}")
        read = f"{source}[{index}]"
        operator = program.pick(*operators(element))
        total = self.place(scope, element, 0)
        body = [program.one_of(
            (4, lambda: f"{target}[{name}] = ({element}) ({read} {operator} "
                        f"{self.operand(inner, element, operator, 1)});"),
            (2, lambda: f"{target}[{name}] {program.pick(*operators(element)[:5])}= {read};"),
            (2, lambda: f"{total} {program.pick(*operators(element)[:5])}= {read};"),
            (element in ("int", "long", *FLOATING),
             lambda: f"{total} = Math.{program.pick('min', 'max')}({total}, {read});"),
            (1, lambda: f"if ({read} != {self.value(inner, element, 0)}) {target}[{name}] = {read};"))]
        if program.chance(0.15):
            # A collection may now come while only a pointer derived from the array is in use.
            body.append(f"Values.sharedCell.objectField = new Cell({name});")
        # Most stay simple enough to vectorise, and the statements come after them.
        extra = size - 1 if program.chance(0.35) else 0
        lines += block(f"{label}: for (int {name} = {head} {stride})", body + self.sequence(inner, extra))
        return lines + self.sequence(scope, size - 1 - extra)

    def wrapping_loop(self, scope: Scope, size: int) -> Lines:
        """Its step or its bound is extreme, and if the counter wraps around only a range check will end it."""
        program = self.program
        element = program.pick(*program.elements)
        array, name = program.fresh("a"), program.fresh("i")

        def few() -> str:
            return program.pick(str(program.random.randrange(12)), f"({self.value(scope, 'int', 0)} & 15)")

        top, bottom = "Integer.MAX_VALUE", "Integer.MIN_VALUE"
        huge = program.pick(f"{top} - {program.random.randrange(12)}", "1 << 30", "0x60000000")
        small = program.pick("1", "2", "3", "4", "7", f"({self.variable(scope, 'int')} & 3) + 1")
        seen = program.pick(name, name, f"{name} + 1", f"{name} + 3", f"{name} - 2")
        less, more = program.pick(("<", ">"), ("<", ">"), ("<=", ">="))
        head, index = program.pick(
            (f"{few()}; {seen} {less} {program.pick(f'{array}.length', top, few())}; {name} += {huge}", name),
            (f"{few()}; {seen} {more} {program.pick(bottom, f'{bottom} + {few()}', '-1')}; {name} -= {huge}", name),
            (f"-{few()}; {seen} {more} {bottom} + {few()}; {name} -= {huge}", f"-{name}"),
            (f"{top} - {few()}; {seen} {less} {top} - {few()} / 4; {name} += {small}", f"{name} - ({top} - 15)"),
            (f"{bottom} + {few()}; {seen} {more} {bottom} + {few()} / 4; {name} -= {small}", f"{name} - {bottom}"))
        loop = block(f"for (int {name} = {head})", [mix(element, f"{array}[{index}]")])
        return [f"{element}[] {array} = {self.reference(scope, element + '[]', 0)};", *block("try", loop),
                *self.handler(scope, "IndexOutOfBoundsException", 0), *self.sequence(scope, size - 1)]
