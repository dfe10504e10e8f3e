#include "driver/setup/Progress.h"

#include "driver/common/Messages.h"
#include "driver/setup/Display.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace jaot::progress {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

// How often a terminal and a log are updated. Chosen to look smooth, and to keep a log short.
constexpr auto kRedrawInterval = 100ms;
constexpr auto kLogInterval = 15s;
constexpr size_t kBarWidth = 20, kMostSteps = 32;

struct Step {
  char title[64];
  Clock::duration time;
};

struct State {
  Step steps[kMostSteps];
  Step *end = steps, *current = nullptr;
  Clock::time_point started, shown;
  size_t lineWidth = 0;
};

Audience audience = Audience::Nobody;

State& state() {
  static State& shared = []() -> State& {
    void* memory = mmap(nullptr, sizeof(State), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) fatal("the system has no memory");
    beforeNotice = clearLine;
    return *new (memory) State{};
  }();
  return shared;
}

bool isHeard() {
  return audience == Audience::TerminalOrLog || (audience == Audience::Terminal && isatty(STDERR_FILENO));
}

/// The line is wiped with spaces, which every terminal understands, and so must not wrap.
void draw(std::string_view title, size_t done, size_t total) {
  constexpr size_t kUsualWidth = 80;
  winsize window{};
  size_t width = (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : kUsualWidth) - 1;
  std::string line = concat("jaot: ", title);
  if (total)
    line +=
        concat(" [", padRight(std::string(kBarWidth * done / total, '#'), kBarWidth), "] ", 100 * done / total, '%');
  line = padRight(line, state().lineWidth).substr(0, width);
  state().lineWidth = line.size();
  std::fprintf(stderr, allowsColour(STDERR_FILENO) ? "\r\x1b[36m%s\x1b[0m" : "\r%s", line.c_str());
}

void switchTo(Step* next) {
  State& now = state();
  if (now.current) now.current->time += Clock::now() - now.started;
  now.current = next;
  now.started = Clock::now();
}

} // namespace

void tell(Audience chosen) { audience = chosen; }

void notice(std::string_view text) {
  if (isHeard()) printNotice(concat("jaot: ", text));
}

void step(std::string_view title, size_t done, size_t total) {
  State& now = state();
  title = title.substr(0, sizeof Step::title - 1);
  bool isNew = !now.current || now.current->title != title;
  if (isNew) {
    Step* found = std::find_if(now.steps, now.end, [&](const Step& each) { return each.title == title; });
    if (found == std::end(now.steps)) return;
    if (found == now.end) title.copy(now.end++->title, title.size());
    switchTo(found);
  }
  static const bool isTerminal = isatty(STDERR_FILENO);
  if ((!isNew && Clock::now() - now.shown < (isTerminal ? kRedrawInterval : kLogInterval)) || !isHeard()) return;
  now.shown = Clock::now();
  if (isTerminal)
    draw(title, done, total);
  else
    notice(isNew || !total ? concat(title) : concat(title, ": ", 100 * done / total, '%'));
}

void clearLine() {
  if (int width = static_cast<int>(std::exchange(state().lineWidth, 0))) std::fprintf(stderr, "\r%*s\r", width, "");
}

std::vector<TimedStep> finish() {
  clearLine();
  switchTo(nullptr);
  std::vector<TimedStep> steps;
  for (const Step& each : std::span(state().steps, state().end))
    steps.push_back({each.title, std::chrono::duration<double>(each.time).count()});
  return steps;
}

} // namespace jaot::progress
