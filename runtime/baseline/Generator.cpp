#include "runtime/baseline/Generator.h"

#include "runtime/base/TieringSettings.h"
#include "runtime/code/Debugging.h"
#include "runtime/model/MetadataOwner.h"
#include "runtime/threads/Thread.h"

#include <algorithm>

namespace jaot::baseline {
namespace {

const Address kPendingException = Address::inThread(offsetof(Thread, pendingException));

bool haveSameHandlers(const BytecodeBlock& first, const BytecodeBlock& second) {
  return std::ranges::equal(first.handlers, second.handlers, [](HandlerEdge one, HandlerEdge other) {
    return one.block == other.block && one.catchType == other.catchType;
  });
}

/// Whether the instruction can reach a safepoint and then complete normally.
bool mayStopThread(Opcode opcode) {
  return opcode == Opcode::ldc || (opcode >= Opcode::getstatic && opcode <= Opcode::anewarray) ||
         (opcode >= Opcode::checkcast && opcode <= Opcode::multianewarray);
}

} // namespace

Generator::Generator(const Request& request, const ControlFlow& flow, Listing* listing)
    : request_(request), method_(request.method), holder_(method_->holder),
      profile_(request.profiling == Profiling::None ? nullptr : method_->profile()), flow_(flow), listing_(listing),
      out_(listing != nullptr), frame_(out_, method_), keepsReceiver_(!method_->isStatic()) {
  forEachInstruction(method_->code(), [&](const Instruction& instruction) {
    keepsReceiver_ &= instruction.index != 0 || !instruction.is(OpcodeInfo::kStoresLocal);
    makesCalls_ |= instruction.is(OpcodeInfo::kInvokes);
  });
  if (debugging::staysDebuggable(method_)) withdrawnFlag_ = holder_->owner->arena.make<bool>();
  starts_.reserve(flow.blocks().size());
  for (const BytecodeBlock& block : flow.blocks()) starts_.push_back({out_.newLabel(), block.isHandler()});
}

Checked<uint32_t> Generator::generate() {
  emitPrologue();
  listAs("the prologue");
  for (const BytecodeBlock& block : flow_.blocks()) emitBlock(block);
  for (size_t index = 0; index < slowPaths_.size(); ++index) {
    // It may add others.
    SlowPath path = std::move(slowPaths_[index]);
    out_.bind(path.start);
    instruction_.bci = path.bci;
    landing_ = path.landing;
    frame_.reset(path.depth);
    path.emit();
    if (listing_) listAs(concat("a slow path of ", path.bci));
  }
  if (!request_.aheadOfTime && flow_.hasLoops())
    for (const BytecodeBlock& block : flow_.blocks()) emitLoopEntry(block);
  Checked<uint32_t> size = out_.finish();
  listAs("stubs and tables");
  return size;
}

void Generator::emitPrologue() {
  out_.enterFrame(frame_.bytes());
  std::span<const BasicType> types = method_->argumentTypes;
  unsigned slot = 0;
  out_.receiveArguments(types, [&](size_t index) {
    return frame_.local(std::exchange(slot, slot + slotCount(types[index])), types[index]);
  });
  // The collector looks at every local, and a stale reference would keep garbage alive.
  auto clear = [&](Address address) { out_.store(address, Operand::constant(0), BasicType::Int); };
  for (slot = 0; BasicType type : types) {
    if (isWide(type)) clear(frame_.local(slot));
    slot += slotCount(type);
  }
  for (; slot < method_->code().maxLocals; ++slot) clear(frame_.local(slot));
  if (method_->isSynchronized()) clear(frame_.lock());

  Label checked = out_.newLabel(), check = slowCall(checked, Entrypoint::checkStackAndBudget);
  // A method that calls none cannot recurse, and fits in the stack's reserve.
  if (makesCalls_) out_.branchIfBelowStackLimit(check);
  out_.subtractAndBranchIfNegative(Address::ofMetadata(&method_->data().budget), kCallWeight, check);
  out_.bind(checked);
  if (profile_) count(profile_->calls);
  if (!method_->isSynchronized()) return;

  Address object = method_->isStatic() ? Address::ofMetadata(&holder_->mirrorRoot) : frame_.local(0);
  out_.store(frame_.lock(), Operand::at(object), BasicType::Reference);
  callRuntime(Entrypoint::monitorEnter, {Operand::at(frame_.lock())});
  unlockPad_ = slowPath([this] {
    out_.storeSlot(frame_.operandSlot(0), Operand::at(kPendingException));
    out_.store(kPendingException, Operand::constant(0), BasicType::Reference);
    emitRethrow();
  });
}

void Generator::emitBlock(const BytecodeBlock& block) {
  block_ = &block;
  instruction_ = {.bci = block.start};
  out_.bind(starts_[block.index].label);
  frame_.reset(starts_[block.index].depth);
  bool hasOnlyEarlierEdges = block.index > 0 && !block.isLoopHeader && !block.isHandler();
  frame_.nonNullLocals = hasOnlyEarlierEdges ? starts_[block.index].nonNullLocals : keepsReceiver_;
  if (block.isLoopHeader) emitLoopHeader();
  landing_ = landingFor(block);
  bool mayHaveStopped = block.index == 0 || block.isLoopHeader || block.isHandler();
  for (unsigned bci = block.start; bci < block.end; bci = instruction_.next()) {
    instruction_ = decode(method_->code(), bci);
    if (withdrawnFlag_ != nullptr && mayHaveStopped) emitDebuggerTest();
    frame_.startInstruction();
    emitInstruction();
    mayHaveStopped = mayStopThread(instruction_.generalOpcode());
    if (withdrawnFlag_ != nullptr && mayHaveStopped && instruction_.next() == block.end) {
      instruction_ = {.bci = block.end};
      emitDebuggerTest();
    }
    if (!instruction_.info().endsBlock() && instruction_.next() == block.end) jumpTo(block.successors[0]);
    if (listing_) listAs(concat(bci, ": ", decode(method_->code(), bci).info().mnemonic));
  }
}

void Generator::emitLoopHeader() {
  // Other code that finishes the method has run its handlers already.
  landing_ = unlockPad_;
  Label polled = out_.newLabel(), counted = out_.newLabel();
  out_.branch(Condition::NotEqual, Operand::at(Address::inThread(offsetof(Thread, pollRequested))),
              Operand::constant(0), slowCall(polled, Entrypoint::poll));
  out_.bind(polled);
  bool canMove = frame_.depth() == 0 && flow_.blockAt(block_->start) == block_;
  Label overflow = slowPath([=, this] {
    Operand locals = canMove ? pointerTo(frame_.local(0)) : Operand::wideConstant(0);
    callRuntime(Entrypoint::overflowAtLoop, {locals, pointerTo(frame_.operandSlot(0))});
    if (!canMove) return out_.jump(counted);
    Register isFinished = frame_.reserve();
    out_.takeResult(isFinished, BasicType::Int);
    out_.branch(Condition::Equal, Operand::in(isFinished), Operand::constant(0), counted);
    emitReturn(Operand::at(frame_.operandSlot(0), isWide(method_->returnType)));
  });
  out_.subtractAndBranchIfNegative(Address::ofMetadata(&method_->data().budget), 1, overflow);
  out_.bind(counted);
  listAs("a loop's poll and counter");
}

/// Before an instruction: leaves for the interpreter if the code has been withdrawn, or a debugger is stepping.
void Generator::emitDebuggerTest() {
  frame_.flush();
  frame_.startInstruction();
  Label leave = slowPath([this] {
    // The interpreter runs the handlers, and releases the lock.
    landing_.reset();
    callRuntime(Entrypoint::leaveBaselineCode, {pointerTo(frame_.local(0)), pointerTo(frame_.operandSlot(0)),
                                                Operand::constant(static_cast<int32_t>(frame_.depth()))});
    BasicType type = method_->returnType;
    frame_.reset(0);
    pushSlotResult(type);
    out_.leaveFrame(type == BasicType::Void ? Operand{} : frame_.pop(type), type);
  });
  Register flag = frame_.reserve();
  for (const bool* address : {withdrawnFlag_, debugging::interpretsAllFlag}) {
    out_.load(flag, Address::ofMetadata(address), BasicType::Boolean);
    out_.branch(Condition::NotEqual, Operand::in(flag), Operand::constant(0), leave);
  }
}

/// The interpreter counts where a branch goes backward, which need not be the loop's header.
void Generator::emitLoopEntry(const BytecodeBlock& block) {
  auto goesBackward = [&](unsigned from) { return flow_.blocks()[from].last >= block.start; };
  if (!block.isLoopHeader && std::ranges::none_of(block.predecessors, goesBackward)) return;
  if (starts_[block.index].depth != 0 || flow_.blockAt(block.start) != &block) return;
  instruction_.bci = block.start;
  loopEntries_.push_back({block.start, out_.offset()});
  out_.enterFrame(frame_.bytes());
  out_.receiveSlots(frame_.local(0), method_->code().maxLocals);
  // The frame that is being replaced releases the lock.
  if (method_->isSynchronized()) out_.store(frame_.lock(), Operand::constant(0), BasicType::Reference);
  out_.jump(starts_[block.index].label);
  if (listing_) listAs(concat("the entry of a running loop at ", block.start));
}

void Generator::emitReturn(Operand result) {
  BasicType type = method_->returnType;
  if (method_->isConstructor) out_.fence(Fence::Release);
  if (method_->isSynchronized()) {
    if (type != BasicType::Void) out_.storeSlot(frame_.operandSlot(0), result);
    frame_.reset(type != BasicType::Void);
    emitUnlock();
    result = Operand::at(frame_.operandSlot(0), isWide(type));
  }
  out_.leaveFrame(result, type);
}

void Generator::emitUnlock() {
  Label done = out_.newLabel();
  landing_.reset();
  out_.branch(Condition::Equal, Operand::at(frame_.lock()), Operand::constant(0), done);
  callRuntime(Entrypoint::monitorExit, {Operand::at(frame_.lock())});
  out_.bind(done);
}

std::optional<Label> Generator::landingFor(const BytecodeBlock& block) {
  if (block.handlers.empty()) return unlockPad_;
  if (!lastPad_.first || !haveSameHandlers(*lastPad_.first, block))
    lastPad_ = {&block, slowPath([this, &block] { emitDispatch(block); })};
  return lastPad_.second;
}

void Generator::emitDispatch(const BytecodeBlock& block) {
  out_.storeSlot(frame_.operandSlot(0), Operand::at(kPendingException));
  out_.store(kPendingException, Operand::constant(0), BasicType::Reference);
  frame_.reset(1);
  // A debugger learns of the catch from the runtime.
  if (!block.handlers[0].catchType && !withdrawnFlag_) return out_.jump(edgeTo(block.handlers[0].block));
  landing_.reset();
  callRuntime(Entrypoint::findHandler, {pointerTo(frame_.operandSlot(0))});
  Register found = frame_.reserve();
  out_.takeResult(found, BasicType::Int);
  for (HandlerEdge handler : block.handlers) {
    auto start = static_cast<int32_t>(flow_.blocks()[handler.block].start);
    out_.branch(Condition::Equal, Operand::in(found), Operand::constant(start), edgeTo(handler.block));
  }
  emitRethrow();
}

/// The exception is in the first operand slot.
void Generator::emitRethrow() {
  frame_.reset(1);
  if (method_->isSynchronized()) emitUnlock();
  landing_.reset();
  callRuntime(Entrypoint::throwException, {frame_.pop()});
}

Label Generator::edgeTo(unsigned block) {
  starts_[block].depth = frame_.depth();
  starts_[block].nonNullLocals &= frame_.nonNullLocals;
  return starts_[block].label;
}

void Generator::jumpTo(unsigned block) {
  frame_.flush();
  Label label = edgeTo(block);
  if (block != block_->index + 1) out_.jump(label);
}

Label Generator::slowPath(std::function<void()> emit) {
  return slowPaths_.emplace_back(out_.newLabel(), landing_, instruction_.bci, frame_.depth(), std::move(emit)).start;
}

Label Generator::slowCall(Label resume, Entrypoint entrypoint, std::optional<Operand> argument,
                          std::optional<Register> result) {
  return slowPath([=, this] {
    argument ? callRuntime(entrypoint, {*argument}) : callRuntime(entrypoint, {});
    if (result) out_.takeResult(*result, BasicType::Reference);
    out_.jump(resume);
  });
}

Label Generator::thrower(Entrypoint entrypoint, std::optional<Operand> first, std::optional<Operand> second) {
  Label label = slowPath([=, this] {
    if (second) return callRuntime(entrypoint, {*first, *second});
    first ? callRuntime(entrypoint, {*first}) : callRuntime(entrypoint, {});
  });
  slowPaths_.back().depth = 0;
  return label;
}

void Generator::callRuntime(Entrypoint entrypoint, Arguments arguments) {
  frame_.flush();
  out_.call(entrypoint, arguments);
  recordSite();
}

void Generator::recordSite() {
  sites_.push_back(
      {out_.offset(), landing_, static_cast<uint16_t>(instruction_.bci), static_cast<uint16_t>(frame_.depth())});
  frame_.startInstruction();
}

Operand Generator::pointerTo(Address address) {
  Register pointer = frame_.reserve();
  out_.loadAddress(pointer, address);
  return Operand::in(pointer, /*isWide=*/true);
}

void Generator::pushResult(BasicType type, bool isNonNull) {
  if (type == BasicType::Void) return;
  Operand result = Operand::in(frame_.reserve());
  out_.takeResult(result.where, type);
  result.isNonNull = isNonNull;
  frame_.push(result, type);
}

void Generator::pushSlotResult(BasicType type) {
  pushResult(type == BasicType::Double ? BasicType::Long : type == BasicType::Float ? BasicType::Int : type);
}

void Generator::count(const uint32_t& counter) {
  Address address = Address::ofMetadata(&counter);
  request_.profiling == Profiling::Saturating ? out_.countSaturating(address) : out_.addTo(address, 1);
}

void Generator::countOutcome(unsigned outcome) {
  if (profile_) count(profile_->countsAt(instruction_.bci)[outcome]);
}

/// Lists the code since the last time.
void Generator::listAs(std::string_view heading) {
  if (!listing_) return;
  auto bci = static_cast<int32_t>(instruction_.bci);
  Origin origin{{method_, bci, method_->code().lineAt(method_->pool(), bci)}};
  std::string text = out_.takeListing();
  if (text.empty()) return;
  listing_->push_back({concat("# ", heading), origin});
  for (size_t start = 0, end = 0; (end = text.find('\n', start)) != text.npos; start = end + 1)
    listing_->push_back({concat(text[end - 1] == ':' ? "" : "        ", text.substr(start, end - start)), origin});
}

} // namespace jaot::baseline
