#include "runtime/linking/NativeIndices.h"

#include "runtime/library/jni/Binding.h"

#include <mutex>

namespace jaot::nativeIndices {
namespace {

constinit Saved<uint32_t> lastIndex{"last native index"};
[[clang::no_destroy]] constinit std::vector<uint32_t> spare;
std::mutex indexLock;

} // namespace

void assign(Method& method) {
  std::lock_guard guard(indexLock);
  // A binding remembers that it has no builtin, which is sure to be true only of what can be unloaded.
  if (spare.empty() || !Arena::ownerOf(&method)) {
    method.nativeIndex = ++*lastIndex;
  } else {
    method.nativeIndex = spare.back();
    spare.pop_back();
  }
}

void release(Method& method) {
  jni::bindNative(&method, nullptr);
  std::lock_guard guard(indexLock);
  spare.push_back(method.nativeIndex);
}

bool areScarce() {
  constexpr uint32_t kReserve = 4 * UINT16_MAX;
  std::lock_guard guard(indexLock);
  return *lastIndex > kCount - kReserve / 2 || *lastIndex - spare.size() > kCount - kReserve;
}

} // namespace jaot::nativeIndices
