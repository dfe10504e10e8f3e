// How much metadata a program may have.
//
// Allocating metadata cannot fail. Instead, code that a program can make allocate without bound first asks for room
// here, and a reserve covers all other allocations.
#pragma once

#include "runtime/base/Result.h"
#include "runtime/model/MetadataOwner.h"

namespace jaot::metaspace {

/// The class library and the compiler may use part of the reserve, so that a program can handle running out.
enum class User : uint8_t { Program, Vm };

/// While it exists, `hasRoom` counts these bytes as taken. For an allocation that may be larger than the reserve.
class Reservation {
public:
  explicit Reservation(size_t bytes);
  ~Reservation();
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;

private:
  size_t bytes_;
};

/// `charge` is what is about to be counted against -XX:MaxMetaspaceSize. Never a safepoint.
bool hasRoom(User user, size_t charge = 0);
/// Unloads what it can if there is no room, and then throws OutOfMemoryError.
Result<> requireRoom(User user = User::Program, size_t charge = 0);

void charge(MetadataOwner* owner, size_t bytes);
/// Before an owner is freed.
void refund(const MetadataOwner* owner);

/// What counts against the limit: -XX:MaxMetaspaceSize, or else the size of the space.
size_t usedBytes();
size_t maxBytes();
size_t peakUsedBytes();
void resetPeakUsedBytes();

} // namespace jaot::metaspace
