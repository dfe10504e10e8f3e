#include "driver/trace/Recording.h"

#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/inspect/Json.h"
#include "frontend/support/Text.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace jaot::trace {
namespace {

Json slotsJson(const std::vector<ShownSlot>& slots) {
  Json list = Json::array();
  for (const ShownSlot& slot : slots) {
    list.push_back({{"kind", slot.kind}, {"value", slot.value}});
    if (!slot.name.empty()) list.back()["name"] = slot.name;
  }
  return list;
}

Json eventJson(const Event& event) {
  Json json = {{"kind", event.kind}, {"thread", event.thread}, {"depth", event.depth}};
  if (!event.method.empty()) json["method"] = event.method;
  if (!event.step) {
    json["text"] = event.text;
    return json;
  }
  json["offset"] = event.step->offset;
  if (event.step->line >= 0) json["line"] = event.step->line;
  json["instruction"] = event.step->instruction;
  json["locals"] = slotsJson(event.step->locals);
  json["stack"] = slotsJson(event.step->stack);
  return json;
}

/// What a file has past `done`, which is moved to its end.
std::string takeFrom(int file, size_t& done) {
  std::string text;
  char buffer[4096];
  for (ssize_t count; (count = pread(file, buffer, sizeof buffer, static_cast<off_t>(done))) > 0; done += count)
    text.append(buffer, count);
  return text;
}

} // namespace

Checked<Recording*> Recording::create() {
  void* memory = mmap(nullptr, sizeof(Recording), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return systemFailure("cannot make room for", "the trace");
  auto* recording = new (memory) Recording;
  recording->events_ = memfd_create("events", MFD_CLOEXEC);
  recording->output_ = memfd_create("output", MFD_CLOEXEC);
  if (recording->events_ < 0 || recording->output_ < 0 || fcntl(recording->output_, F_SETFL, O_APPEND) < 0)
    return systemFailure("cannot make a file for", "the trace");
  return recording;
}

void Recording::captureOutput() const {
  dup2(output_, STDOUT_FILENO);
  dup2(output_, STDERR_FILENO);
}

void Recording::echoOutput() { writeAll(STDOUT_FILENO, bytesOf(takeFrom(output_, echoedBytes_))); }

void Recording::append(const std::string& event) {
  std::string text = concat(eventBytes_ ? "," : "", event);
  if (!writeAll(events_, bytesOf(text))) fatal(systemFailure("cannot write", "the trace").message);
  eventBytes_ += text.size();
}

void Recording::recordOutput(std::string_view thread, size_t depth) {
  std::string text = takeFrom(output_, outputBytes_);
  if (text.empty()) return;
  append(jsonText(eventJson({.kind = "output", .thread = std::string(thread), .depth = depth, .text = text})));
}

void Recording::write(const Event& event) {
  recordOutput(event.thread, event.kind == "push" ? event.depth - 1 : event.depth);
  append(jsonText(eventJson(event)));
  if (event.step) ++steps_;
}

Checked<std::string> Recording::document(int exitStatus) {
  // One thread may have ended the child while another was writing.
  lseek(events_, static_cast<off_t>(eventBytes_), SEEK_SET);
  recordOutput("main", 0);
  std::string_view events = eventBytes_ ? textOf(TRY(mapFile(events_, "the trace"))).substr(0, eventBytes_) : "";
  return concat(R"({"events":[)", events, R"(],"steps":)", steps_, R"(,"truncated":)", isTruncated_ ? "true" : "false",
                R"(,"exitStatus":)", exitStatus, '}');
}

} // namespace jaot::trace
