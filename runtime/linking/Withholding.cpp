#include "runtime/linking/Withholding.h"

#include "frontend/bytecode/Instruction.h"
#include "frontend/support/Hash.h"
#include "runtime/code/Dependencies.h"
#include "runtime/frames/Stack.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/linking/Creation.h"
#include "runtime/linking/EarlyClasses.h"
#include "runtime/linking/Linkage.h"
#include "runtime/linking/Supertypes.h"
#include "runtime/model/Module.h"
#include "runtime/model/PoolEntry.h"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace jaot::withholding {
namespace {

struct State {
  /// It does not change once it is made.
  std::unordered_map<std::string_view, Class*> classes;
  /// Those whose state the build's code took for granted, and that are now to be initialised in the run.
  std::set<const Class*> uninitialized;
  Mutex lock{"withheld code"};
  std::unordered_map<const Method*, CompiledCode*> code;
};

constinit std::atomic<State*> state = nullptr;
bool hasProgramStarted = false;

bool isOfProgram(const Class* klass) { return klass->loader == applicationLoader() && !isOfJdk(klass->module); }

bool isLinkedByLibrary(ConstantTag tag) {
  return tag == ConstantTag::MethodHandle || tag == ConstantTag::MethodType || tag == ConstantTag::Dynamic;
}

void unlink(Class* klass) {
  for (unsigned index = 1; index < klass->pool.size(); ++index) {
    if (ConstantTag tag = klass->pool.tag(index); !hasPoolEntry(tag) || tag == ConstantTag::String) continue;
    PoolEntry& entry = klass->constants->entry(index);
    if (!entry.target || index == klass->thisIndex) continue;
    entry.target = nullptr;
    entry.readyUses = 0;
    entry.hasObject = false;
  }
  // The appendix stays, because saved code reads it.
  for (Method& method : klass->methods)
    for (CallSite& site : method.body->callSites) site.invoker = nullptr;
  if (!klass->isHidden) klass->nestHost = nullptr;
}

/// An agent may change an initialiser or what it calls, and a debugger may stop in one. Returns the classes that have,
/// or inherit, what the build's initialisers left.
std::set<const Class*> undoEarlyInitialization() {
  std::set<const Class*> affected;
  for (const EarlyVerdict& verdict : *earlyVerdicts)
    if (verdict.refusal.empty() && isOfProgram(verdict.klass)) affected.insert(verdict.klass);
  auto isAffected = [&](const Class* klass) { return affected.contains(klass); };
  for (size_t known = 0; known < affected.size();) {
    known = affected.size();
    forEachClass([&](Class* klass) {
      if (!klass->isHidden && (isAffected(klass->super) || std::ranges::any_of(klass->interfaces, isAffected)))
        affected.insert(klass);
    });
  }
  forEachClass([&](Class* klass) {
    if (isAffected(klass) && klass->isInitialized()) undoInitialization(klass);
  });
  return affected;
}

/// The prepared classes that some methods name.
class Mentions {
public:
  void add(const Method* method) {
    RuntimePool* constants = method->constants();
    addName(method->holder->name);
    addDescriptor(method->descriptor);
    if (!method->code().bytecode) return;
    for (unsigned index = 0; index < method->code().handlerCount; ++index)
      addConstant(constants, method->code().handler(index).catchType);
    forEachInstruction(method->code(), [&](const Instruction& instruction) {
      if (instruction.namesConstant()) addConstant(constants, instruction.index);
      needsUnlinkedConstant |=
          instruction.generalOpcode() == Opcode::ldc && isLinkedByLibrary(constants->pool.tag(instruction.index));
    });
  }

  std::set<Class*> classes;
  /// Saved code would expect it in the pool.
  bool needsUnlinkedConstant = false;

private:
  void addName(std::string_view name) {
    if (name.starts_with('[')) return addDescriptor(name);
    const auto& prepared = state.load()->classes;
    if (auto found = prepared.find(name); found != prepared.end()) classes.insert(found->second);
  }

  void addDescriptor(std::string_view descriptor) {
    forEachClassIn(descriptor, [&](std::string_view name) { addName(name); });
  }

  void addConstant(RuntimePool* constants, unsigned index) {
    using enum ConstantTag;
    if (!seen_.emplace(constants, index).second) return;
    const ConstantPool& pool = constants->pool;
    switch (pool.tag(index)) {
    case Class: return addName(pool.text(index));
    case MethodType: return addDescriptor(pool.text(index));
    case MethodHandle: return addConstant(constants, pool.handleMember(index));
    case Fieldref:
    case Methodref:
    case InterfaceMethodref: addName(pool.memberClass(index)); return addDescriptor(pool.member(index).descriptor);
    case Dynamic:
    case InvokeDynamic:
      for (uint16_t part : bootstrapSpecifier(constants, index)) addConstant(constants, part);
      return addDescriptor(pool.member(index).descriptor);
    default: return;
    }
  }

  std::set<std::pair<const RuntimePool*, unsigned>> seen_;
};

/// Within a loader, a class might be on its way already. Within a transformer, others would not be shown to it.
bool mayLoadHere() {
  bool may = true;
  walkStack(Thread::current(), [&](JavaFrame frame) {
    Class* holder = frame.method->holder;
    return may = !holder->isSubtypeOf(known::classLoader) && !holder->name.starts_with("sun/instrument/");
  });
  return may;
}

} // namespace

void noteProgramStart() { hasProgramStarted = true; }

void start() {
  if (hasProgramStarted || state) return;
  auto* withheld = new State;
  withheld->uninitialized = undoEarlyInitialization();
  forEachClass([&](Class* klass) {
    if (!klass->awaitsDefinition || !isOfProgram(klass)) return;
    if (!klass->isHidden) withheld->classes.emplace(klass->name, klass);
    unlink(klass);
  });
  forgetClasses(applicationLoader(), [](const Class* klass) { return klass->awaitsDefinition && isOfProgram(klass); });
  auto isProgramMethod = [](const Method* method) { return isOfProgram(method->holder); };
  codeSpace::forEach([&](CompiledCode* code) {
    if (code->method->compiled == code && code->isAheadOfTime &&
        (isProgramMethod(code->method) || std::ranges::any_of(code->inlinedMethods, isProgramMethod)))
      withheld->code.emplace(code->method, code);
  });
  for (auto [method, code] : withheld->code) dependencies::retire(code);
  state = withheld;
}

bool isWithheld(const Class* klass) { return state && klass->awaitsDefinition && isOfProgram(klass); }

Result<Class*> readmit(const Definition& definition) {
  if (!state || definition.isHidden || definition.loader != applicationLoader()) return nullptr;
  auto found = state.load()->classes.find(definition.name);
  if (found == state.load()->classes.end()) return nullptr;
  Class* klass = found->second;
  if (!klass->awaitsDefinition || klass->fileHash != contentHash(definition.bytes)) return nullptr;
  TRY(requireStack());
  Supertypes supertypes = TRY(loadSupertypes(definition, klass));
  auto isSame = [](const Class* first, const Class* second) { return first == second; };
  if (supertypes.super != klass->super || !std::ranges::equal(supertypes.interfaces, klass->interfaces, isSame) ||
      findLoadedClass(klass->loader, klass->name))
    return nullptr;
  klass->protectionDomain.set(definition.protectionDomain);
  klass->awaitsDefinition = false;
  if (registerAdopted(klass) != klass) return throwDuplicate(klass);
  return klass;
}

bool reviveCodeOf(Method* method) {
  State* withheld = state;
  if (!withheld) return false;
  std::unique_lock guard(withheld->lock);
  auto found = withheld->code.find(method);
  if (found == withheld->code.end()) return false;
  CompiledCode* code = found->second;
  withheld->code.erase(found);
  guard.unlock();
  if (code->state == CodeState::Withdrawn) return false;

  Mentions mentions;
  mentions.add(method);
  for (const Method* inlined : code->inlinedMethods)
    if (!isOfJdk(inlined->holder->module)) mentions.add(inlined);
  auto isUninitialized = [&](const Class* klass) { return withheld->uninitialized.contains(klass); };
  if (mentions.needsUnlinkedConstant || std::ranges::any_of(mentions.classes, isUninitialized)) return false;
  std::erase_if(mentions.classes, [](const Class* klass) { return !klass->awaitsDefinition; });
  // The library's methods run where the program's loader must not.
  if (!mentions.classes.empty() && (!isOfProgram(method->holder) || !mayLoadHere())) return false;
  std::vector<Class*> wanted(mentions.classes.begin(), mentions.classes.end());
  std::ranges::sort(wanted, {}, &Class::name);
  for (Class* klass : wanted) {
    Result<Class*> loaded = loadClass(applicationLoader(), klass->name);
    if (!loaded.ok()) takePendingException();
    if (!loaded.ok() || *loaded != klass) return false;
  }
  return dependencies::install(code);
}

} // namespace jaot::withholding
