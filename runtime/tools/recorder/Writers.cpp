#include "runtime/tools/recorder/Writers.h"

#include "runtime/base/ReleaseTraits.h"
#include "runtime/java/Call.h"
#include "runtime/java/Known.h"
#include "runtime/library/jni/References.h"
#include "runtime/sync/JavaThread.h"
#include "runtime/threads/ThreadHooks.h"
#include "runtime/tools/recorder/Chunks.h"
#include "runtime/tools/recorder/Constants.h"

#include <set>

namespace jaot::recorder::writers {
namespace {

constexpr size_t kBufferBytes = 8 * kKiB;

struct Buffer {
  std::vector<uint8_t> bytes = std::vector<uint8_t>(kBufferBytes);
  /// The end of the complete events. JDK 17's library stores it itself.
  std::atomic<uint8_t*> committed = bytes.data();
  /// The end of those that are in the chunk.
  uint8_t* drained = bytes.data();
  jobject writer = nullptr;

  void drain() {
    uint8_t* end = committed.load(std::memory_order_acquire);
    chunks::append({std::exchange(drained, end), end});
  }
};

// Both are guarded by `dataLock`.
[[clang::no_destroy]] std::set<Buffer*> buffers;
[[clang::no_destroy]] std::set<int64_t> excluded;

constinit thread_local Buffer* own [[gnu::tls_model("initial-exec")]] = nullptr;

constinit KnownClass oldWriterClass{"jdk/jfr/internal/EventWriter"},
    newWriterClass{"jdk/jfr/internal/event/EventWriter"};

struct WriterFields {
  explicit WriterFields(KnownClass& holder)
      : klass(holder), thread(holder, "threadID"), start(holder, "startPosition"), position(holder, "currentPosition"),
        end(holder, "maxPosition"), isValid(holder, "valid"), isExcluded(holder, "excluded") {}
  KnownClass& klass;
  KnownField<int64_t> thread, start, position, end;
  KnownField<bool> isValid, isExcluded;
};

WriterFields& fields() {
  static WriterFields instance(jdk::traits().hasVirtualThreads ? newWriterClass : oldWriterClass);
  return instance;
}

int64_t addressOf(const void* pointer) { return reinterpret_cast<int64_t>(pointer); }

void pointAtBuffer(Object* writer, size_t used) {
  fields().start.set(writer, addressOf(own->bytes.data()));
  fields().position.set(writer, addressOf(own->bytes.data() + used));
  fields().end.set(writer, addressOf(std::to_address(own->bytes.end())));
}

const ThreadHook freeBuffer{ThreadEvent::Detaching, [](Thread&) {
                              if (!own) return;
                              jni::deleteGlobal(own->writer);
                              std::lock_guard guard(dataLock);
                              own->drain();
                              buffers.erase(own);
                              delete std::exchange(own, nullptr);
                            }};

} // namespace

Object* current() {
  if (!own) return nullptr;
  Object *writer = jni::resolve(own->writer), *thread = Thread::current().currentThread.get();
  std::unique_lock guard(dataLock);
  int64_t key = constants::keyOfThread(thread);
  bool skips = isExcluded(thread);
  guard.unlock();
  fields().thread.set(writer, key);
  if (jdk::traits().hasVirtualThreads) fields().isExcluded.set(writer, skips);
  return writer;
}

Result<Object*> create() {
  TRY(initializeClass(fields().klass));
  Object* writer = TRY(heap::allocateInstance(fields().klass));
  own = new Buffer{.writer = jni::newGlobal(writer)};
  pointAtBuffer(writer, 0);
  fields().isValid.set(writer, true);
  if (const Field* published = writer->klass->findField("startPositionAddress"))
    writer->set(published->offset, addressOf(&own->committed));
  {
    std::lock_guard guard(dataLock);
    buffers.insert(own);
  }
  return current();
}

void makeRoom(Object* writer, int32_t used, int32_t wanted) {
  const auto* event = reinterpret_cast<const uint8_t*>(fields().start.get(writer));
  std::vector<uint8_t> bytes(event, event + used);
  bytes.resize(std::max<size_t>(kBufferBytes, size_t{2} * used + std::max(wanted, 0)));
  {
    std::lock_guard guard(dataLock);
    own->drain();
    own->bytes.swap(bytes);
    own->committed = own->drained = own->bytes.data();
  }
  pointAtBuffer(writer, used);
}

void commit(int64_t end) { own->committed.store(reinterpret_cast<uint8_t*>(end), std::memory_order_release); }

void drainAll() {
  for (Buffer* buffer : buffers) buffer->drain();
}

void setExcluded(Object* javaThread, bool excludes) {
  int64_t id = threads::idOf(javaThread);
  std::lock_guard guard(dataLock);
  excludes ? void(excluded.insert(id)) : void(excluded.erase(id));
}

bool isExcluded(Object* javaThread) { return !excluded.empty() && excluded.contains(threads::idOf(javaThread)); }

} // namespace jaot::recorder::writers
