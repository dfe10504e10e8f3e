"""Expressions. Each has exactly the type asked for, or a subclass of it, and can stand as an operand as it is."""
from abc import ABC, abstractmethod
from typing import Optional

from .literals import literal
from .model import BOXES, FLOATING, INTEGRAL, NARROW, NUMERIC, PRIMITIVE, USUAL_LENGTH, Method, Program, Scope, Variable

# Methods whose results are exactly specified, by result type: the name, then the parameters' types.
LIBRARY = {
    "int": "Math.abs int;Math.min int int;Math.max int int;Math.floorDiv int int;Math.floorMod int int;"
           "Math.addExact int int;Math.subtractExact int int;Math.multiplyExact int int;Math.negateExact int;"
           "Math.toIntExact long;Math.round float;Integer.bitCount int;Integer.numberOfLeadingZeros int;"
           "Integer.numberOfTrailingZeros int;Integer.reverse int;Integer.reverseBytes int;Integer.rotateLeft int int;"
           "Integer.highestOneBit int;Integer.compareUnsigned int int;Integer.divideUnsigned int int;"
           "Long.bitCount long;Long.numberOfLeadingZeros long;Long.numberOfTrailingZeros long;Long.compare long long;"
           "Long.signum long;Float.compare float float;Double.compare double double;Float.floatToIntBits float",
    "long": "Math.abs long;Math.min long long;Math.max long long;Math.floorMod long long;Math.addExact long long;"
            "Math.subtractExact long long;Math.multiplyExact long long;Math.multiplyHigh long long;Math.round double;"
            "Long.reverse long;Long.reverseBytes long;Long.rotateRight long int;Long.remainderUnsigned long long;"
            "Double.doubleToLongBits double",
    "float": "Math.abs float;Math.min float float;Math.max float float;Math.signum float;Float.intBitsToFloat int",
    "double": "Math.abs double;Math.min double double;Math.max double double;Math.sqrt double;Math.floor double;"
              "Math.ceil double;Math.rint double;Math.signum double;Double.longBitsToDouble long",
    "short": "Short.reverseBytes short",
    "char": "Character.reverseBytes char",
    "boolean": "Double.isNaN double;Float.isInfinite float;Double.isFinite double",
}
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
SHIFTS = ("<<", ">>", ">>>")


def operators(kind: str) -> tuple[str, ...]:
    if kind == "boolean":
        return ("&", "|", "^")
    arithmetic = ("+", "+", "-", "-", "*", "*", "/", "%")
    return arithmetic if kind in FLOATING else (*arithmetic, "&", "|", "^", "^", *SHIFTS)


class Expressions(ABC):
    """`depth` bounds how deeply an expression nests."""

    def __init__(self, program: Program) -> None:
        self.program = program

    @abstractmethod
    def helper(self, result: str, call_depth: int) -> Method:
        """A static method, old or new."""

    @abstractmethod
    def lazy_constant(self, kind: str) -> str:
        """A field whose first use runs a class initialiser."""

    def value(self, scope: Scope, kind: str, depth: int) -> str:
        if kind not in PRIMITIVE:
            return self.reference(scope, kind, depth)
        program = self.program
        if depth <= 0:
            return literal(program, kind) if program.chance(0.25) else self.variable(scope, kind)
        depth -= 1
        can_call = scope.call_depth > 0
        has_actions = can_call and kind == "int" and "Action" in program.reference_kinds()
        return program.one_of(
            (2, lambda: self.value(scope, kind, 0)),
            (8, lambda: self.condition(scope, depth) if kind == "boolean" else self.arithmetic(scope, kind, depth)),
            (2 * (kind != "boolean"), lambda: f"(({kind}) {self.value(scope, self.numeric_kind(), depth)})"),
            (1, lambda: self.choice(scope, kind, depth)),
            (3, lambda: self.place(scope, kind, depth)),
            (0.6, lambda: f"({self.assignment(scope, kind, depth)})"),
            (program.weight("library", 3) * (kind in LIBRARY), lambda: self.library_call(scope, kind, depth)),
            (program.weight("helpers", 2) * can_call, lambda: self.helper_call(scope, kind, depth)),
            (4 * has_actions, lambda: self.dispatch(scope, depth)),
            (program.weight("casts", 0.7), lambda: self.unboxing(scope, kind, depth)),
            (program.weight("switches", 0.4), lambda: self.switch_expression(scope, kind, depth)),
            (program.weight("constants", 2), lambda: self.constant(kind)),
            (program.weight("initializers", 0.5), lambda: self.lazy_constant(kind)))

    def numeric_kind(self) -> str:
        kind = self.program.kind()
        return kind if kind in NUMERIC else "int"

    def local(self, scope: Scope, kind: str, to_write: bool = False) -> Optional[str]:
        names = [each.name for each in scope.variables if each.kind == kind and (each.is_writable or not to_write)]
        return self.program.pick(*names) if names else None

    def variable(self, scope: Scope, kind: str) -> str:
        """A primitive that is not a constant."""
        name = self.local(scope, kind)
        if name and self.program.chance(0.9):
            return name
        other = self.program.pick(*(each.name for each in scope.variables if each.kind in NUMERIC))
        return f"({other} > 0)" if kind == "boolean" else f"(({kind}) {other})"

    def static(self, kind: str) -> str:
        program = self.program
        names = [each.name for each in program.statics if each.kind == kind and each.is_writable]
        if names and program.chance(0.6 if len(names) == 1 else 0.97):
            return program.pick(*names)
        name = program.fresh("s")
        program.members.append(f"static {'volatile ' * program.chance(0.1)}{kind} {name} = {self.initial(kind)};")
        program.statics.append(Variable(name, kind))
        return name

    def constant(self, kind: str) -> str:
        """The translator folds a static final field, and knows the class and the length of its object."""
        names = [each.name for each in self.program.statics if each.kind == kind and not each.is_writable]
        if names and self.program.chance(0.7):
            return self.program.pick(*names)
        name = self.program.fresh("K")
        value = self.initial(kind)
        if kind in PRIMITIVE:
            value = f"Values.WORDS == null ? {self.initial(kind)} : {value}"  # or javac would fold it
        self.program.members.append(f"static final {kind} {name} = {value};")
        self.program.statics.append(Variable(name, kind, is_writable=False))
        return name

    def initial(self, kind: str) -> str:
        program = self.program
        if kind in PRIMITIVE:
            return literal(program, kind)
        if kind == "Object[]":
            return f"Values.filled(new {program.pick('Object', 'Object', 'Cell')}[{USUAL_LENGTH}])"
        if kind.endswith("[]"):
            lengths = [USUAL_LENGTH] * (kind.count("[") - 1) + [USUAL_LENGTH + program.pick(0, 1, 8, 25, 56, 63)]
            return f"Values.filled(new {kind.rstrip('[]')}{''.join(f'[{length}]' for length in lengths)})"
        if kind == "Action" and "hierarchy" not in program.features:
            return "lambda(0, 1)"
        return f"new {'Base' if kind in ('Base', 'Action') else 'Cell'}({literal(program, 'int')})"

    def index(self, scope: Scope, depth: int) -> str:
        program = self.program
        if scope.counters and program.chance(0.5):
            counter = program.pick(*scope.counters)
            return program.pick(counter, counter, counter, f"{counter} + 1", f"{counter} - 1", f"{counter} * 2")
        return program.one_of((6, lambda: f"{self.value(scope, 'int', depth)} & {USUAL_LENGTH - 1}"),
                              (2, lambda: str(program.random.randrange(USUAL_LENGTH))),
                              (0.6, lambda: f"({self.value(scope, 'int', depth)} & 15) - 1"),
                              (0.2, lambda: self.value(scope, "int", depth)))

    def place(self, scope: Scope, kind: str, depth: int) -> str:
        """Something that can be assigned."""
        program = self.program
        name = self.local(scope, kind, to_write=True)
        kinds = program.reference_kinds()
        is_field = "Cell" in kinds and kind in (*PRIMITIVE, "Cell", "Object")
        return program.one_of(
            (3 * bool(name), lambda: str(name)),
            (1, lambda: self.static(kind)),
            (5 * (f"{kind}[]" in kinds),
             lambda: f"{self.reference(scope, f'{kind}[]', depth)}[{self.index(scope, depth - 1)}]"),
            (3 * is_field, lambda: f"{self.reference(scope, 'Cell', depth)}.{kind.lower()}Field"))

    def assignment(self, scope: Scope, kind: str, depth: int) -> str:
        program = self.program
        place = self.place(scope, kind, min(depth, 1))
        if kind not in PRIMITIVE or program.chance(0.4):
            return f"{place} = {self.value(scope, kind, depth)}"
        if kind != "boolean" and program.chance(0.15):
            return program.pick(f"{place}++", f"{place}--", f"++{place}", f"--{place}")
        operator = program.pick(*operators(kind))
        # A compound assignment narrows its result, so the operand may be of any width.
        is_mixed = kind != "boolean" and operator in "+-*" and program.chance(0.2)
        return f"{place} {operator}= {self.operand(scope, self.numeric_kind() if is_mixed else kind, operator, depth)}"

    def operand(self, scope: Scope, kind: str, operator: str, depth: int) -> str:
        if operator in SHIFTS:
            return self.value(scope, self.program.pick("int", "int", "long"), depth - 1)
        operand = self.value(scope, kind, depth)
        is_guarded = operator in "/%" and kind in INTEGRAL and self.program.chance(0.6)
        return f"({operand} | 1)" if is_guarded else operand

    def arithmetic(self, scope: Scope, kind: str, depth: int) -> str:
        program = self.program
        left = self.value(scope, kind, depth)
        if program.chance(0.1):
            text = f"({'-' if kind in FLOATING else program.pick('-', '~')}{left})"
        else:
            operator = program.pick(*operators(kind))
            text = f"({left} {operator} {self.operand(scope, kind, operator, depth)})"
        return f"(({kind}) {text})" if kind in NARROW else text

    def condition(self, scope: Scope, depth: int) -> str:
        program = self.program
        kind = self.numeric_kind()
        references = program.reference_kinds()

        def comparison() -> str:
            text = f"({self.value(scope, kind, depth)} {program.pick(*COMPARISONS)} {self.value(scope, kind, 0)})"
            return f"(!{text})" if program.chance(0.2) else text

        def identity() -> str:
            shared = program.pick(*references)
            # Whether two boxes or two lambdas are one object is not specified.
            other = "null" if shared in ("Object", "Action") else self.reference(scope, shared, 0)
            return f"((Object) {self.reference(scope, shared, depth)} {program.pick('==', '!=')} {other})"

        return program.one_of(
            (6, comparison),
            (3, lambda: f"(({self.variable(scope, 'int')} & {program.pick(1, 3, 6, 31)}) == 0)"),
            (0.7, lambda: "Batch.isLate"),
            (2 * (depth > 0), lambda: f"({self.condition(scope, depth - 1)} {program.pick('&&', '||', '^')} "
                                      f"{self.value(scope, 'boolean', depth)})"),
            (bool(references), identity),
            (program.weight("casts", 3),
             lambda: f"({self.reference(scope, 'Object', depth)} instanceof {self.tested_class()})"),
            (program.weight("casts", 1),
             lambda: f"{self.tested_class()}.class.isInstance({self.reference(scope, 'Object', depth)})"),
            (program.weight("casts", 1),
             lambda: f"((Object) {self.reference(scope, 'Object', depth)}.getClass() == {self.tested_class()}.class)"),
            (program.weight("locks", 1), lambda: f"Thread.holdsLock({self.reference(scope, 'Cell', 0)})"))

    def tested_class(self) -> str:
        classes = ["Cell", "Action", "Number", "Integer", "Comparable", "Cloneable", "Object[]", "Cell[]", "int[]"]
        return self.program.pick(*classes, *["Base", "Early", "Late"] * 2 * ("hierarchy" in self.program.features))

    def choice(self, scope: Scope, kind: str, depth: int) -> str:
        return f"({self.condition(scope, depth)} ? {self.value(scope, kind, depth)} : {self.value(scope, kind, 0)})"

    def switch_expression(self, scope: Scope, kind: str, depth: int) -> str:
        first, second, other = (self.value(scope, kind, each) for each in (depth, 0, 0))
        return (f"(({kind}) switch ({self.variable(scope, 'int')} & 7) {{ case 0, 3 -> {first}; case 1 -> {second}; "
                f"default -> {other}; }})")

    def library_call(self, scope: Scope, kind: str, depth: int) -> str:
        name, *parameters = self.program.pick(*LIBRARY[kind].split(";")).split()
        return self.call(scope, Method(name, kind, parameters), depth)

    def helper_call(self, scope: Scope, kind: str, depth: int) -> str:
        return self.call(scope, self.helper(kind, scope.call_depth), depth)

    def call(self, scope: Scope, method: Method, depth: int) -> str:
        depth = depth if len(method.parameters) <= 2 else 0
        return f"{method.name}({', '.join(self.value(scope, kind, depth) for kind in method.parameters)})"

    def dispatch(self, scope: Scope, depth: int) -> str:
        program = self.program
        is_virtual = "hierarchy" in program.features and program.chance(0.5)
        receiver = self.reference(scope, "Base" if is_virtual else "Action", depth)
        return f"{receiver}.{program.pick('apply', 'apply', 'twice')}({self.value(scope, 'int', depth)})"

    def unboxing(self, scope: Scope, kind: str, depth: int) -> str:
        if self.program.chance(0.15):
            return f"(({kind}) {self.reference(scope, 'Object', depth)})"
        return f"(({kind}) (Object) {BOXES[kind]}.valueOf({self.value(scope, kind, depth)}))"

    def reference(self, scope: Scope, kind: str, depth: int) -> str:
        program = self.program
        if depth <= 0:
            if "constants" in program.features and program.chance(0.3):
                return self.constant(kind) if program.chance(0.9) else f"(({kind}) null)"
            name = self.local(scope, kind)
            return name if name and program.chance(0.8) else self.static(kind)
        depth -= 1
        return program.one_of(
            (4, lambda: self.reference(scope, kind, 0)),
            (3, lambda: f"({self.allocation(scope, kind, depth)})"),
            (1, lambda: self.choice(scope, kind, depth)),
            (1.5, lambda: self.place(scope, kind, depth)),
            # Without the cast, javac crashes on a call of this where the condition is constant.
            (0.15, lambda: f"({self.condition(scope, 0)} ? ({kind}) null : {self.reference(scope, kind, 0)})"),
            (program.weight("helpers", 0.7) * (scope.call_depth > 0), lambda: self.helper_call(scope, kind, depth)),
            (program.weight("casts", 0.4),
             lambda: f"{kind}.class.cast({self.reference(scope, program.pick(kind, 'Object'), depth)})"),
            (program.weight("casts", 0.4), lambda: f"(({kind}) {self.reference(scope, 'Object', depth)})"))

    def allocation(self, scope: Scope, kind: str, depth: int) -> str:
        program = self.program
        has_hierarchy = "hierarchy" in program.features
        if kind.endswith("[]"):
            return self.array_allocation(scope, kind, depth)
        if kind == "Object":
            # Lambdas are left out: a failed cast would name their classes, whose names are not specified.
            source = program.pick("Cell", "int", program.kind(), *sorted(set(program.reference_kinds()) - {"Action"}))
            return f"(Object) {self.value(scope, source, depth + 1)}"
        argument = self.value(scope, "int", depth)
        if kind == "Action" and "lambdas" in program.features and (not has_hierarchy or program.chance(0.5)):
            return f"lambda({argument}, {self.value(scope, self.program.pick('int', 'long'), 0)})"
        if kind == "Cell" and (not has_hierarchy or program.chance(0.7)):
            return f"new Cell({argument})"
        return f"({kind}) " + program.pick(f"new Base({argument})", f"new Early({argument})",
                                           f"Batch.isLate ? Late.make({argument}) : new Base({argument})",
                                           f"receiver({argument})", f"receiver({argument})").join("()")

    def array_allocation(self, scope: Scope, kind: str, depth: int) -> str:
        program = self.program
        element = program.pick("Object", "Object", "Cell", "Number") if kind == "Object[]" else kind.rstrip("[]")

        def length() -> str:
            return program.one_of((3, lambda: str(USUAL_LENGTH)),
                                  (3, lambda: f"{USUAL_LENGTH} + ({self.value(scope, 'int', depth)} & 15)"),
                                  (0.6, lambda: f"({self.value(scope, 'int', depth)} & 15) - 1"))

        return program.one_of(
            (4, lambda: f"({kind}) new {element}" + "".join(f"[{length()}]" for _ in range(kind.count("[")))),
            (1, lambda: f"{self.reference(scope, kind, depth)}.clone()"),
            (1, lambda: f"java.util.Arrays.copyOf({self.reference(scope, kind, depth)}, {length()})"))
