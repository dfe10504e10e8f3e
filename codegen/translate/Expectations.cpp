#include "codegen/translate/Expectations.h"

namespace jaot::codegen {
namespace {

/// Estimates of how many runs make a ratio of counts meaningful, and how many make a count of zero so.
constexpr uint32_t kFewRuns = 40, kManyRuns = 1000;
/// Only the ratios of branch weights matter. This one tells apart paths down to one run in some thousands.
constexpr uint32_t kWeightOfCommonest = 4096;

} // namespace

Expectations::Expectations(const Method* method) : profile_(method->profile()) {
  if (profile_) {
    calls_ = profile_->calls;
    peak_ = profile_->peak(method);
  }
  if (!areKnown()) ofJdk_ = jdkProfile::Counts::of(method);
  if (ofJdk_) {
    profile_ = nullptr;
    calls_ = ofJdk_->calls;
    peak_ = ofJdk_->peak;
  }
}

CallProfile Expectations::callAt(unsigned bci) const {
  return ofJdk_ ? ofJdk_->callAt(bci) : profile_ ? profile_->callAt(bci) : CallProfile{};
}

bool Expectations::areKnown() const { return peak_ >= kFewRuns; }

llvm::SmallVector<uint32_t, 2> Expectations::weightsAt(unsigned bci, unsigned outcomes) const {
  if (!areKnown()) return {};
  llvm::SmallVector<uint32_t, 2> weights =
      ofJdk_ ? ofJdk_->countsAt(bci, outcomes) : llvm::to_vector<2>(llvm::ArrayRef(profile_->countsAt(bci), outcomes));
  uint64_t commonest = *llvm::max_element(weights);
  if (commonest < kFewRuns) return {};
  for (uint32_t& weight : weights) {
    uint64_t count = weight;
    weight = count * 4 > commonest    ? kWeightOfCommonest
             : count * 32 > commonest ? kWeightOfCommonest / 10
             : count > 0              ? kWeightOfCommonest / 64
                                      : std::max<uint64_t>(1, kManyRuns / 2 / commonest / 4 * 4);
  }
  return weights;
}

ExpectedReceivers Expectations::receiversAt(unsigned bci) const {
  CallProfile call = callAt(bci);
  if (!call.count) return {};
  if (call.receivers[0].count < call.receivers[1].count) std::swap(call.receivers[0], call.receivers[1]);
  ExpectedReceivers expected{.selected = call.selectedMany ? nullptr : call.selected.get()};
  uint64_t covered = 0;
  for (auto [klass, count] : call.receivers) {
    if (!klass || uint64_t{count} * 5 < call.count) continue;
    expected.classes.push_back(klass);
    covered += count;
  }
  expected.areMost = covered * 10 >= uint64_t{call.count} * 9;
  expected.areAll = profile_ && covered >= call.count && call.count >= kManyRuns / 4;
  return expected;
}

bool Expectations::hasNeverCalledAt(unsigned bci) const {
  return profile_ && peak_ >= kManyRuns && calls_ >= kFewRuns && callAt(bci).count == 0;
}

float Expectations::callsPerEntry(unsigned bci) const {
  return static_cast<float>(callAt(bci).count) / static_cast<float>(std::max(calls_, 1U));
}

float Expectations::peakPerEntry() const {
  return static_cast<float>(peak_) / static_cast<float>(std::max(calls_, 1U));
}

} // namespace jaot::codegen
