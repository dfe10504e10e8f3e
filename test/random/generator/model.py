"""Java's types, and what a program under construction has declared."""
from dataclasses import dataclass, field, replace
from random import Random
from typing import Callable, Iterable, Sequence, TypeVar

T = TypeVar("T")
Lines = list[str]

NARROW = ("byte", "short", "char")
INTEGRAL = (*NARROW, "int", "long")
FLOATING = ("float", "double")
NUMERIC = (*INTEGRAL, *FLOATING)
PRIMITIVE = (*NUMERIC, "boolean")
BOXES = {kind: kind.capitalize() for kind in PRIMITIVE} | {"int": "Integer", "char": "Character"}

# Each program uses only some of these, so that it is small and meets each of them more than once.
FEATURES = ("arrays", "grids", "fields", "exceptions", "helpers", "hierarchy", "lambdas", "switches", "casts", "locks",
            "library", "initializers", "constants")
# Arrays have at least this many elements unless they are meant to be too short, so a masked index fits.
USUAL_LENGTH = 8


@dataclass(frozen=True)
class Variable:
    name: str
    kind: str
    is_writable: bool = True


@dataclass(frozen=True)
class Method:
    name: str
    result: str
    parameters: Sequence[str]


@dataclass(frozen=True)
class Scope:
    """What the code at one place may use."""
    variables: tuple[Variable, ...]
    # The type that `return` takes.
    result: str
    # How many times loops that start here may go round, multiplied together.
    trips: int
    # How long a chain of calls may start here. It falls with each call, so that no program recurses without end.
    call_depth: int
    # The labels and the counters of the enclosing loops.
    labels: tuple[str, ...] = ()
    counters: tuple[str, ...] = ()
    nesting: int = 0

    def declaring(self, *variables: Variable) -> "Scope":
        return replace(self, variables=self.variables + variables)


@dataclass
class Program:
    random: Random
    features: set[str]
    # The primitive types that it prefers, and those of its arrays' elements.
    kinds: list[str]
    elements: list[str]
    members: Lines = field(default_factory=list)
    statics: list[Variable] = field(default_factory=list)
    # By the call depth that a caller needs.
    helpers: dict[int, list[Method]] = field(default_factory=dict)
    names: int = 0
    # Whether the next place that is nested deeply enough gets the loop at which compiled code takes over.
    wants_entry_loop: bool = False

    def fresh(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, *choices: T) -> T:
        return self.random.choice(choices)

    def weight(self, feature: str, weight: float) -> float:
        return weight if feature in self.features else 0

    def one_of(self, *choices: tuple[float, Callable[[], T]]) -> T:
        """Runs one of the makers, chosen by weight."""
        return self.random.choices([make for _, make in choices], [weight for weight, _ in choices])[0]()

    def kind(self) -> str:
        return self.pick(*self.kinds) if self.chance(0.85) else self.pick(*PRIMITIVE)

    def reference_kinds(self) -> list[str]:
        by_feature = {"arrays": [f"{element}[]" for element in self.elements], "grids": [f"{self.elements[0]}[][]"],
                      "fields": ["Cell"], "hierarchy": ["Base", "Action"], "lambdas": ["Action"],
                      "casts": ["Object", "Object[]"], "locks": ["Cell"]}
        return [kind for feature, kinds in by_feature.items() if feature in self.features for kind in kinds]

    def any_kind(self) -> str:
        references = self.reference_kinds()
        return self.pick(*references) if references and self.chance(0.4) else self.kind()


def block(head: str, body: Iterable[str], tail: str = "") -> Lines:
    return [f"{head} {{".lstrip(), *(f"    {line}" for line in body), f"}}{tail}"]
