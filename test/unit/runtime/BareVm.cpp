#include "test/unit/runtime/BareVm.h"

#include "runtime/base/Options.h"

namespace jaot::test {
namespace {

Class *nodeClass = nullptr, *bytesClass = nullptr;

void createSpaces() {
  vmOptions.maxHeapBytes = 64 * kMiB;
  vmOptions.verifyHeap = true;
  metadata::reserve();
  metadata::create();
  heap::initialize();

  static constexpr ReferenceRun kNext[] = {{kNextOffset, 1}};
  Arena arena;
  nodeClass = arena.make<Class>();
  nodeClass->fieldsEnd = kNextOffset + sizeof(Ref);
  nodeClass->instanceSize = 2 * sizeof(Object);
  nodeClass->references = kNext;
  bytesClass = arena.make<Class>();
  bytesClass->kind = ClassKind::PrimitiveArray;
}

} // namespace

AttachedThread::AttachedThread() {
  if (!nodeClass) createSpaces();
  threads::attachForeign();
}

AttachedThread::~AttachedThread() { threads::detachCurrent(); }

OtherThread::OtherThread(const std::function<void()>& body)
    : thread_([body] {
        AttachedThread attached;
        body();
      }) {}

OtherThread::~OtherThread() {
  Thread::current().blocking([&] { thread_.join(); });
}

void yieldUntil(FunctionRef<bool()> isDone) {
  while (!isDone()) Thread::current().blocking([] { std::this_thread::yield(); });
}

Object* newNode() { return heap::allocateInstance(nodeClass).take(); }

Array* newBytes(size_t length) { return heap::allocateArray(bytesClass, static_cast<int32_t>(length)).take(); }

} // namespace jaot::test
