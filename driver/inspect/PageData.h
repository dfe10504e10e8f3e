// The data in the page of `jaot explore`, which the scripts in explorer/ read. It is a series of JSON blocks, so that
// the page parses only what it shows: "contents", "source-N" and "method-N", and perhaps others that the command adds.
#pragma once

#include "driver/inspect/Input.h"
#include "driver/inspect/Json.h"
#include "runtime/code/Inspector.h"

namespace jaot {

/// One block, as HTML.
std::string dataBlock(std::string_view name, std::string_view json);

/// As the page takes them.
Json remarkJson(const Remark& remark);
Json assumptionJson(const AssumptionRemark& assumption);

/// Within `withInspectionVm`.
Checked<std::string> pageData(const Input& input, std::span<Method* const> methods);

/// Puts "other-" before each block's name, which makes them the version that the page compares its own with.
std::string asOtherVersion(std::string_view blocks, std::string_view label);

} // namespace jaot
