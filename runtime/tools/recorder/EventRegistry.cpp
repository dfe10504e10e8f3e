#include "runtime/tools/recorder/EventRegistry.h"

#include "runtime/base/ReleaseTraits.h"
#include "runtime/java/Arrays.h"
#include "runtime/java/CallByName.h"
#include "runtime/java/Exceptions.h"
#include "runtime/linking/Unloading.h"
#include "runtime/threads/ToolEvents.h"
#include "runtime/tools/agents/Functions.h"
#include "runtime/tools/agents/Transformers.h"

#include <unordered_map>

namespace jaot::recorder::eventClasses {
namespace {

/// Above those of every release.
constexpr int64_t kFirstTypeId = 10'000;

struct Notes {
  int64_t typeId = 0;
  bool wasOffered = false, isInstrumented = false;
};

constinit Mutex lock{"classes of events"};
int64_t lastTypeId = kFirstTypeId;
/// By the mirrors, which are weak: a class may be unloaded, and another get its address.
[[clang::no_destroy]] std::unordered_map<Object*, Notes> notes;

const RootSet notedMirrors{RootSet::Strength::Weak, [](RootSet::Visitor visit) {
                             for (auto [mirror, noted] : std::exchange(notes, {}))
                               if (Object* survivor = visit(mirror)) notes[survivor] = noted;
                           }};

template <class Use> auto withNotes(Mirror* mirror, const Use& use) {
  std::lock_guard guard(lock);
  Notes& noted = notes[mirror];
  if (!noted.typeId) noted.typeId = ++lastTypeId;
  return use(noted);
}

const Field* configurationField(const Class* klass) { return klass->findField(jdk::traits().eventField); }

/// The JDK registers its own.
Result<> registerOnce(Class* klass) {
  if (klass->loader->isBoot() || !configurationField(klass) || !extendsBootClass(klass, "jdk/jfr/Event")) return {};
  if (withNotes(klass->mirror(), [](Notes& noted) { return std::exchange(noted.wasOffered, true); })) return {};
  Mirror* annotation = TRY(loadClass(bootLoader(), "jdk/jfr/Registered"))->mirror();
  Object* choice = TRY(callByName(klass->mirror(), "getAnnotation", annotation));
  if (choice && !TRY(callByName<bool>(choice, "value"))) return {};
  return callStaticByName<void>("jdk/jfr/FlightRecorder", "register", klass->mirror());
}

/// A faulty class of events is no reason to stop whoever happens to come upon it.
void registerOrReport(Class* klass) {
  if (!registerOnce(klass).ok()) printThrowable(takePendingException());
}

const ToolHook onInitializing{ToolEvent::EventClassInitializing,
                              [](const ToolEventDetails& about) { registerOrReport(about.klass); }};

Result<Array*> initializedMirrors() {
  unloading::Pause pause;
  std::vector<Class*> classes;
  forEachClass([&](Class* klass) {
    if (klass->library.isEvent && configurationField(klass) &&
        (klass->isInitialized() || klass->state == ClassState::Initializing))
      classes.push_back(klass);
  });
  return newClassArray(classes);
}

Result<Array*> askLibrary(Class* klass, Bytes file) {
  constexpr std::string_view kUpcalls = "jdk/jfr/internal/JVMUpcalls", kMethod = "onRetransform";
  int64_t id = typeIdOfClass(klass->mirror());
  Array* bytes = TRY(newByteArray(file));
  return jdk::traits().hasVirtualThreads
             ? callStaticByName<Array*>(kUpcalls, kMethod, id, false, false, klass->mirror(), bytes)
             : callStaticByName<Array*>(kUpcalls, kMethod, id, false, klass->mirror(), bytes);
}

std::vector<uint8_t> transform(Class* klass, Bytes file) {
  if (!isInstrumented(klass->mirror())) return {};
  Result<Array*> result = askLibrary(klass, file);
  if (!result.ok()) return printThrowable(takePendingException()), std::vector<uint8_t>();
  std::span<uint8_t> bytes = (*result)->elements<uint8_t>();
  return {bytes.begin(), bytes.end()};
}

} // namespace

Result<> registerAll() {
  wantToolEvent(ToolEvent::EventClassInitializing);
  Array* mirrors = TRY(initializedMirrors());
  for (int32_t index = 0; index < mirrors->length; ++index)
    registerOrReport(mirrors->objectAt<Mirror>(index)->reflected);
  return {};
}

Result<Object*> list() {
  return constructByName("java/util/ArrayList", "(Ljava/util/Collection;",
                         TRY(callStaticByName("java/util/Arrays", "asList", TRY(initializedMirrors()))));
}

Result<Object*> configurationOf(Mirror* mirror) {
  TRY(registerOnce(mirror->reflected));
  const Field* field = configurationField(mirror->reflected);
  return field ? mirror->get<Object*>(field->offset) : nullptr;
}

bool setConfiguration(Mirror* mirror, Object* configuration) {
  const Field* field = configurationField(mirror->reflected);
  if (field) mirror->set(field->offset, configuration);
  return field;
}

int64_t typeIdOfClass(Mirror* mirror) {
  return withNotes(mirror, [](Notes& noted) { return noted.typeId; });
}

Result<> instrument(Array* mirrors) {
  jvmti::lastTransformer = transform;
  std::vector<jvmti::NewFile> files;
  for (Ref each : mirrors->elements<Ref>()) {
    auto* mirror = static_cast<Mirror*>(each.get());
    withNotes(mirror, [](Notes& noted) { noted.isInstrumented = true; });
    files.push_back({mirror->reflected});
  }
  jvmtiError status = jvmti::transformAndRedefine(files);
  if (status == JVMTI_ERROR_NONE) return {};
  return throwNew("java/lang/RuntimeException",
                  concat("the classes of events cannot be instrumented: ", jvmti::nameOfError(status)));
}

bool isInstrumented(Mirror* mirror) {
  std::lock_guard guard(lock);
  auto found = notes.find(mirror);
  return found != notes.end() && found->second.isInstrumented;
}

} // namespace jaot::recorder::eventClasses
