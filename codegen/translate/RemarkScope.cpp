#include "codegen/translate/RemarkScope.h"

namespace jaot::codegen {
namespace {

std::string nameOf(const Value* value) { return value->getName().str(); }
std::string nameOf(const Class* klass) { return klass->stableName(); }
std::string nameOf(const Method* method) { return symbolName(method); }
std::string nameOf(std::string_view text) { return std::string(text); }

/// Gives the new site's number, or 0 if the method is not inspected.
unsigned addSite(Emitter& emitter, RemarkKind kind, RemarkSubject subject, RemarkSite::Outcome outcome,
                 std::string_view detail) {
  if (!emitter.unit.request.isInspected) return 0;
  std::string name = std::visit([](auto thing) { return nameOf(thing); }, subject);
  emitter.unit.remarkSites.push_back({kind, emitter.activation->position(), std::move(name), outcome, detail});
  return emitter.unit.remarkSites.size();
}

} // namespace

RemarkScope::RemarkScope(Emitter& emitter, RemarkKind kind, RemarkSubject subject, std::string_view ifRemoved,
                         std::string_view ifEmitted)
    : emitter_(emitter), outer_(emitter.openRemark), ifEmitted_(ifEmitted) {
  emitter.openRemark = addSite(emitter, kind, subject, RemarkSite::Outcome::Removed, ifRemoved);
}

RemarkScope::~RemarkScope() {
  unsigned number = std::exchange(emitter_.openRemark, outer_);
  if (!number) return;
  RemarkSite& site = emitter_.unit.remarkSites[number - 1];
  if (site.outcome == RemarkSite::Outcome::Emitted) site.detail = ifEmitted_;
}

void remarkRemoved(Emitter& emitter, RemarkKind kind, RemarkSubject subject, std::string_view why) {
  addSite(emitter, kind, subject, RemarkSite::Outcome::Removed, why);
}

void remarkInlined(Emitter& emitter, const Method* callee, std::string_view why) {
  addSite(emitter, RemarkKind::Call, callee, RemarkSite::Outcome::Inlined, why);
}

void remarkAssumption(Emitter& emitter, const Twine& fact, bool isTested) {
  if (emitter.unit.request.isInspected)
    emitter.unit.assumptionSites.push_back({emitter.activation->position(), fact.str(), isTested});
}

} // namespace jaot::codegen
