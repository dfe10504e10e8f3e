// Every Class, Field and Method keeps its address, so nothing that refers to one needs to know. A method whose code is
// equivalent also keeps its body, its profile and its compiled code. Any other gets a new body, and the frames that run
// the old one get an obsolete copy of the Method.
#include "runtime/tools/agents/Redefinition.h"

#include "runtime/base/Log.h"
#include "runtime/base/ReleaseTraits.h"
#include "runtime/code/Dependencies.h"
#include "runtime/code/Entrypoints.h"
#include "runtime/execution/Jit.h"
#include "runtime/heap/CollectorHooks.h"
#include "runtime/linking/Creation.h"
#include "runtime/linking/Initialization.h"
#include "runtime/linking/LibraryHooks.h"
#include "runtime/linking/Metaspace.h"
#include "runtime/linking/Verification.h"
#include "runtime/model/ClassHistory.h"
#include "runtime/tools/agents/Comparison.h"
#include "runtime/tools/agents/Debugger.h"
#include "runtime/tools/agents/Functions.h"
#include "runtime/tools/agents/StaleAnnotations.h"
#include "runtime/tools/state/Library.h"

#include <algorithm>

namespace jaot::jvmti {
namespace {

constinit KnownField<int32_t> redefinedCount{known::classClass, "classRedefinedCount"};

/// From each changed method to its obsolete copy.
using Obsoletes = std::unordered_map<const Method*, Method*>;

struct Parsed {
  Class* klass;
  Bytes bytes;
  ClassFile file;
};

Status parse(Replacement& replacement, ClassFile& file) {
  Class* klass = replacement.klass;
  std::vector<uint8_t>& bytes = replacement.file.bytes;
  ParseOptions options{klass->name, jdk::newestClassVersion(), vmOptions.previewEnabled || klass->loader->isBoot()};
  Checked<ClassFile> parsed = parseClassFile(bytes, options);
  if (parsed.ok() && klass->super && klass->super->library.isEvent)
    if (std::vector<uint8_t> completed = libraryHooks->completeEventClass(*parsed, bytes); !completed.empty())
      parsed = parseClassFile(bytes = std::move(completed), options);
  if (!parsed.ok())
    return parsed.error().kind == Error::Kind::UnsupportedVersion ? JVMTI_ERROR_UNSUPPORTED_VERSION
                                                                  : JVMTI_ERROR_INVALID_CLASS_FORMAT;
  file = parsed.take();
  return compareStructure(klass, file);
}

Status verify(Class* klass, const ClassFile& file) {
  // What the recorder of JDK 21 makes of java.base's events does not pass.
  bool isTrusted = !vmOptions.verify || (klass->library.isEvent && klass->loader->isBoot());
  if (linkClass(klass).ok() && (isTrusted || verifyReplacements(klass, file, file.methods).ok())) return kOk;
  bool isOutOfMemory = pendingExceptionIs("java/lang/OutOfMemoryError");
  std::string reason = takeExceptionText();
  std::ranges::replace(reason, '\n', ' ');
  if (logging::isOn(LogTopic::Redefinition))
    logging::write(LogTopic::Redefinition, concat("refused name=", klass->externalName(), ": ", reason));
  return isOutOfMemory ? JVMTI_ERROR_OUT_OF_MEMORY : JVMTI_ERROR_FAILS_VERIFICATION;
}

Method* makeObsoleteCopy(const Method& method, Arena& arena) {
  auto* copy = arena.make<Method>();
  copy->describeAs(method);
  describeMethod(*copy, arena);
  copy->holder = method.holder;
  copy->body = method.body;
  copy->isHidden = method.isHidden;
  copy->isCallerSensitive = method.isCallerSensitive;
  copy->isObsolete = true;
  return copy;
}

void replaceBody(Method& method, const Code& code, Arena& arena) {
  auto* body = arena.make<MethodBody>();
  *body = {code, method.holder->constants, arena.make<MethodData>(), makeCallSites(code, arena)};
  method.body = body;
  method.baseline = nullptr;
  // Neither the intrinsic nor a builtin that stood for it does what the new code does.
  if (std::exchange(method.intrinsic, 0)) method.kind = MethodKind::Bytecode;
  // Only the interpreter registers an object for finalization in Object's constructor itself.
  method.dontInline |= method.isConstructor && !method.holder->super;
}

void install(Parsed& checked, Obsoletes& obsoletes) {
  Class* klass = checked.klass;
  ClassFile& file = checked.file;
  Arena& arena = klass->owner->arena;
  useClassFile(klass, file, copyClassFile(file, checked.bytes, arena), checked.bytes.size());
  for (size_t index = 0; index < file.fields.size(); ++index) {
    Field& field = klass->fields[index];
    field.attributeTable = file.fields[index].attributes.table;
    auto constant = field.isStatic() ? field.attributes().find(klass->pool, "ConstantValue") : std::nullopt;
    field.constantIndex = constant ? readBig16(constant->data()) : 0;
  }
  ClassHistory& history = ClassHistory::of(klass);
  auto* redefinition = arena.make<ClassHistory::Redefinition>();
  *redefinition = {redefinitionCount, arena.makeArray<MetaPtr<Method>>(klass->methods.size()), history.latest};
  std::span<Code> codes = arena.makeArray<Code>(klass->methods.size());
  for (size_t index = 0; Method& method : klass->methods) {
    const MethodInfo& counterpart = *counterpartOf(method, file);
    if (!haveEquivalentCode(method, counterpart, file)) {
      redefinition->obsolete[index] = makeObsoleteCopy(method, arena);
      // A class may come twice, and frames run what it had before the first.
      obsoletes.try_emplace(&method, redefinition->obsolete[index]);
      replaceBody(method, counterpart.code, arena);
    }
    method.attributeTable = counterpart.attributes.table;
    codes[index++] = counterpart.code;
  }
  history.latest = redefinition;
  history.codes = codes;
}

Method* versionInFrames(Method* method, const Obsoletes& obsoletes) {
  auto found = obsoletes.find(method);
  return found == obsoletes.end() ? method : found->second;
}

void redirectScopes(CompiledCode* code, const Obsoletes& obsoletes) {
  code->method = versionInFrames(code->method, obsoletes);
  for (MetaPtr<Method>& inlined : code->inlinedMethods) inlined = versionInFrames(inlined, obsoletes);
}

void retireOldBodies(const Obsoletes& obsoletes) {
  struct Redirection final : StackVisitor {
    explicit Redirection(const Obsoletes& obsoletes) : obsoletes(obsoletes) {}
    void visitInterpreted(InterpretedFrame& frame, Slot* /*locals*/) override {
      frame.method = versionInFrames(frame.method, obsoletes);
    }
    const Obsoletes& obsoletes;
  } redirection(obsoletes);
  heap::forEachStack(/*withSettled=*/true, [&](const StoppedStack& stack) { scanStack(stack, redirection); });
  jit::forget([&](const void* method) { return obsoletes.contains(static_cast<const Method*>(method)); });
  // Baseline code leaves out the call of Object's constructor, and does not list that.
  bool changesAllConstructors = obsoletes.contains(known::object->findMethod("<init>"));
  dependencies::Change("a class is redefined")
      .withdrawCodeOf(
          [&](const Method* method) {
            return obsoletes.contains(method) || (changesAllConstructors && method->isConstructor);
          },
          [&](CompiledCode* code) { redirectScopes(code, obsoletes); });
}

void installAll(std::span<Parsed> classes) {
  ++redefinitionCount;
  Obsoletes obsoletes;
  for (Parsed& each : classes) install(each, obsoletes);
  if (!obsoletes.empty()) retireOldBodies(obsoletes);
  // This ends what reflection has cached, which includes inherited members.
  forEachClass([&](Class* klass) {
    auto isAffected = [&](const Parsed& each) { return klass->isSubtypeOf(each.klass); };
    if (!klass->isArray() && !klass->isPrimitive() && std::ranges::any_of(classes, isAffected))
      ++redefinedCount.atomicIn(klass->mirror());
  });
}

} // namespace

bool isModifiable(const Class* klass) {
  return !klass->isArray() && !klass->isPrimitive() && !klass->isHidden &&
         !(klass->loader->isBoot() && klass->name == "jdk/internal/vm/Continuation");
}

jvmtiError redefine(std::span<Replacement> replacements) {
  std::vector<Parsed> classes;
  std::vector<Class*> renumbered;
  size_t bytes = 0;
  for (Replacement& replacement : replacements) {
    Class* klass = replacement.klass;
    if (replacement.file.bytes == classFileOf(klass) && std::ranges::count(classes, klass, &Parsed::klass) == 0)
      continue;
    Parsed& checked = classes.emplace_back(klass);
    if (Status status = parse(replacement, checked.file); status != kOk) return status;
    if (Status status = verify(klass, checked.file); status != kOk) return status;
    if (Status status = statusOf(letModuleReadAgents(klass)); status != kOk) return status;
    checked.bytes = replacement.file.bytes;
    if (renumbersAnnotations(klass, checked.file)) renumbered.push_back(klass);
    bytes +=
        checked.bytes.size() + RuntimePool::sizeFor(checked.file.pool()) + klass->methods.size() * 2 * sizeof(Method);
  }
  metaspace::Reservation reservation(bytes);
  if (Status status = statusOf(metaspace::requireRoom()); status != kOk) return status;
  redefinedCount.field();
  if (!classes.empty()) {
    jit::Pause pause;
    threads::stopTheWorld([&] { installAll(classes); });
  }
  for (const Replacement& replacement : replacements) {
    ClassHistory::of(replacement.klass);
    keepUntransformed(replacement.klass, replacement.file);
    debugger::noteRedefined(replacement.klass);
    if (logging::isOn(LogTopic::Redefinition))
      logging::write(LogTopic::Redefinition, "redefined name=" + replacement.klass->externalName());
  }
  if (!renumbered.empty() && !refreshAnnotations(renumbered).ok()) takePendingException();
  return kOk;
}

} // namespace jaot::jvmti
