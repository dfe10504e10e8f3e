#pragma once

#include "driver/explore/Page.h"

namespace jaot {

/// `jaot explore --serve`: serves the page, and makes it again whenever the input changes. It ends only by failing.
Checked<int> serveLivePage(const CommandLine& line, const EmptyPage& emptyPage, uint16_t port);

} // namespace jaot
