// The data in the page of `jaot explore`, which the scripts in explorer/ read. It is a series of JSON blocks, so that
// the page parses only what it shows: "contents", "source-N", "method-N" and "trace".
#pragma once

#include "driver/inspect/Input.h"

namespace jaot {

/// Within `withInspectionVm`: the blocks as HTML. `trace` is what `recordTrace` gave, if the program was run.
Checked<std::string> pageData(const Input& input, std::span<Method* const> methods,
                              const std::optional<std::string>& trace);

} // namespace jaot
