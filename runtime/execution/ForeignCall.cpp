#include "runtime/execution/ForeignCall.h"

#include "runtime/java/Known.h"
#include "runtime/threads/Thread.h"

#include <cerrno>
#include <cstring>

namespace jaot::foreign {
namespace {

constinit KnownClass entryPointClass{kEntryPointName};
constinit KnownField<int64_t> planField{entryPointClass, "downcallStubAddress"};

} // namespace

const Plan& planOf(Object* entryPoint) { return *reinterpret_cast<Plan*>(planField.get(entryPoint)); }

uint64_t downcall(Object* entryPoint, ForeignFrame& frame) {
  // The volatile keeps the entry point on the stack, and so the plan from being freed.
  Object* volatile held = entryPoint;
  const Plan& plan = planOf(held);
  frame.stackBytes = plan.stackBytes;
  auto run = [&] {
    callForeign(&frame);
    if (plan.capturesErrno) *reinterpret_cast<int32_t*>(frame.capturedState) = errno;
  };
  if (plan.leavesVm)
    Thread::current().blocking(run);
  else
    run();

  if (!plan.usesReturnBuffer) return plan.results.empty() ? 0 : frame.at(plan.results[0]);
  auto* buffer = reinterpret_cast<char*>(frame.returnBuffer);
  for (Storage storage : plan.results) {
    std::memcpy(buffer, &frame.at(storage), sizeof(uint64_t));
    buffer += storage.bufferedBytes();
  }
  return 0;
}

} // namespace jaot::foreign
