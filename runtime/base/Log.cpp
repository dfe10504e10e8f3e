#include "runtime/base/Log.h"

#include "runtime/base/LogRule.h"
#include "runtime/base/Mutex.h"
#include "runtime/base/StartTime.h"
#include "runtime/base/Writing.h"

#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace jaot::logging {
namespace {

/// By LogTopic.
constexpr std::string_view kTopics[] = {
    "gc",        "gc,start",   "gc,heap", "gc,init", "class,load", "class,unload", "redefine,class,load",
    "safepoint", "jfr,startup"};
/// Uptime, level and tags.
constexpr Decorators kUsualDecorators{0b1100'0000'0100};

struct Output {
  std::string name, path;
  int file = -1;
  uint32_t topics = 0;
  Decorators decorators = kUsualDecorators;
  /// No file is rotated if the count is 0.
  unsigned fileCount = 0, nextArchive = 0;
  size_t fileBytes = 0, writtenBytes = 0;
  /// Each column keeps the width of its widest entry so far.
  std::array<size_t, std::size(kDecorators)> widths{};
  bool hasFailed = false;

  std::string archivePath(unsigned number) const {
    return formatted("%s.%0*u", path.c_str(), static_cast<int>(concat(fileCount - 1).size()), number);
  }

  /// The first that does not exist, or else the oldest.
  unsigned firstArchive() const {
    std::vector<std::pair<time_t, long>> times(fileCount);
    for (unsigned number = 0; number < fileCount; ++number) {
      struct stat status{};
      if (stat(archivePath(number).c_str(), &status) != 0) return number;
      times[number] = {status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    }
    return std::ranges::min_element(times) - times.begin();
  }

  /// What the file holds is archived first or, without archives, dropped.
  bool reopen() {
    if (fileCount && std::rename(path.c_str(), archivePath(nextArchive).c_str()) == 0)
      nextArchive = (nextArchive + 1) % fileCount;
    int opened = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, DEFFILEMODE);
    if (opened < 0) return false;
    if (file >= 0) close(file);
    file = opened;
    writtenBytes = 0;
    return true;
  }
};

constinit Mutex lock{"log"};
[[clang::no_destroy]] constinit std::vector<Output> outputs;

Checked<Output> openOutput(const Rule& rule) {
  constexpr unsigned kMostFiles = 1000;
  Output output{.name = rule.output};
  if (!rule.output.starts_with("file=")) {
    output.file = rule.output == "stdout" ? STDOUT_FILENO : STDERR_FILENO;
    return output;
  }
  output.path = expandPlaceholders(rule.output.substr(rule.output.find('=') + 1),
                                   formatTime("%Y-%m-%d_%H-%M-%S", startTime::sinceEpoch()));
  // A device, a pipe or a link such as /dev/stdout must not be renamed.
  struct stat status{};
  if (lstat(output.path.c_str(), &status) != 0 || S_ISREG(status.st_mode)) output.fileCount = rule.fileCount;
  if (output.fileCount > kMostFiles) return Error{concat("filecount must be at most ", kMostFiles)};
  output.fileBytes = rule.fileBytes;
  if (output.fileCount) output.nextArchive = output.firstArchive();
  if (!output.reopen()) return Error{concat("Error opening log file '", output.path, "': ", std::strerror(errno))};
  return output;
}

std::string decoration(std::string_view name, LogTopic topic) {
  constexpr int64_t kMilli = 1'000'000;
  int64_t uptime = startTime::uptimeNanos();
  timespec clock{};
  clock_gettime(CLOCK_REALTIME, &clock);
  int64_t now = clock.tv_sec * 1000 * kMilli + clock.tv_nsec;
  if (bool isUtc = name == "utctime"; isUtc || name == "time")
    return concat(formatTime("%Y-%m-%dT%H:%M:%S", now, isUtc), formatted(".%03ld", now / kMilli % 1000),
                  formatTime("%z", now, isUtc));
  if (name == "uptime") return formatted("%ld.%03lds", uptime / kMilli / 1000, uptime / kMilli % 1000);
  if (name == "timemillis") return concat(now / kMilli, "ms");
  if (name == "uptimemillis") return concat(uptime / kMilli, "ms");
  if (name == "timenanos") return concat(startTime::ticks() + uptime, "ns");
  if (name == "uptimenanos") return concat(uptime, "ns");
  if (name == "pid") return concat(getpid());
  if (name == "tid") return concat(gettid());
  if (name == "level") return "info";
  if (name == "tags") return std::string(kTopics[static_cast<size_t>(topic)]);
  char host[HOST_NAME_MAX + 1] = {};
  gethostname(host, HOST_NAME_MAX);
  return host;
}

void writeTo(Output& output, LogTopic topic, std::string_view text) {
  std::string line;
  for (size_t index = 0; index < std::size(kDecorators); ++index) {
    if (!output.decorators[index]) continue;
    std::string part = decoration(kDecorators[index].first, topic);
    part.resize(output.widths[index] = std::max(output.widths[index], part.size()), ' ');
    line += concat('[', part, ']');
  }
  line += concat(line.empty() ? "" : " ", text, '\n');
  output.writtenBytes += line.size();
  bool isFull = output.fileCount && output.fileBytes && output.writtenBytes >= output.fileBytes;
  if ((writeAll(output.file, line) && (!isFull || output.reopen())) || std::exchange(output.hasFailed, true)) return;
  writeAll(STDERR_FILENO,
           concat("jaot: warning: cannot write the log ", output.name, ": ", std::strerror(errno), '\n'));
}

std::string selectionOf(size_t topic) { return joinWith(splitAt(kTopics[topic], ','), "+"); }

Words unmatchedIn(const Rule& rule) {
  Words unmatched;
  for (const Selection& selection : rule.selections)
    if (selection.isOn && std::ranges::none_of(kTopics, [&](auto topic) { return selection.matches(topic); }))
      unmatched.push_back(selection.text);
  return unmatched;
}

Checked<> configure(const Rule& rule) {
  auto output = std::ranges::find(outputs, rule.output, &Output::name);
  if (output == outputs.end()) output = outputs.insert(output, TRY(openOutput(rule)));
  if (rule.decorators) output->decorators = *rule.decorators;
  for (const Selection& selection : rule.selections)
    for (size_t topic = 0; topic < std::size(kTopics); ++topic)
      if (selection.matches(kTopics[topic]))
        output->topics = (output->topics & ~(1U << topic)) | uint32_t{selection.isOn} << topic;
  return {};
}

/// Lines are few, and are always written at once.
bool isAboutBuffering(std::string_view rule) {
  return rule == "async" || rule == "async:drop" || rule == "async:stall";
}

} // namespace

Checked<Words> check(std::string_view rule) {
  return rule == "disable" || isAboutBuffering(rule) ? Words() : unmatchedIn(TRY(parseRule(rule)));
}

Checked<Words> apply(std::string_view rule) {
  Words unmatched = TRY(check(rule));
  std::lock_guard guard(lock);
  if (rule == "disable")
    for (Output& output : outputs) output.topics = 0;
  else if (!isAboutBuffering(rule))
    TRY(configure(TRY(parseRule(rule))));
  uint32_t active = 0;
  for (const Output& output : outputs) active |= output.topics;
  activeTopics = active;
  return unmatched;
}

std::string describeOutputs() {
  std::lock_guard guard(lock);
  std::string text = "Log output configuration:\n";
  for (const Output& output : outputs) {
    text += concat(" #", &output - outputs.data(), ": ", output.name, " all=off");
    for (size_t topic = 0; topic < std::size(kTopics); ++topic)
      if (output.topics >> topic & 1) text += concat(',', selectionOf(topic), "=info");
    text += '\n';
  }
  return text;
}

void rotate() {
  std::lock_guard guard(lock);
  for (Output& output : outputs)
    if (output.fileCount) output.reopen();
}

bool isOnStandardOutput(LogTopic topic) {
  std::lock_guard guard(lock);
  auto output = std::ranges::find(outputs, "stdout", &Output::name);
  return output != outputs.end() && output->topics >> static_cast<unsigned>(topic) & 1;
}

void setOnStandardOutput(LogTopic topic, bool isOn) {
  static_cast<void>(apply(selectionOf(static_cast<size_t>(topic)) + (isOn ? "" : "=off")));
}

void write(LogTopic topic, std::string_view text) {
  // The names of classes come from anywhere, and must neither forge a line nor steer a terminal.
  std::string line = printableLine(text);
  std::lock_guard guard(lock);
  for (Output& output : outputs)
    if (output.topics >> static_cast<unsigned>(topic) & 1) writeTo(output, topic, line);
}

} // namespace jaot::logging
