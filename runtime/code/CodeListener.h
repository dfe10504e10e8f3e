#pragma once

#include "runtime/code/CompiledCode.h"

#include <atomic>

namespace jaot {

/// Is told what happens to the JIT's code, on any thread. Only `beforeCompile` may be a safepoint.
class CodeListener {
public:
  /// For LLVM's tiers. The compile follows on the same thread.
  virtual void beforeCompile(const CompileRequest& request) = 0;
  virtual void compiled(const CompiledCode& code) = 0;
  /// The position is in `method`, which may be inlined in the code.
  virtual void exited(const CompiledCode& code, const Method& method, unsigned bci) = 0;
  virtual void withdrawn(const CompiledCode& code, std::string_view reason) = 0;

protected:
  ~CodeListener() = default;
};

inline constinit std::atomic<CodeListener*> codeListener = nullptr;

} // namespace jaot
