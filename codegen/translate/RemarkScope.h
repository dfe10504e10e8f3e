// How the translator records what it did with each check, call and allocation. Only an inspected method pays.
#pragma once

#include "codegen/translate/Emitter.h"

#include <variant>

namespace jaot::codegen {

using RemarkKind = RemarkSite::Kind;
using RemarkSubject = std::variant<const Value*, const Class*, const Method*, std::string_view>;

/// The calls that are emitted while this lives belong to one remark. With none, the translator has removed the thing.
class RemarkScope {
public:
  /// The phrases explain each outcome, and are literals.
  RemarkScope(Emitter& emitter, RemarkKind kind, RemarkSubject subject, std::string_view ifRemoved = {},
              std::string_view ifEmitted = {});
  ~RemarkScope();
  RemarkScope(const RemarkScope&) = delete;
  RemarkScope& operator=(const RemarkScope&) = delete;

private:
  Emitter& emitter_;
  unsigned outer_;
  std::string_view ifEmitted_;
};

void remarkRemoved(Emitter& emitter, RemarkKind kind, RemarkSubject subject, std::string_view why);
void remarkInlined(Emitter& emitter, const Method* callee, std::string_view why);
/// The code either tests the fact each time, or is withdrawn when that changes.
void remarkAssumption(Emitter& emitter, const Twine& fact, bool isTested = false);

} // namespace jaot::codegen
