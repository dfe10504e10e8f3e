#include "runtime/linking/Metaspace.h"

#include "runtime/base/Checks.h"
#include "runtime/base/Options.h"
#include "runtime/heap/Heap.h"
#include "runtime/linking/NativeBindings.h"
#include "runtime/linking/Speculative.h"
#include "runtime/linking/Unloading.h"

#include <algorithm>
#include <atomic>

namespace jaot::metaspace {
namespace {

/// The reserves are estimates. The last 24 MB are for allocations that do not ask for room, and the 16 MB before them
/// for the classes and code that handling an OutOfMemoryError may need.
constexpr size_t kSpaceBytes = kMetadataEnd - kMetadataBase, kReserveFromProgram = 40 * kMiB,
                 kReserveFromVm = 24 * kMiB;

std::atomic<size_t> reservedBytes = 0, chargedBytes = 0;
size_t peakBytes = 0;

} // namespace

Reservation::Reservation(size_t bytes) : bytes_(bytes) { reservedBytes += bytes_; }
Reservation::~Reservation() { reservedBytes -= bytes_; }

bool hasRoom(User user, size_t charge) {
  NoSafepointScope noSafepoint;
  if (user == User::Vm) return metadata::hasRoom(reservedBytes, kReserveFromVm);
  if (charge && (chargedBytes + charge > maxBytes() || nativeBindings::areScarce())) return false;
  return metadata::hasRoom(reservedBytes, kReserveFromProgram);
}

Result<> requireRoom(User user, size_t charge) {
  ASSERT_MAY_SAFEPOINT();
  if (hasRoom(user, charge) || heap::allocationMustSucceed) return {};
  if (resolvingSpeculatively) return Thrown{};
  // The library caches the classes of method handles in soft references.
  for (bool clearsSoft : {false, true}) {
    unloading::collect(clearsSoft);
    if (hasRoom(user, charge)) return {};
  }
  return throwOutOfMemory("Metaspace");
}

void charge(MetadataOwner* owner, size_t bytes) {
  if (!linkingPolicy.chargesMetaspace) return;
  chargedBytes += bytes;
  if (owner->isCollectable) std::atomic_ref(owner->chargedBytes) += bytes;
}

void refund(const MetadataOwner* owner) {
  peakBytes = peakUsedBytes();
  chargedBytes -= owner->chargedBytes;
}

size_t usedBytes() { return maxBytes() < kSpaceBytes ? chargedBytes.load() : metadata::allocatedBytes(); }
size_t maxBytes() {
  return vmOptions.maxMetadataBytes ? std::min(vmOptions.maxMetadataBytes, kSpaceBytes) : kSpaceBytes;
}
size_t peakUsedBytes() { return std::max(peakBytes, usedBytes()); }
void resetPeakUsedBytes() { peakBytes = 0; }

} // namespace jaot::metaspace
