// What each opcode does, by families: a pattern for the mnemonic, and a sentence or a function of the pattern's groups.

const TYPES = {
  i: "int",
  l: "long",
  f: "float",
  d: "double",
  a: "reference",
  b: "byte",
  c: "char",
  s: "short",
};
const RELATIONS = {
  eq: "equal to",
  ne: "different from",
  lt: "less than",
  ge: "at least",
  gt: "greater than",
  le: "at most",
};
const RESULTS = { add: "sum", sub: "difference, the lower minus the top", mul: "product" };
const BITS = { and: "in both", or: "in either", xor: "in exactly one" };
const SHIFTS = { shl: "left", shr: "right, repeating the sign bit", ushr: "right, bringing in zeros" };
const ARRAY_CHECKS = "A null array or an index outside it throws.";

const isWhole = (type) => "il".includes(type);
const one = (type) => `${type === "i" ? "an" : "a"} ${TYPES[type]}`;
const element = (type) => (type === "b" ? "byte or boolean" : TYPES[type]);

function local(type, number) {
  const place = number ? `local slot ${number}` : "the local slot that the operand names";
  return "ld".includes(type) ? `${place} and the next one` : place;
}

function conversion(from, to) {
  if ("bcs".includes(to)) return `Cuts an int down to the ${to === "b" ? 8 : 16} bits of ${one(to)}, kept as an int.`;
  const start = `Turns ${one(from)} into ${one(to)}`;
  if (!isWhole(from) && isWhole(to))
    return `${start}: the fraction goes, NaN gives 0, and what does not fit gives the nearest limit.`;
  if (from === "l" && to === "i") return `${start} by keeping its low 32 bits.`;
  return ["il", "id", "fd"].includes(from + to) ? `${start} of the same value.` : `${start}, rounding if it must.`;
}

const FAMILIES = [
  ["nop", "Does nothing."],
  ["aconst_null", "Pushes null."],
  ["([ilfd])const_(m?\\d)", (type, value) => `Pushes the ${TYPES[type]} ${value.replace("m", "−")}.`],
  ["([bs])ipush", (size) => `Pushes an int that is written in the instruction, in ${size === "b" ? 8 : 16} bits.`],
  ["ldc(?:_w)?", "Pushes a one-slot constant from the constant pool, such as a number, a string or a class."],
  ["ldc2_w", "Pushes a long or a double from the constant pool."],
  ["([ilfda])load(?:_(\\d))?", (type, number) => `Pushes a copy of the ${TYPES[type]} in ${local(type, number)}.`],
  ["([ilfda])store(?:_(\\d))?", (type, number) => `Pops ${one(type)} into ${local(type, number)}.`],
  [
    "([ilfdabcs])aload",
    (type) => `Pops an index and an array, and pushes that ${element(type)} element. ${ARRAY_CHECKS}`,
  ],
  [
    "aastore",
    `Pops a reference, an index and an array, and sets that element. ${ARRAY_CHECKS} So does an object ` +
      "of a class that the array cannot hold.",
  ],
  [
    "([ilfdbcs])astore",
    (type) => `Pops a value, an index and an array, and sets that ${element(type)} element. ${ARRAY_CHECKS}`,
  ],
  ["pop", "Throws the top slot away."],
  ["pop2", "Throws the top two slots away: a long, a double, or two smaller values."],
  [
    "dup(2?)(?:_x(\\d))?",
    (two, depth) =>
      `Copies the top ${two ? "two slots" : "slot"}` +
      (depth ? `, and tucks the copy in ${depth === "1" ? "one slot" : "two slots"} below the original.` : "."),
  ],
  ["swap", "Lets the top two slots change places."],
  [
    "([ilfd])(add|sub|mul)",
    (type, operation) =>
      `Replaces two ${TYPES[type]}s with their ${RESULTS[operation]}.` +
      (isWhole(type) ? " Overflow wraps around." : ""),
  ],
  [
    "([ilfd])div",
    (type) =>
      `Divides the lower ${TYPES[type]} by the top one` +
      (isWhole(type)
        ? ", dropping the fraction. Zero as the divisor throws ArithmeticException."
        : ". Zero as the divisor gives an infinity or NaN."),
  ],
  [
    "([ilfd])rem",
    (type) =>
      `Leaves what remains of the lower ${TYPES[type]} after dividing it by the top one. ` +
      `Zero as the divisor ${isWhole(type) ? "throws ArithmeticException" : "gives NaN"}.`,
  ],
  ["([ilfd])neg", (type) => `Changes the sign of ${one(type)}.`],
  [
    "([il])(shl|shr|ushr)",
    (type, way) =>
      `Pops a distance, of which the low ${type === "i" ? 5 : 6} bits count, ` +
      `and moves the bits of ${one(type)} to the ${SHIFTS[way]}.`,
  ],
  ["([il])(and|or|xor)", (type, way) => `Replaces two ${TYPES[type]}s with the bits that are set ${BITS[way]}.`],
  ["iinc", "Adds a constant to an int in a local slot, without touching the stack."],
  ["([ilfd])2([ilfdbcs])", conversion],
  [
    "([lfd])cmp([lg]?)",
    (type, nan) =>
      `Replaces two ${TYPES[type]}s with −1, 0 or 1, as the lower is less than, ` +
      `equal to or greater than the top one.${nan ? ` NaN gives ${nan === "l" ? "−1" : "1"}.` : ""}`,
  ],
  ["if(eq|ne|lt|ge|gt|le)", (relation) => `Pops an int, and jumps if it is ${RELATIONS[relation]} zero.`],
  ["if_icmp(..)", (relation) => `Pops two ints, and jumps if the lower is ${RELATIONS[relation]} the top one.`],
  [
    "if_acmp(..)",
    (relation) => `Pops two references, and jumps ${relation === "eq" ? "if" : "unless"} they are the same.`,
  ],
  ["if(non)?null", (non) => `Pops a reference, and jumps ${non ? "unless" : "if"} it is null.`],
  ["goto(?:_w)?", "Jumps, whatever is on the stack."],
  ["jsr(?:_w)?", "Pushes the address of the next instruction and jumps. Old compilers made finally blocks this way."],
  ["ret", "Jumps to the address that a jsr made and that a local slot now holds."],
  ["tableswitch", "Pops an int and uses it as an index into a table of targets, with a default for the rest."],
  ["lookupswitch", "Pops an int and looks for it among sorted keys, each with a target, with a default for the rest."],
  ["([ilfda])return", (type) => `Ends this frame, and moves the ${TYPES[type]} on top to the caller's stack.`],
  ["return", "Ends this frame, with no value for the caller."],
  ["getstatic", "Pushes the value of a static field. The first use initialises the field's class."],
  ["putstatic", "Pops a value into a static field. The first use initialises the field's class."],
  ["getfield", "Replaces an object with the value of one of its fields. Null throws."],
  ["putfield", "Pops a value and an object, and sets the object's field. A null object throws."],
  [
    "invokevirtual",
    "Pops the arguments and the receiver, and calls the method that the receiver's class has for " +
      "this name and descriptor, which may be an override. A null receiver throws.",
  ],
  [
    "invokeinterface",
    "Pops the arguments and the receiver, and calls the method with which the receiver's class " +
      "implements this interface method. A null receiver throws.",
  ],
  [
    "invokespecial",
    "Pops the arguments and the receiver, and calls a method that does not depend on the receiver's " +
      "class: a constructor, a method of super, or a private one.",
  ],
  ["invokestatic", "Pops the arguments and calls a method that has no receiver. The first use initialises its class."],
  [
    "invokedynamic",
    "Pops the arguments and calls a target that a bootstrap method chooses when this instruction " +
      "first runs. Lambdas and string concatenation are made this way.",
  ],
  ["new", "Pushes a fresh object with zeroed fields. It cannot be used until a constructor has run on it."],
  ["newarray", "Replaces a length with a fresh array of zeros of a primitive type. A negative length throws."],
  ["anewarray", "Replaces a length with a fresh array of nulls. A negative length throws."],
  ["multianewarray", "Pops a length for each dimension given, and pushes a fresh array of arrays."],
  ["arraylength", "Replaces an array with its number of elements. Null throws."],
  ["athrow", "Pops an exception and throws it. Frames end one by one until a handler covers the place and the class."],
  ["checkcast", "Throws ClassCastException unless the reference on top is null or of this type. The reference stays."],
  ["instanceof", "Replaces a reference with 1 if it is an object of this type, and otherwise with 0, also for null."],
  ["monitorenter", "Pops an object and takes its lock, waiting while another thread holds it."],
  ["monitorexit", "Pops an object and undoes one monitorenter on it."],
  ["wide", "Gives the next instruction 16-bit operands, to reach slots beyond 255."],
].map(([pattern, meaning]) => [new RegExp(`^${pattern}$`), meaning]);

export function explain(mnemonic) {
  const [pattern, meaning] = FAMILIES.find(([each]) => each.test(mnemonic));
  return typeof meaning === "string" ? meaning : meaning(...pattern.exec(mnemonic).slice(1));
}
