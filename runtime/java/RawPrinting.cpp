#include "runtime/java/RawPrinting.h"

#include "runtime/frames/Stack.h"
#include "runtime/java/StackTrace.h"

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <unistd.h>

namespace jaot {
namespace {

int lengthOf(std::string_view text) { return static_cast<int>(text.size()); }

} // namespace

void printRaw(int file, const char* format, ...) {
  char line[1024];
  va_list arguments;
  va_start(arguments, format);
  int length = std::vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  [[maybe_unused]] ssize_t written = write(file, line, std::min<size_t>(length, sizeof line - 1));
}

void printFrames(int file, Thread& thread, unsigned limit) {
  walkStack(thread, [&](JavaFrame frame) {
    Method* method = frame.method;
    char holder[512];
    std::string_view name = method->holder->name.substr(0, sizeof holder);
    std::ranges::replace_copy(name, holder, '/', '.');
    char place[64] = "Native Method";
    if (method->kind == MethodKind::Bytecode)
      std::snprintf(place, sizeof place, "line %d, bci %u", lineNumberOf(frame), frame.bci);
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the format takes the length
    printRaw(file, "\tat %.*s.%.*s(%s)\n", lengthOf(name), holder, lengthOf(method->name), method->name.view().data(),
             place);
    return --limit > 0;
  });
}

} // namespace jaot
