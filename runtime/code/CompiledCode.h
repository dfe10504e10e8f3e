// What the runtime knows about machine code: enough to walk and unwind its frames.
//
// Every compiled function keeps a frame pointer, saves the callee-saved registers that it uses beside it,
// and holds its stack pointer still between calls.
#pragma once

#include "runtime/arch/CallGate.h"
#include "runtime/arch/Registers.h"
#include "runtime/base/Mutex.h"
#include "runtime/code/CompileRequest.h"
#include "runtime/model/Class.h"

namespace jaot {

template <size_t kColumns> class PackedRows;

/// A position in a method, perhaps inlined at another position.
struct InlineScope {
  MetaPtr<Method> method;
  uint16_t bci;
  /// The index of another scope, or kOutermost.
  uint16_t caller;
  static constexpr uint16_t kOutermost = 0xffff;
};

/// One call instruction, or an access that faults in place of a null check. Offsets are from the start of the code.
struct ReturnSite {
  /// A null check's `returnOffset` lies this far into its instruction, where no call can return to.
  static constexpr uint32_t kDistanceFromNullCheck = 1;

  uint32_t returnOffset;
  /// Where an exception from the call lands, with the exception pending in the thread; 0 if it leaves the function.
  uint32_t landingOffset : 31;
  uint32_t isNullCheck : 1;
  /// Indices among the code's scopes and live maps.
  uint16_t scope, liveMap;
};

/// What a frame will still read after each of its calls, whatever the type. Nothing else in it keeps an object alive.
/// A map starts with its Registers. Then it has a bit for each cell of the frame.
struct LiveMaps {
  using Cell = uint32_t;
  struct [[gnu::packed]] Registers {
    RegisterMask calleeSaved, pollSaved;
  };
  static constexpr unsigned kRegisterBytes = sizeof(Registers);

  /// The first cell's index from the frame pointer. It is even, so that words are pairs of bits.
  int16_t firstCell = 0;
  uint16_t bytesPerMap = 0;
  MetaPtr<const uint8_t> bytes;

  Bytes operator[](unsigned index) const { return {bytes + size_t{index} * bytesPerMap, bytesPerMap}; }
};

/// Where a running loop can enter baseline code, as it would the start of code for on-stack replacement.
struct LoopEntry {
  uint32_t bci, offset;
};

/// Retired code gets no new calls, but its frames go on. The frames of withdrawn code exit at their next test.
enum class CodeState : uint8_t { InUse, Retired, Withdrawn };

/// Moves the locals out of a frame whose operand stack is empty, and finishes its method. It gives the bits of the
/// result's Slot, and leaves a synchronized method's own lock alone.
using LoopFunction = uint64_t (*)(Slot* locals);

struct CompiledCode {
  uintptr_t start = 0;
  uint32_t size = 0;
  MetaPtr<Method> method;
  /// The code at the next higher address.
  MetaPtr<CompiledCode> next;
  /// The loop header that on-stack replacement enters at, or kWholeMethod.
  int32_t osrBci = kWholeMethod;
  /// The callee-saved registers that the prologue saves.
  RegisterMask savedRegisters = 0;
  Tier tier = Tier::Baseline;
  bool isAheadOfTime = false;
  /// Whether baseline code has had the runtime link an instruction, which new code would carry out itself.
  std::atomic<bool> hasLinkedLate = false;
  /// Dependencies.h changes these three.
  CodeState state = CodeState::InUse;
  /// What the code tests; null if it never does.
  MetaPtr<bool> withdrawnFlag;
  /// What its gate tests: see DirectCalls.h. Null if there is none.
  MetaPtr<bool> isBypassed;
  /// The saved code that this one replaced, or null.
  MetaPtr<CompiledCode> savedCode;
  /// Every method whose body or intrinsic is part of the code, apart from its own.
  MetaSpan<MetaPtr<Method>> inlinedMethods;
  MetaSpan<const LoopEntry> loopEntries;
  LiveMaps liveMaps;

  /// The sites go by rising offset. Each scope's method is the code's own or among its `inlinedMethods`.
  void describeCalls(std::span<const ReturnSite> sites, std::span<const InlineScope> scopes, Arena& arena);
  size_t siteCount() const;
  ReturnSite site(size_t index) const;
  std::optional<uint32_t> indexOfSite(uint32_t returnOffset) const;
  InlineScope scope(unsigned index) const;
  /// Visits the Java frames that a call is in, from the innermost, until `visit` gives false. False if it did.
  template <class Visit> bool walkScopes(const ReturnSite& site, const Visit& visit) const {
    for (unsigned index = site.scope; index != InlineScope::kOutermost;) {
      InlineScope frame = scope(index);
      if (!visit(frame)) return false;
      index = frame.caller;
    }
    return true;
  }

  /// Of its gate, if it has one.
  uintptr_t firstAddress() const { return start - (isBypassed ? processor::kGateBytes : 0); }
  /// How many Java frames a call is in, the code's own method included.
  unsigned inlineDepthAt(const ReturnSite& site) const;
  /// Null unless the code can take over a frame at this loop.
  LoopFunction loopFunctionAt(int32_t bci) const;

private:
  // A large program has hundreds of thousands of calls, and their tables take less than half the room like this.
  using SiteRows = PackedRows<5>;
  using ScopeRows = PackedRows<3>;
  MetaPtr<const SiteRows> sites_;
  MetaPtr<const ScopeRows> scopes_;
};

/// "Main.run()V", or "Main.run()V at loop 12".
std::string nameOfCode(const Method* method, int32_t osrBci);

inline bool isCompiledCode(uintptr_t address) { return address >= kCodeBase && address < kCodeEnd; }

struct CodePosition {
  CompiledCode* code;
  ReturnSite site;
};

/// The call that returns to this address. Takes no lock, and is never a safepoint.
CodePosition findReturnSite(uintptr_t returnAddress);
/// In the handler of SIGSEGV. If an implicit null check has failed, makes the thread go on by throwing.
bool throwForNullCheck(const void* faultAddress, void* signalContext);

namespace codeSpace {

/// Maps the empty space. In a restored VM the saved code is mapped over its start afterwards.
void initialize();
/// All code so far, to be saved.
Bytes used();

/// Room for code, at an address that is never writable.
struct Allocation {
  uintptr_t address;
  /// The same memory, to be written.
  char* writable;
};

/// Held from `allocate` until `add`.
inline constinit Mutex placementLock{"code space"};
/// Empty if the space is full.
std::optional<Allocation> allocate(size_t size, size_t alignment);
/// Makes finished code, which lies in the last allocation, known to `findReturnSite`.
void add(CompiledCode* code);
/// The writable view of some of this process's code.
char* writableAt(uintptr_t address);
/// With the world stopped: makes the room of some of this process's code free for other code.
void release(FunctionRef<bool(CompiledCode*)> shouldFree);
/// The code at the lowest address, from which `next` leads to all other.
CompiledCode* first();
/// Visits all code, saved code too. Never a safepoint.
void forEach(FunctionRef<void(CompiledCode*)> visit);
/// The code that an instruction belongs to, or null. Safe in a signal handler.
CompiledCode* find(uintptr_t address);

} // namespace codeSpace
} // namespace jaot
