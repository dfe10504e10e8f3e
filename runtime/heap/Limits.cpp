#include "runtime/heap/Limits.h"

#include "runtime/base/Options.h"
#include "runtime/base/Refusal.h"
#include "runtime/os/ControlGroup.h"

#include <algorithm>
#include <sys/resource.h>
#include <unistd.h>

namespace jaot::heap {
namespace {

// The rule for the default limit, which docs/heap.md gives.
constexpr size_t kSmallMachineHeap = 126 * kMiB, kLargestDefault = 24 * kGiB;
constexpr double kUsualPercentage = 25, kUsualSmallPercentage = 50;

/// What `ulimit -v` sets; SIZE_MAX for none.
size_t addressLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  return limit.rlim_cur;
}

/// What remains of the address limit beside the VM's other spaces, the compiler, stacks and `malloc`'s arenas.
size_t addressesLeft() {
  // They take about 1.5 GB; the rest is a margin.
  constexpr size_t kOthers = 2 * kGiB;
  return std::max(addressLimit(), kOthers) - kOthers;
}

size_t physicalMemory() { return static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * kPageSize; }

size_t percentOf(size_t bytes, double percentage) {
  return static_cast<size_t>(static_cast<double>(bytes) * percentage / 100);
}

size_t percentOfMemory(double percentage) {
  static const size_t memory =
      vmOptions.memoryBytes ? vmOptions.memoryBytes : std::min(physicalMemory(), controlGroup::memoryLimit());
  return percentOf(memory, percentage);
}

/// The same as HotSpot's, except that it leaves room to start under a lower limit on addresses.
size_t chooseMaxBytes() {
  size_t bytes =
      percentOfMemory(vmOptions.smallHeapPercentage > 0 ? vmOptions.smallHeapPercentage : kUsualSmallPercentage);
  if (bytes >= kSmallMachineHeap)
    bytes = std::max(kSmallMachineHeap, vmOptions.maxHeapPercentage > 0
                                            ? percentOfMemory(vmOptions.maxHeapPercentage)
                                            : std::min(percentOfMemory(kUsualPercentage), kLargestDefault));
  bytes = std::min({bytes, addressLimit() / 2, std::max(addressesLeft(), kSmallMachineHeap)});
  return std::max(bytes, vmOptions.initialHeapBytes);
}

size_t wantedMaxBytes() { return vmOptions.maxHeapBytes ? vmOptions.maxHeapBytes : chooseMaxBytes(); }

constexpr size_t largestHeapFor(unsigned shift) { return heapEndFor(shift) - kHeapBase; }

size_t asHeapSize(size_t bytes) {
  return alignUp(std::min(bytes, largestHeapFor(referenceShift)), limits::kSmallestHeap);
}

} // namespace

void chooseReferenceShift() {
  referenceShift = std::max(referenceShift, vmOptions.leastReferenceShift);
  size_t wanted = limits::areGiven() ? wantedMaxBytes() : 0;
  while (referenceShift < kWidestReferenceShift && wanted > largestHeapFor(referenceShift)) ++referenceShift;
  if (referenceShift > kUsualReferenceShift) cardTableBase = kWideCardTableBase;
}

size_t maxBytes() {
  static const size_t bytes = std::max(asHeapSize(wantedMaxBytes()), limits::kSmallestHeap);
  return bytes;
}

void limits::check() {
  constexpr size_t kLargestHeap = largestHeapFor(kWidestReferenceShift);
  if (std::max(vmOptions.maxHeapBytes, vmOptions.initialHeapBytes) > kLargestHeap)
    refuseToStart(concat(vmOptions.maxHeapBytes > kLargestHeap ? "-Xmx" : "-Xms",
                         " is above the largest heap that jaot supports, which is ", kLargestHeap / kMiB, " MB"));
  if (vmOptions.maxHeapBytes && vmOptions.initialHeapBytes > vmOptions.maxHeapBytes)
    refuseToStart("Initial heap size set to a larger value than the maximum heap size");
  if (vmOptions.initialHeapBytes && vmOptions.initialHeapBytes < kMiB) refuseToStart("Too small initial heap");
}

bool limits::areGiven() {
  return vmOptions.maxHeapBytes || vmOptions.initialHeapBytes || vmOptions.maxHeapPercentage > 0 ||
         vmOptions.smallHeapPercentage > 0;
}

size_t limits::upperBound() {
  if (areGiven() || vmOptions.memoryBytes) return maxBytes();
  return asHeapSize(std::max(kSmallMachineHeap, percentOf(physicalMemory(), kUsualPercentage)));
}

size_t limits::initialBytes() {
  if (vmOptions.initialHeapBytes) return asHeapSize(vmOptions.initialHeapBytes);
  if (vmOptions.initialHeapPercentage == 0) return 0;
  return std::min(asHeapSize(percentOfMemory(vmOptions.initialHeapPercentage)), maxBytes());
}

size_t limits::copyLimit() { return maxBytes() + std::max(maxBytes() / 32, kMiB); }

size_t limits::addressBytes() {
  if (addressLimit() == RLIM_INFINITY) return SIZE_MAX;
  // Spare addresses save moving large objects, and make up for those that cannot move. The sizes are estimates.
  constexpr size_t kLeastSpare = 64 * kMiB;
  size_t unused = std::max(addressesLeft(), copyLimit()) - copyLimit();
  return copyLimit() + std::max(std::min(unused / 2, 2 * maxBytes()), kLeastSpare);
}

} // namespace jaot::heap
