#include "runtime/tools/agents/Transformers.h"

#include "frontend/support/Text.h"
#include "runtime/library/jdk/Boot.h"
#include "runtime/linking/Initialization.h"
#include "runtime/linking/Prepared.h"
#include "runtime/model/ClassHistory.h"
#include "runtime/model/Module.h"
#include "runtime/tools/agents/Events.h"
#include "runtime/tools/agents/Redefinition.h"

namespace jaot::jvmti {
namespace {

enum class Occasion : uint8_t { Load, Redefinition, Retransformation };

/// Leaves what the agents of one kind make of the file in `changed`, which stays empty if they all leave it alone.
void runHooks(bool canRetransform, const Definition& definition, Class* redefined, std::vector<uint8_t>& changed) {
  std::string name(definition.name);
  forEachListener(JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, [&](Environment& environment) {
    if (environment.has(can::kRetransform) != canRetransform) return;
    Bytes bytes = changed.empty() ? definition.bytes : changed;
    jint length = 0;
    uint8_t* result = nullptr;
    callBack(environment, &Callbacks::ClassFileLoadHook, redefined, definition.loader->object.get(),
             name.empty() ? nullptr : name.c_str(), definition.protectionDomain, static_cast<jint>(bytes.size()),
             bytes.data(), &length, &result);
    if (!result) return;
    // An empty file must still be seen as a change, and refused.
    changed = length > 0 ? std::vector(result, result + length) : std::vector<uint8_t>(1);
    std::free(result);
  });
}

TransformedFile transform(const Definition& definition, Class* redefined, Occasion occasion) {
  TransformedFile file;
  if (occasion != Occasion::Retransformation) runHooks(/*canRetransform=*/false, definition, redefined, file.bytes);
  std::vector<uint8_t> base = file.bytes;
  runHooks(/*canRetransform=*/true, definition, redefined, file.bytes);
  if (auto last = lastTransformer.load(); last && redefined)
    if (std::vector<uint8_t> bytes = last(redefined, file.bytes.empty() ? definition.bytes : file.bytes);
        !bytes.empty())
      file.bytes = std::move(bytes);
  if (file.bytes == base) return file;
  file.untransformed = base.empty() ? std::vector(definition.bytes.begin(), definition.bytes.end()) : std::move(base);
  return file;
}

Definition definitionOf(Class* klass, Bytes bytes) {
  return {klass->loader, klass->name, bytes, klass->protectionDomain.get()};
}

} // namespace

TransformedFile transformAtLoad(const Definition& definition) {
  if (!isEnabled(JVMTI_EVENT_CLASS_FILE_LOAD_HOOK) || !Thread::current().javaThread.get()) return {};
  return transform(definition, nullptr, Occasion::Load);
}

jvmtiError transformAndRedefine(std::span<const NewFile> files) {
  for (const NewFile& file : files)
    if (!isModifiable(file.klass)) return JVMTI_ERROR_UNMODIFIABLE_CLASS;
  std::vector<Replacement> replacements;
  for (const auto& [klass, given] : files) {
    // Transformers are told the protection domain.
    if (!ensureDefined(klass).ok()) takePendingException();
    std::vector<uint8_t> bytes = given;
    if (const ClassHistory* history = klass->history; history && given.empty())
      bytes.assign(history->untransformed.begin(), history->untransformed.end());
    if (bytes.empty()) bytes = classFileOf(klass);
    TransformedFile file = transform(definitionOf(klass, bytes), klass,
                                     given.empty() ? Occasion::Retransformation : Occasion::Redefinition);
    if (file.bytes.empty()) file.bytes = std::move(bytes);
    replacements.push_back({klass, std::move(file)});
  }
  return redefine(replacements);
}

std::vector<Class*> preloadedLibraryClasses() {
  std::vector<Class*> classes;
  uint32_t index = 0;
  forEachClass([&](Class* klass) {
    if (index++ >= *jdk::bootClassCount && isModifiable(klass) && isVisibleToTools(klass) && isOfJdk(klass->module))
      classes.push_back(klass);
  });
  return classes;
}

void showToTransformers(std::span<Class* const> classes) {
  if (!isEnabled(JVMTI_EVENT_CLASS_FILE_LOAD_HOOK)) return;
  for (Class* klass : classes) {
    // An agent has found it among the loaded classes, and seen to it.
    if (klass->history) continue;
    std::vector<uint8_t> bytes = classFileOf(klass);
    Replacement replacement{klass, transform(definitionOf(klass, bytes), nullptr, Occasion::Load)};
    if (replacement.file.bytes.empty()) continue;
    if (Status status = redefine({&replacement, 1}); status != kOk)
      std::fprintf(stderr,
                   "jaot: warning: an agent's change of %s is dropped (%s), as the class was loaded in advance; "
                   "-Xshare:off avoids that\n",
                   klass->externalName().c_str(), std::string(nameOfError(status)).c_str());
  }
}

} // namespace jaot::jvmti
