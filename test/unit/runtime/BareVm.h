// The VM's spaces, threads and collector, with no class library. Nothing here may throw a Java exception.
#pragma once

#include "runtime/heap/Heap.h"
#include "runtime/model/Class.h"
#include "runtime/threads/Thread.h"

#include <functional>
#include <thread>

namespace jaot::test {

/// Attaches the calling thread for its lifetime. The first one maps the spaces, with a heap of 64 MB.
struct AttachedThread {
  AttachedThread();
  ~AttachedThread();
  AttachedThread(const AttachedThread&) = delete;
  AttachedThread& operator=(const AttachedThread&) = delete;
};

/// Another attached thread, which is joined at the end of the scope.
class OtherThread {
public:
  explicit OtherThread(const std::function<void()>& body);
  ~OtherThread();

private:
  std::thread thread_;
};

/// Lets other threads run, and stop the world, until `isDone`.
void yieldUntil(FunctionRef<bool()> isDone);

/// An object with one reference field, at kNextOffset.
Object* newNode();
constexpr size_t kNextOffset = sizeof(Object);
Array* newBytes(size_t length);

} // namespace jaot::test
