#include "runtime/model/MethodBody.h"

#include "runtime/base/Checks.h"

#include <algorithm>

namespace jaot {

CallSite& MethodBody::callSiteAt(unsigned bci) const {
  auto site = std::ranges::lower_bound(callSites, bci, {}, &CallSite::bci);
  ASSERT(site != callSites.end() && site->bci == bci);
  return *site;
}

} // namespace jaot
