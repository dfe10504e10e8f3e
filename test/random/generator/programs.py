"""Whole programs: a class that extends Batch.Program, with the methods and classes that its statements use."""
from dataclasses import replace
from enum import Enum, auto
from random import Random

from .literals import literal
from .model import FEATURES, NUMERIC, PRIMITIVE, Lines, Method, Program, Scope, Variable, block
from .statements import ENTRY_LOOP, WORK_CALL_DEPTH, Statements, mix

INPUTS = (Variable("x", "int"), Variable("y", "int"), Variable("z", "long"), Variable("f", "float"),
          Variable("d", "double"))
CHECKSUM = Variable("h", "long", is_writable=False)


class Shape(Enum):
    """How a program gets into compiled code under the JIT."""
    HOT_METHOD = auto()
    # On-stack replacement, at the loop around all its statements or at an empty loop somewhere among them.
    LONG_LOOP = auto()
    NESTED_ENTRY = auto()


def class_name(seed: int) -> str:
    return f"Seed{seed}"


def signature(variables: tuple[Variable, ...]) -> str:
    return ", ".join(f"{each.kind} {each.name}" for each in variables)


class Writer(Statements):
    def body(self, variables: tuple[Variable, ...], result: str, call_depth: int) -> Lines:
        """Of a small method, whose first variable is a number."""
        scope = Scope((*variables, CHECKSUM), result, trips=4, call_depth=call_depth)
        return [f"long h = (long) {variables[0].name};", *self.sequence(scope, self.program.pick(0, 0, 1, 1, 2)),
                f"return {self.result(scope)};"]

    def modifiers(self, usual: str) -> str:
        is_locked = "locks" in self.program.features and self.program.chance(0.3)
        return f"{usual} synchronized" if is_locked else usual

    def helper(self, result: str, call_depth: int) -> Method:
        program = self.program
        known = program.helpers.setdefault(call_depth, [])
        fitting = [each for each in known if each.result == result]
        if fitting and program.chance(0.8):
            return program.pick(*fitting)
        # The longest lists do not fit in registers.
        kinds = ["int", *(program.any_kind() for _ in range(program.pick(0, 1, 1, 2, 3, 11)))]
        method = Method(program.fresh("helper"), result, kinds)
        parameters = tuple(Variable(program.fresh("p"), kind) for kind in kinds)
        body = self.body(parameters, result, call_depth - 1)
        if program.chance(0.15):
            first, *rest = (each.name for each in parameters)
            body.insert(0, f"if (({first} & 3) != 0) return {method.name}({', '.join([f'{first} - 1', *rest])});")
        program.members += block(f"{self.modifiers('static')} {result} {method.name}({signature(parameters)})", body)
        known.append(method)
        return method

    def lazy_constant(self, kind: str) -> str:
        """Its initialiser changes a field that the code around it may have read already."""
        program = self.program
        name = program.fresh("Lazy")
        changed = self.numeric_kind()
        steps = [f"{self.static(changed)} += {literal(program, changed)};", f"VALUE = {literal(program, kind)};"]
        program.members += block(f"static class {name}", [f"static final {kind} VALUE;", *block("static", steps)])
        return f"{name}.VALUE"

    def override(self, name: str, can_call_super: bool) -> Lines:
        program = self.program
        fields = tuple(Variable(f"{kind}Field", kind) for kind in program.kinds)
        body = self.body((Variable("n", "int"), *fields), "int", 0)
        if can_call_super and program.chance(0.3):
            body.insert(0, f"n ^= super.{name}(n);")
        return block(f"{self.modifiers('public')} int {name}(int n)", body)

    def hierarchy(self) -> Lines:
        """Only Late.make names Late as a Base, so that verification does not load it early."""
        program = self.program
        lines = []
        for name, parent in (("Base", "Cell implements Action"), ("Early", "Base"),
                             ("Late", program.pick("Base", "Early"))):
            members = [f"{name}(int n) {{ super(n); }}"]
            if name != "Early" or program.chance(0.5):
                members += self.override("apply", name != "Base")
            if program.chance(0.2):
                members += self.override("twice", name != "Base")
            if name == "Late":
                members.append("static Base make(int n) { return new Late(n); }")
            lines += block(f"static class {name} extends {parent}", members)
        usual = program.pick("new Base(n)", "new Early(n)", "(n & 2) == 0 ? new Base(n) : new Early(n)")
        return lines + block("static Base receiver(int n)",
                             [f"return Batch.isLate && (n & 1) == 0 ? Late.make(n) : {usual};"])

    def lambdas(self) -> Lines:
        program = self.program
        kind = program.any_kind()
        # Nothing may hold an Action while the first one is being made.
        kind = "int" if kind == "Action" else kind
        captures = tuple(Variable(name, each, is_writable=False) for name, each in (("a", "int"), ("b", "long"),
                                                                                    ("c", kind)))
        lines = [f"{kind} c = {f'({kind}) b' if kind in NUMERIC else self.initial(kind)};"]
        for head in (f"if ({program.pick('Batch.isLate', 'Batch.isLate && a < 0', '(a & 1) != 0')}) ", ""):
            lines += block(f"{head}return n ->", self.body((Variable("n", "int"), *captures), "int", 0), ";")
        return block("static Action lambda(int a, long b)", lines)

    def work(self, shape: Shape) -> Lines:
        program = self.program
        has_long_loop = shape == Shape.LONG_LOOP
        program.wants_entry_loop = shape == Shape.NESTED_ENTRY
        scope = Scope((*INPUTS, CHECKSUM), "long", trips=100 if has_long_loop else 200, call_depth=WORK_CALL_DEPTH)
        lines = ["long h = 0;"]
        kinds = [kind for kind in dict.fromkeys(program.kinds + program.reference_kinds()) if program.chance(0.6)]
        variables = [Variable(program.fresh("v"), kind) for kind in kinds[:5]]
        for variable in variables:
            value = self.value(scope, variable.kind, 0)
            if variable.kind not in PRIMITIVE and program.chance(0.4):
                value = self.initial(variable.kind).replace("Values.filled", "")
            lines.append(f"{variable.kind} {variable.name} = {value};")
            scope = scope.declaring(variable)
        if has_long_loop:
            # Most turns only heat the loop. In between, the compiler catches up and the receivers change.
            inner = replace(scope, labels=("turns",))
            lines += block("turns: for (int turn = 0; turn < Batch.TURNS; turn++)", [
                "if (turn % Batch.TURNS_BETWEEN_WORK != 0) continue;", "x += Batch.atTurn(turn);",
                *block("try", self.sequence(inner, program.random.randint(4, 7))),
                *block("catch (RuntimeException e)", [mix("long", "Values.caught(e)")])])
        else:
            if shape == Shape.HOT_METHOD:
                lines.append("for (int turn = 0; turn < heat; turn++) continue;")
            for _ in range(2):
                part = self.sequence(scope, program.random.randint(2, 5))
                is_guarded = program.chance(0.6)
                lines += block("try", part) + self.handler(scope, "RuntimeException", 0) if is_guarded else part
            lines += [ENTRY_LOOP] * program.wants_entry_loop
        observed = [*variables, *(each for each in INPUTS if each.kind in program.kinds)]
        return [*lines, *self.observations(scope, observed), "return h;"]


def generate(seed: int) -> str:
    random = Random(seed)
    features = set(random.sample(FEATURES, random.randint(1, 5)))
    if "grids" in features or random.random() < 0.25:
        features.add("arrays")
    kinds = ["int", *random.sample(PRIMITIVE, 2)]
    program = Program(random, features, kinds, random.sample(kinds, random.randint(1, 2)))
    writer = Writer(program)
    members = writer.hierarchy() if "hierarchy" in features else []
    members += writer.lambdas() if "lambdas" in features else []
    shape, = random.choices(list(Shape), weights=(6, 1.5, 2.5))
    head = f"long work({signature(INPUTS)}, int heat)"
    if shape == Shape.HOT_METHOD:
        members += block(head, writer.work(shape))
    else:
        # The JIT expects no second call of a method named main, so it compiles only the running loop.
        members += block(f"static long main({signature(INPUTS)})", writer.work(shape))
        members.append(f"{head} {{ return main({', '.join(each.name for each in INPUTS)}); }}")
    if shape == Shape.LONG_LOOP:
        members.append("boolean hasLongLoop() { return true; }")
    statics = ", ".join(each.name for each in program.statics)
    members.append(f"Object[] state() {{ return new Object[] {{{statics}}}; }}")
    return "\n".join(block(f"final class {class_name(seed)} extends Batch.Program", program.members + members)) + "\n"
