// The tables in which a CompiledCode keeps its ReturnSites and InlineScopes.
#include "runtime/code/CompiledCode.h"

#include "runtime/memory/PackedRows.h"

#include <algorithm>

namespace jaot {
namespace {

// Adding one makes kOutermost the smallest index, and not the largest.
uint32_t packScopeIndex(uint16_t index) { return static_cast<uint16_t>(index + 1); }
uint16_t unpackScopeIndex(uint32_t packed) { return packed - 1; }

} // namespace

void CompiledCode::describeCalls(std::span<const ReturnSite> sites, std::span<const InlineScope> scopes, Arena& arena) {
  std::vector<SiteRows::Row> siteRows;
  siteRows.reserve(sites.size());
  for (const ReturnSite& site : sites)
    siteRows.push_back(
        {site.returnOffset, site.landingOffset, site.isNullCheck, packScopeIndex(site.scope), site.liveMap});
  sites_ = SiteRows::make(siteRows, arena);

  std::vector<ScopeRows::Row> scopeRows;
  scopeRows.reserve(scopes.size());
  for (const InlineScope& scope : scopes) {
    uint32_t number = 0;
    if (scope.method != method)
      number =
          1 + (std::ranges::find(inlinedMethods, scope.method.get(), &MetaPtr<Method>::get) - inlinedMethods.begin());
    if (number > inlinedMethods.size()) fatal(concat(scope.method->qualifiedName(), " is not listed as inlined"));
    scopeRows.push_back({number, scope.bci, packScopeIndex(scope.caller)});
  }
  scopes_ = ScopeRows::make(scopeRows, arena);
}

size_t CompiledCode::siteCount() const { return sites_->size(); }

ReturnSite CompiledCode::site(size_t index) const {
  auto [returnOffset, landingOffset, isNullCheck, scope, liveMap] = (*sites_)[index];
  return {returnOffset, landingOffset, isNullCheck, unpackScopeIndex(scope), static_cast<uint16_t>(liveMap)};
}

std::optional<uint32_t> CompiledCode::indexOfSite(uint32_t returnOffset) const {
  auto offsetOf = [this](size_t index) { return sites_->firstColumnOf(index); };
  size_t first = 0;
  for (size_t count = siteCount(); count > 1; count -= count / 2)
    if (offsetOf(first + count / 2) <= returnOffset) first += count / 2;
  return first < siteCount() && offsetOf(first) == returnOffset ? std::optional<uint32_t>(first) : std::nullopt;
}

InlineScope CompiledCode::scope(unsigned index) const {
  auto [number, bci, caller] = (*scopes_)[index];
  return {number ? inlinedMethods[number - 1] : method, static_cast<uint16_t>(bci), unpackScopeIndex(caller)};
}

unsigned CompiledCode::inlineDepthAt(const ReturnSite& site) const {
  unsigned depth = 0;
  walkScopes(site, [&](const InlineScope&) { return ++depth, true; });
  return depth;
}

} // namespace jaot
