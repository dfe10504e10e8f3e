#include "runtime/model/Profile.h"

#include "runtime/model/MetadataOwner.h"
#include "runtime/model/MethodTraits.h"

#include <algorithm>
#include <atomic>
#include <numeric>

namespace jaot {
namespace {

constexpr unsigned kWordsOfCall = sizeof(CallProfile) / sizeof(uint32_t), kShortestCall = 3;
static_assert(kMostCompiledBytecodes / kShortestCall * kWordsOfCall <= UINT16_MAX);

unsigned countsOf(const Instruction& instruction) {
  if (instruction.is(OpcodeInfo::kInvokes)) return 1;
  if (instruction.opcode == Opcode::tableswitch || instruction.opcode == Opcode::lookupswitch)
    return 1 + instruction.caseCount;
  return instruction.is(OpcodeInfo::kBranches) && !instruction.is(OpcodeInfo::kNoFallThrough) ? 2 : 0;
}

} // namespace

void Profile::start(Method* method) {
  if (method->profile() || method->kind != MethodKind::Bytecode || method->code().length > kMostCompiledBytecodes)
    return;
  Arena& arena = method->holder->owner->arena;
  auto* profile = arena.make<Profile>();
  profile->siteStarts_ = arena.makeArray<uint16_t>(method->code().length).data();
  unsigned words = 0;
  forEachInstruction(method->code(), [&](const Instruction& instruction) {
    profile->siteStarts_[instruction.bci] = words;
    words += instruction.is(OpcodeInfo::kInvokes) ? kWordsOfCall : countsOf(instruction);
  });
  profile->words_ = arena.makeArray<uint32_t>(words).data();
  std::atomic_thread_fence(std::memory_order_release);
  method->data().profile = profile;
}

void Profile::forEachSite(const Method* method,
                          FunctionRef<void(const Instruction&, std::span<uint32_t>)> visit) const {
  forEachInstruction(method->code(), [&](const Instruction& instruction) {
    if (unsigned count = countsOf(instruction)) visit(instruction, {countsAt(instruction.bci), count});
  });
}

uint64_t Profile::work(const Method* method) const {
  uint64_t sum = calls;
  forEachSite(method, [&](const Instruction&, std::span<uint32_t> counts) {
    sum = std::accumulate(counts.begin(), counts.end(), sum);
  });
  return sum;
}

uint32_t Profile::peak(const Method* method) const {
  uint32_t highest = std::max(calls, 1U);
  forEachSite(method, [&](const Instruction&, std::span<uint32_t> counts) {
    highest = std::max(highest, std::ranges::max(counts));
  });
  return highest;
}

} // namespace jaot
