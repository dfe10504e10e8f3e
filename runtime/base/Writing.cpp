#include "runtime/base/Writing.h"

#include <algorithm>
#include <cerrno>
#include <ctime>
#include <unistd.h>

namespace jaot {

bool writeAll(int descriptor, Bytes bytes) {
  // Linux caches a file in pieces as large as the writes, and maps a whole piece when a program reads one byte of it.
  constexpr size_t kMostAtOnce = size_t{64} * 1024;
  while (!bytes.empty()) {
    ssize_t count = write(descriptor, bytes.data(), std::min(bytes.size(), kMostAtOnce));
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes = bytes.subspan(count);
  }
  return true;
}

std::string formatTime(const char* format, int64_t nanos, bool isUtc) {
  time_t seconds = nanos / 1'000'000'000;
  tm parts{};
  isUtc ? gmtime_r(&seconds, &parts) : localtime_r(&seconds, &parts);
  char text[64];
  return {text, std::strftime(text, sizeof text, format, &parts)};
}

std::string expandPlaceholders(std::string_view text, std::string_view time) {
  std::string result;
  for (size_t at = 0; at < text.size(); ++at) {
    std::string_view pair = text.substr(at, 2);
    bool isEscape = pair == "%p" || pair == "%%" || (pair == "%t" && !time.empty());
    at += isEscape;
    result += !isEscape || pair == "%%" ? concat(text[at]) : pair == "%p" ? concat(getpid()) : concat(time);
  }
  return result;
}

} // namespace jaot
