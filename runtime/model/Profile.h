// What baseline code and the interpreter have seen a method do. Threads update it without locks, so a count may be a
// little low.
#pragma once

#include "frontend/bytecode/Instruction.h"
#include "runtime/model/Class.h"

namespace jaot {

inline void addToCount(uint32_t& count, uint32_t amount = 1) { count = __builtin_elementwise_add_sat(count, amount); }

struct CallProfile {
  struct Receiver {
    MetaPtr<Class> klass;
    uint32_t count;
  };
  uint32_t count;
  /// The first classes that a virtual or interface call met.
  Receiver receivers[2];
  /// The first method that it selected, and whether it has selected another since.
  MetaPtr<Method> selected;
  bool selectedMany;

  void add(Class* klass, Method* method) {
    addReceiver(klass);
    if (!selected) selected = method;
    if (selected != method) selectedMany = true;
  }

  void addReceiver(Class* klass, uint32_t times = 1) {
    for (Receiver& receiver : receivers) {
      if (!receiver.klass) receiver.klass = klass;
      if (receiver.klass == klass) return addToCount(receiver.count, times);
    }
  }
};

class Profile {
public:
  /// Gives the method a profile, unless it has one or is too long to compile. The caller sees to it that there is
  /// room for metadata.
  static void start(Method* method);

  /// For a conditional branch, two counts: not taken and taken. For a switch: the default, and then each case.
  uint32_t* countsAt(unsigned bci) const { return &words_[siteStarts_[bci]]; }
  CallProfile& callAt(unsigned bci) const { return *reinterpret_cast<CallProfile*>(countsAt(bci)); }

  /// Visits each call, conditional branch and switch with its counts, of which a call has one.
  void forEachSite(const Method* method, FunctionRef<void(const Instruction&, std::span<uint32_t>)> visit) const;
  /// The sum of all counts, which is roughly in proportion to the time that the method's own code took.
  uint64_t work(const Method* method) const;
  /// The count of the busiest site or of the method's calls, and at least 1.
  uint32_t peak(const Method* method) const;

  uint32_t calls = 0;

private:
  MetaPtr<uint32_t> words_;
  /// For each bytecode offset, the index in `words_` of that instruction's counts.
  MetaPtr<uint16_t> siteStarts_;
};

} // namespace jaot
