#pragma once

#include "driver/inspect/Json.h"
#include "driver/trace/Selector.h"
#include "runtime/base/Mutex.h"
#include "runtime/code/CodeListener.h"

#include <set>

namespace jaot::trace {

/// Records what the JIT does with the selected methods, for the page's timelines. A child process writes the events,
/// and its parent reads them, however the child ends.
class Lives final : public CodeListener {
public:
  /// The file is one that both share.
  Lives(int file, Selector selects) : file_(file), selects_(std::move(selects)) {}

  /// In the child, whose VM has only interpreted so far: starts the JIT.
  void start();
  /// In the parent: the events, as JSON.
  Checked<std::string> document() const;

private:
  void beforeCompile(const CompileRequest& request) override;
  void compiled(const CompiledCode& code) override;
  void exited(const CompiledCode& code, const Method& method, unsigned bci) override;
  void withdrawn(const CompiledCode& code, std::string_view reason) override;
  void write(std::string_view kind, const CompiledCode& code, Json event) const;

  int file_;
  Selector selects_;
  /// Of the compile that is under way. There is one thread for those.
  Json decisions_;
  Mutex lock_{"exits"};
  std::set<std::tuple<const CompiledCode*, const Method*, unsigned>> exits_;
};

} // namespace jaot::trace
