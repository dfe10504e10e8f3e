// What the runs of one program have used: a line for each class, with the numbers of its methods that ran. Runs only
// append to it. It decides only what is prepared, so a damaged one costs nothing but speed.
#pragma once

#include "frontend/support/Support.h"

#include <map>
#include <set>

namespace jaot {

using RunNotes = std::map<std::string, std::set<size_t>, std::less<>>;

RunNotes parseNotes(std::string_view text);
/// In a running VM: the lines for what it has had to load or interpret. Empty unless that is worth a new image.
std::string notesToAdd(std::string_view notes);

} // namespace jaot
