// JVMTI's functions for objects, their tags, and walks of the heap.
#include "runtime/heap/Heap.h"
#include "runtime/heap/Shape.h"
#include "runtime/heap/Walk.h"
#include "runtime/linking/Loading.h"
#include "runtime/sync/JavaThread.h"
#include "runtime/tools/agents/Events.h"
#include "runtime/tools/state/Stacks.h"

#include <algorithm>
#include <unordered_set>

namespace jaot::jvmti {
namespace {

using Self = Environment&;

void updateTags(Environment& environment, RootSet::Visitor visit) {
  using Tags = decltype(environment.tags);
  std::vector<Tags::node_type> moved;
  std::vector<jlong> freed;
  for (auto each = environment.tags.begin(); each != environment.tags.end();) {
    auto entry = each++;
    Object* survivor = visit(entry->first);
    if (survivor == entry->first) continue;
    Tags::node_type node = environment.tags.extract(entry);
    node.key() = survivor;
    survivor ? moved.push_back(std::move(node)) : freed.push_back(node.mapped());
  }
  for (Tags::node_type& node : moved) environment.tags.insert(std::move(node));
  if (!freed.empty()) postFreed(environment, std::move(freed));
}

const RootSet tagged{RootSet::Strength::Weak, [](RootSet::Visitor visit) {
                       forEachEnvironment([&](Environment& each) { updateTags(each, visit); });
                     }};

// These two need the lock, or the world stopped.

jlong tagOf(Self self, Object* object) {
  auto found = self.tags.find(object);
  return found == self.tags.end() ? 0 : found->second;
}

void storeTag(Self self, Object* object, jlong tag) {
  tag ? void(self.tags[object] = tag) : void(self.tags.erase(object));
}

Status getTag(Self self, Object* object, jlong& tag) {
  std::lock_guard guard(environmentLock);
  return tag = tagOf(self, object), kOk;
}

Status setTag(Self self, Object* object, jlong tag) {
  std::lock_guard guard(environmentLock);
  return storeTag(self, object, tag), kOk;
}

Status getTagged(Self self, jint wantedCount, const jlong& first, jint& count, jobject** objects, jlong** tags) {
  if (wantedCount < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  std::unordered_set<jlong> wanted(&first, &first + wantedCount);
  if (wanted.contains(0)) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  std::vector<std::pair<Object*, jlong>> found;
  {
    std::lock_guard guard(environmentLock);
    std::ranges::copy_if(self.tags, std::back_inserter(found),
                         [&](auto entry) { return wanted.contains(entry.second); });
  }
  count = static_cast<jint>(found.size());
  if (objects) giveList(found, count, *objects, [](auto entry) { return jni::newLocal(entry.first); });
  if (tags) giveList(found, count, *tags, [](auto entry) { return entry.second; });
  return kOk;
}

/// What the two kinds of walk share. The world is stopped.
struct Walk {
  Environment& self;
  jint filter;
  Class* onlyClass;
  const jvmtiHeapCallbacks& callbacks;
  void* data;
  bool isAborted = false;

  /// Calls `report` with the class's tag, the size, the tag's place and the length, unless the object is filtered out.
  template <class Report> jint offer(Object* object, const Report& report) {
    jlong tag = tagOf(self, object), classTag = tagOf(self, object->klass->mirror());
    jint traits = (tag ? JVMTI_HEAP_FILTER_TAGGED : JVMTI_HEAP_FILTER_UNTAGGED) |
                  (classTag ? JVMTI_HEAP_FILTER_CLASS_TAGGED : JVMTI_HEAP_FILTER_CLASS_UNTAGGED);
    if (isAborted) return 0;
    if (filter & traits || (onlyClass && object->klass != onlyClass)) return JVMTI_VISIT_OBJECTS;
    jint control = report(classTag, static_cast<jlong>(heap::baseSize(object)), &tag,
                          object->klass->isArray() ? static_cast<Array*>(object)->length : -1);
    storeTag(self, object, tag);
    isAborted = control & JVMTI_VISIT_ABORT;
    return control;
  }
};

Status startWalk(Self self, jint filter, jclass klass, const jvmtiHeapCallbacks& callbacks, const void* data,
                 FunctionRef<void(Walk&)> run) {
  if (klass && detail::check<Class*>(klass) != kOk) return JVMTI_ERROR_INVALID_CLASS;
  if (callbacks.primitive_field_callback || callbacks.array_primitive_value_callback ||
      callbacks.string_primitive_value_callback)
    return JVMTI_ERROR_NOT_AVAILABLE;
  prepareToInspectThreads();
  Walk walk{self, filter, jni::fromJni(klass), callbacks, const_cast<void*>(data)};
  heap::inspect([&] { run(walk); });
  return kOk;
}

Status iterate(Self self, jint filter, jclass klass, const jvmtiHeapCallbacks& callbacks, const void* data) {
  return startWalk(self, filter, klass, callbacks, data, [](Walk& walk) {
    if (auto* callback = walk.callbacks.heap_iteration_callback)
      heap::forEachObject(
          [&](Object* object) { walk.offer(object, [&](auto... facts) { return callback(facts..., walk.data); }); });
  });
}

class ReferenceWalk {
public:
  explicit ReferenceWalk(Walk& walk) : walk_(walk) {}

  void run(Object* start) {
    start ? reach(start) : reportRoots();
    while (!pending_.empty() && !walk_.isAborted) {
      Object* object = pending_.back();
      pending_.pop_back();
      reportFrom(object);
    }
  }

private:
  void reach(Object* object) {
    if (seen_.insert(object).second) pending_.push_back(object);
  }

  void report(jvmtiHeapReferenceKind kind, Object* from, Object* to, std::optional<jvmtiHeapReferenceInfo> info = {}) {
    if (!to) return;
    jint control = walk_.offer(to, [&](jlong classTag, jlong size, jlong* tag, jint length) {
      jlong fromTag = tagOf(walk_.self, from), fromClassTag = from ? tagOf(walk_.self, from->klass->mirror()) : 0;
      jint answer =
          walk_.callbacks.heap_reference_callback(kind, info ? &*info : nullptr, classTag, fromClassTag, size, tag,
                                                  !from        ? nullptr
                                                  : from == to ? tag
                                                               : &fromTag,
                                                  length, walk_.data);
      if (from && from != to) storeTag(walk_.self, from, fromTag);
      return answer;
    });
    if (control & JVMTI_VISIT_OBJECTS) reach(to);
  }

  void reportRoots() {
    forEachClass([&](Class* klass) {
      if (!klass->owner->isCollectable && isVisibleToTools(klass))
        report(JVMTI_HEAP_REFERENCE_SYSTEM_CLASS, nullptr, klass->mirror());
    });
    heap::forEachGlobalRoot([&](Object* object) { report(JVMTI_HEAP_REFERENCE_OTHER, nullptr, object); });
    forEachJavaThread([&](Object* thread, ThreadRecord& runner) {
      report(JVMTI_HEAP_REFERENCE_THREAD, nullptr, thread);
      report(JVMTI_HEAP_REFERENCE_THREAD, nullptr, mountedOn(runner));
      reportStack(thread);
    });
  }

  /// Which slot an object is in is not known.
  void reportStack(Object* thread) {
    InspectedStack stack = inspectStack(thread, StackDetail::FramesAndObjects);
    for (jint depth = 0; const InspectedFrame& frame : stack.frames) {
      jvmtiHeapReferenceInfo info{.stack_local = {tagOf(walk_.self, thread), threads::idOf(thread), depth++,
                                                  idOf(frame.method), frame.bci, -1}};
      for (Object* object : std::exchange(stack.objects[frame.group], {}))
        report(JVMTI_HEAP_REFERENCE_STACK_LOCAL, nullptr, object, info);
    }
  }

  /// The specification numbers the fields of all interfaces first, and then those of each class from Object down.
  void reportFields(Object* object, Class* klass, bool areStatic) {
    std::set<const Class*> interfaces;
    for (const InterfaceEntry& entry : std::span(klass->interfaceTable.get(), klass->interfaceMask + 1))
      if (entry.interface && entry.interface != klass) interfaces.insert(entry.interface);
    size_t end = 0;
    for (const Class* each : interfaces) end += each->fields.size();
    for (const Class* each = klass; each; each = each->super) end += each->declaredFields().size();
    for (const Class* each = klass; each && (!areStatic || each == klass); each = each->super) {
      end -= each->declaredFields().size();
      for (const Field& field : each->declaredFields())
        if (field.isStatic() == areStatic && field.type == BasicType::Reference)
          report(areStatic ? JVMTI_HEAP_REFERENCE_STATIC_FIELD : JVMTI_HEAP_REFERENCE_FIELD, object,
                 object->get<Object*>(field.offset),
                 {{.field = {static_cast<jint>(end + (&field - each->fields.data()))}}});
    }
  }

  void reportFrom(Object* object) {
    if (Class* klass =
            object->klass->kind == ClassKind::Mirror ? static_cast<Mirror*>(object)->reflected.get() : nullptr) {
      if (klass->isArray() || klass->isPrimitive()) return;
      if (klass->super && klass->super->super) report(JVMTI_HEAP_REFERENCE_SUPERCLASS, object, klass->super->mirror());
      report(JVMTI_HEAP_REFERENCE_CLASS_LOADER, object, klass->loader->object.get());
      report(JVMTI_HEAP_REFERENCE_PROTECTION_DOMAIN, object, klass->protectionDomain.get());
      report(JVMTI_HEAP_REFERENCE_SIGNERS, object, klass->signers.get());
      for (Class* interface : klass->interfaces) report(JVMTI_HEAP_REFERENCE_INTERFACE, object, interface->mirror());
      return reportFields(object, klass, /*areStatic=*/true);
    }
    report(JVMTI_HEAP_REFERENCE_CLASS, object, object->klass->mirror());
    if (object->klass->kind == ClassKind::ObjectArray)
      for (jint index = 0; Ref element : static_cast<Array*>(object)->elements<Ref>())
        report(JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT, object, element.get(), {{.array = {index++}}});
    if (!object->klass->isArray()) reportFields(object, object->klass, /*areStatic=*/false);
    if (isVirtual(object)) reportStack(object);
  }

  Walk& walk_;
  std::unordered_set<Object*> seen_;
  std::vector<Object*> pending_;
};

Status follow(Self self, jint filter, jclass klass, Nullable start, const jvmtiHeapCallbacks& callbacks,
              const void* data) {
  return startWalk(self, filter, klass, callbacks, data, [&](Walk& walk) {
    if (callbacks.heap_reference_callback) ReferenceWalk(walk).run(start.object);
  });
}

} // namespace

void addHeapFunctions(Table& table) {
  table.GetTag = exported<getTag, can::kTag>;
  table.SetTag = exported<setTag, can::kTag>;
  table.GetObjectsWithTags = exported<getTagged, can::kTag>;
  table.IterateThroughHeap = exported<iterate, can::kTag>;
  table.FollowReferences = exported<follow, can::kTag>;
  table.ForceGarbageCollection = exported<[](Self) { return heap::collect("JvmtiEnv ForceGarbageCollection"), kOk; }>;
  table.GetObjectSize = exported<[](Self, Object* object, jlong& size) {
    return size = static_cast<jlong>(heap::baseSize(object)), kOk;
  }>;
  table.GetObjectHashCode =
      exported<[](Self, Object* object, jint& hash) { return hash = heap::identityHash(object), kOk; }>;
}

} // namespace jaot::jvmti
