// An executable stands in for java.home/bin/java. It knows that it was started as that by how its path is spelled,
// which survives a shell, and leaves the child's arguments and environment as they were.
#pragma once

#include <string>

namespace jaot::embedded {

bool isStartedAsJava();
/// Makes each mention of the embedded bin/java in a child's command start this executable as that.
std::string redirectJava(std::string command);

} // namespace jaot::embedded
