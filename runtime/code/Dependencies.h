// What compiled code assumes, and its withdrawal when that stops being true. See docs/withdrawal.md.
#pragma once

#include "runtime/code/CompiledCode.h"
#include "runtime/model/MetadataOwner.h"

#include <vector>

namespace jaot {

/// A word that must keep its value: a `Sole` in metadata, or a reference field of an object that the code has pinned.
struct Assumption {
  const uint32_t* word;
  uint32_t value;
};

struct Withdrawal {
  CompiledCode* code;
  /// Whether it was its method's code until then.
  bool wasCurrent;
};

namespace dependencies {

/// Makes finished code depend on its assumptions. False, with nothing recorded, if one has broken since it was made.
/// Never a safepoint.
bool record(CompiledCode* code, std::span<const Assumption> assumptions);

/// Sends the method's future calls to this code, unless it has been withdrawn already. Never a safepoint.
bool install(CompiledCode* code);
/// Lets no new call enter this code. Its frames go on, and LLVM's code is freed once none is left. Never a safepoint.
void retire(CompiledCode* code);

/// Withdraws code that is still right, so its frames need not exit at once. The reason is for -XX:+PrintCompilation.
/// Never a safepoint.
void withdraw(CompiledCode* code, std::string_view reason);

/// Changes what code may have assumed, and withdraws that code. There is one at a time. Its end may be a safepoint,
/// after which no thread acts on the old facts.
class Change {
public:
  /// The reason is printed with the class's name after it.
  explicit Change(std::string_view reason, const Class* cause = nullptr);
  ~Change();
  Change(const Change&) = delete;
  Change& operator=(const Change&) = delete;

  /// For a word in metadata.
  void set(uint32_t& word, uint32_t value);
  void setField(Object* object, size_t offset, Object* value);
  /// Withdraws the method's own code, and all that has inlined it.
  void withdrawCodeOf(const Method* method);
  /// The same for several. `visit` is shown each piece of that code, even if it was withdrawn before.
  void withdrawCodeOf(
      FunctionRef<bool(const Method*)> isChosen, FunctionRef<void(CompiledCode*)> visit = [](CompiledCode*) {});

private:
  void withdraw(CompiledCode* code);
  void withdrawDependents(const uint32_t* word);

  std::string_view reason_;
  const Class* cause_;
  std::vector<Withdrawal> withdrawals_;
  bool affectsCode_ = false;
};

/// Told of each withdrawal, with no lock held, after the method has fallen back. It must not be a safepoint.
inline constinit void (*onWithdrawn)(Withdrawal) = nullptr;

/// The size of the code that has been retired or withdrawn since the last `forget`.
size_t retiredBytes();
/// With the world stopped: takes dead code out of use, and frees that which no frame will return through.
void forget(DeathTest isDead, DeathTest isFreed);

} // namespace dependencies
} // namespace jaot
