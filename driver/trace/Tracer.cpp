// Turns what the interpreter tells its observer into the events of a trace.
#include "driver/trace/Tracer.h"

#include "driver/setup/Display.h"
#include "driver/trace/TracedFrame.h"
#include "driver/trace/Turns.h"
#include "driver/trace/Values.h"
#include "runtime/execution/Observer.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"
#include "runtime/sync/JavaThread.h"

#include <unistd.h>

namespace jaot::trace {
namespace {

struct ThreadState {
  std::vector<TracedFrame> frames;
  /// The pending exception has been shown, and no instruction has run since.
  bool isUnwinding = false;
  /// These tell a jump to offset 0 from the start of a frame.
  const InterpretedFrame* lastFrame = nullptr;
  bool hasJumped = false;
  /// The last instruction may have woken a thread, which must get the monitor before this one can take it back.
  bool hasReleased = false;

  bool isTraced(const FrameRecord* frame) const { return !frames.empty() && &frames.back().frame() == frame; }
};

thread_local ThreadState state;

Object* pendingException() { return Thread::current().pendingException.get(); }

constinit KnownClass fileOutputStream{"java/io/FileOutputStream"}, fileDescriptor{"java/io/FileDescriptor"};
constinit KnownField<Object*> streamDescriptor{fileOutputStream, "fd"};
constinit KnownField<int32_t> descriptorNumber{fileDescriptor, "fd"};

/// Nothing unless this is the native call by which System.out writes.
std::optional<char> lastBytePrinted(const Method& callee, const Slot* arguments) {
  if (callee.name != "writeBytes" || callee.holder != fileOutputStream.get()) return {};
  Object* descriptor = streamDescriptor.get(arguments[0].as<Object*>());
  auto* bytes = arguments[1].as<Array*>();
  uint32_t last = arguments[2].as<uint32_t>() + arguments[3].as<uint32_t>() - 1;
  if (descriptorNumber.get(descriptor) != STDOUT_FILENO || !bytes || last >= bytes->elements<char>().size()) return {};
  return bytes->data<char>()[last];
}

bool releasesContendedMonitor(const InterpretedFrame& frame) {
  Opcode opcode{*frame.pc};
  Object* monitor = opcode == Opcode::monitorexit             ? frame.sp->as<Object*>()
                    : infoOf(opcode).is(OpcodeInfo::kReturns) ? frame.lock.get()
                                                              : nullptr;
  return monitor && std::atomic_ref(monitor->status).load() & status::kInflated;
}

std::string handlerText(const ConstantPool& pool, ExceptionHandler handler, HandlerMatch match) {
  std::string type = handler.catchType ? displayText(dottedName(pool.text(handler.catchType))) : "any";
  std::string entry = concat('[', handler.start, ", ", handler.end, ") ", type, ": ");
  switch (match) {
  case HandlerMatch::OutOfRange: return entry + "does not cover the pc";
  case HandlerMatch::OtherType: return entry + "is for another type";
  case HandlerMatch::UnresolvableType: return concat(entry, "its type fails with ", objectText(pendingException()));
  default: return concat(entry, "catches it, at ", handler.handler);
  }
}

class Tracer final : public interpreter::Observer {
public:
  explicit Tracer(TraceSettings settings) : settings_(std::move(settings)) {}

  void step(InterpretedFrame& frame) override {
    state.isUnwinding = false;
    if (std::exchange(state.hasReleased, releasesContendedMonitor(frame))) turns_.pass();
    bool isNew = frame.bci() == 0 && !state.isTraced(&frame) && !(state.hasJumped && state.lastFrame == &frame);
    state.lastFrame = &frame;
    state.hasJumped = infoOf(Opcode{*frame.pc}).is(OpcodeInfo::kBranches);
    // Frames that the VM starts, such as an initialiser's, have no return address.
    if (isNew && frame.returnAddress) showDispatch(frame.caller, frame.method, frame.locals);
    bool isShown = isNew ? settings_.selects(*frame.method) : state.isTraced(&frame);
    if (!isShown) return turns_.spend(1);

    std::unique_lock guard = takeTurn(Turns::kShownStepCost);
    if (steps_++ >= settings_.maxSteps) return truncate();
    if (isNew) {
      state.frames.emplace_back(frame);
      show("push", concat(methodText(frame.method), " at depth ", state.frames.size()));
    }
    showStep(state.frames.back());
  }

  void callOut(InterpretedFrame& caller, Method* callee) override {
    const Slot* arguments = caller.sp + 1 - callee->argumentSlots;
    showDispatch(&caller, callee, arguments);
    if (std::optional<char> last = lastBytePrinted(*callee, arguments)) {
      std::unique_lock guard = turns_.lock();
      settings_.sink->noteOutput(*last);
    }
  }

  void search(InterpretedFrame& frame) override {
    if (!state.isTraced(&frame) || std::exchange(state.isUnwinding, true)) return;
    std::unique_lock guard = takeTurn();
    Object* message = detailMessage(pendingException());
    show("throw", concat(objectText(pendingException()), message ? ": " + quotedText(toModifiedUtf8(message)) : ""));
  }

  void tryHandler(InterpretedFrame& frame, ExceptionHandler handler, HandlerMatch match) override {
    state.lastFrame = &frame;
    state.hasJumped = match == HandlerMatch::Catches;
    if (!state.isTraced(&frame)) return;
    std::unique_lock guard = takeTurn();
    show("handler", handlerText(frame.method->pool(), handler, match));
    if (match == HandlerMatch::Catches) state.frames.back().catchException();
  }

  void abandon(InterpretedFrame& frame) override {
    if (frame.method->isSynchronized()) state.hasReleased = true;
    if (!state.isTraced(&frame)) return;
    std::unique_lock guard = takeTurn();
    pop(concat("has no handler at ", frame.bci(), " for ", objectText(pendingException())));
  }

private:
  /// Also shows what has been resolved meanwhile, since that came before whatever is shown next.
  std::unique_lock<Mutex> takeTurn(int64_t cost = 0) {
    turns_.spend(cost);
    std::unique_lock guard = turns_.lock();
    if (!state.frames.empty())
      for (std::string& text : state.frames.back().takeResolutions()) show("resolve", std::move(text));
    return guard;
  }

  void show(std::string_view kind, std::string text, std::optional<Step> step = {}) const {
    ASSERT(turns_.isLocked());
    if (isTruncated_) return;
    Object* thread = Thread::current().javaThread.get();
    settings_.sink->write({kind, displayText(threads::nameOf(thread)), state.frames.size(),
                           methodText(state.frames.back().frame().method), std::move(text), std::move(step)});
  }

  void showStep(TracedFrame& traced) const {
    Step step = traced.step();
    const Method* method = traced.frame().method;
    unsigned resultSlots = traced.instruction().is(OpcodeInfo::kReturns) ? slotCount(method->returnType) : 0;
    std::string result = resultSlots ? ' ' + step.stack[step.stack.size() - resultSlots].value : "";
    show("step", "", std::move(step));
    if (traced.instruction().is(OpcodeInfo::kReturns)) pop("returns" + result);
  }

  void showDispatch(const FrameRecord* caller, const Method* callee, const Slot* arguments) {
    if (!state.isTraced(caller)) return;
    std::unique_lock guard = takeTurn();
    show("dispatch", state.frames.back().dispatchText(callee, arguments));
  }

  void pop(const std::string& outcome) const {
    show("pop", concat(methodText(state.frames.back().frame().method), ' ', outcome));
    state.frames.pop_back();
  }

  void truncate() {
    if (std::exchange(isTruncated_, true)) return;
    settings_.sink->truncate();
    interpreter::setObserver(nullptr);
    if (settings_.afterLastStep) settings_.afterLastStep();
    turns_.end();
  }

  TraceSettings settings_;
  Turns turns_;
  // The lock of `turns_` guards these, the sink, and the numbers of objects.
  uint64_t steps_ = 0;
  bool isTruncated_ = false;
};

} // namespace

void startTracing(TraceSettings settings) { interpreter::setObserver(new Tracer(std::move(settings))); }

} // namespace jaot::trace
