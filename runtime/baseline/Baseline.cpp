// Runs the Generator, and places its code with the tables that the runtime needs.
#include "runtime/baseline/Baseline.h"

#include "runtime/base/TieringSettings.h"
#include "runtime/baseline/Generator.h"
#include "runtime/code/Compiler.h"
#include "runtime/code/DirectCalls.h"
#include "runtime/linking/Loading.h"
#include "runtime/linking/Metaspace.h"
#include "runtime/linking/Speculative.h"
#include "runtime/memory/Sections.h"

#include <algorithm>

namespace jaot::baseline {
namespace {

/// A frame is written before the stack is checked, so it must fit well within the stack's reserve.
constexpr uint32_t kLargestFrame = 48 * kKiB;
/// Instructions are fetched in aligned blocks of at least this size.
constexpr size_t kAlignment = 16;

Checked<ControlFlow> analyse(const Method* method) {
  if (method->kind != MethodKind::Bytecode) return Error{"it has no bytecode"};
  if (method->isConstructor && !method->holder->super) return Error{"it is an intrinsic", Error::Kind::Declined};
  const Code& code = method->code();
  // Outgoing arguments take as many slots as the operands at most.
  if ((code.maxLocals + size_t{2} * code.maxStack) * sizeof(Slot) > kLargestFrame) return tooLargeToCompile();
  return ControlFlow::build(code);
}

/// The lock, the locals and the operands are live, as in an interpreted frame. So a map depends only on the depth of
/// the operand stack. A reference is in the lower cell of its slot.
LiveMaps mapDepths(const Method* method, const Frame& frame, std::span<const uint16_t> depths, Arena& tables) {
  constexpr unsigned kSlotsPerByte = 4, kCellsPerSlot = sizeof(Slot) / sizeof(LiveMaps::Cell);
  unsigned slots = frame.slotBytes() / sizeof(Slot);
  unsigned operandSlots = slots - method->code().maxLocals - method->isSynchronized();
  auto bytesPerMap = static_cast<uint16_t>(LiveMaps::kRegisterBytes + (slots + kSlotsPerByte - 1) / kSlotsPerByte);
  std::vector<uint8_t> bytes(depths.size() * bytesPerMap);
  for (uint8_t* map = bytes.data(); unsigned depth : depths) {
    for (unsigned slot = 0; slot < slots; ++slot)
      if (slot < depth || slot >= operandSlots)
        map[LiveMaps::kRegisterBytes + slot / kSlotsPerByte] |= 1 << slot % kSlotsPerByte * kCellsPerSlot;
    map += bytesPerMap;
  }
  return {static_cast<int16_t>(-slots * kCellsPerSlot), bytesPerMap, tables.copy<uint8_t>(bytes).data()};
}

/// The code lies in its class's arena, since it names nothing that the class does not keep alive.
CompiledCode* describe(const Request& request, const Generator& generator, uint32_t size) {
  Method* method = request.method;
  std::vector<ReturnSite> sites;
  std::vector<InlineScope> scopes;
  std::vector<uint16_t> depths, scopeAt(method->code().length, InlineScope::kOutermost);
  sites.reserve(generator.sites().size());
  for (const Site& site : generator.sites()) {
    if (scopeAt[site.bci] == InlineScope::kOutermost) {
      scopeAt[site.bci] = scopes.size();
      scopes.push_back({method, site.bci, InlineScope::kOutermost});
    }
    auto map = static_cast<uint16_t>(std::ranges::find(depths, site.depth) - depths.begin());
    if (map == depths.size()) depths.push_back(site.depth);
    sites.push_back({.returnOffset = site.returnOffset,
                     .landingOffset = site.landing ? generator.assembler().offsetOf(*site.landing) : 0,
                     .scope = scopeAt[site.bci],
                     .liveMap = map});
  }

  Arena& arena = arenaFor(method->holder->owner->arena, MetadataSection::Code);
  auto* code = arena.make<CompiledCode>();
  code->size = size;
  code->method = method;
  code->tier = Tier::Baseline;
  code->withdrawnFlag = generator.withdrawnFlag();
  code->isAheadOfTime = request.aheadOfTime;
  code->describeCalls(sites, scopes, arena);
  code->liveMaps = mapDepths(method, generator.frame(), depths, arena);
  code->loopEntries = arena.copy(generator.loopEntries());
  return code;
}

} // namespace

Checked<CompiledCode*> compile(const Request& request) {
  NoSafepointScope noSafepoint;
  ControlFlow flow = TRY(analyse(request.method));
  if (!metaspace::hasRoom(metaspace::User::Vm)) return Error{"the metadata space is full"};
  Generator generator(request, flow, nullptr);
  CompiledCode* code = describe(request, generator, TRY(generator.generate()));

  std::lock_guard guard(codeSpace::placementLock);
  size_t gateBytes = request.aheadOfTime ? processor::kGateBytes : 0;
  std::optional<codeSpace::Allocation> room = codeSpace::allocate(gateBytes + code->size, kAlignment);
  if (!room) return Error{"the code space is full"};
  code->start = room->address + gateBytes;
  generator.assembler().copyTo(room->writable + gateBytes, code->start);
  if (request.aheadOfTime) {
    directCalls::addGate(code);
    for (uint32_t offset : generator.assembler().callOperands()) directCalls::noteOperand(code, offset);
  }
  codeSpace::add(code);
  return code;
}

Checked<CompiledCode*> compileToSave(Method* method) {
  CompiledCode* code = TRY(compile({.method = method, .aheadOfTime = true}));
  method->data().budget = static_cast<int32_t>(TieringSettings().matureBudget);
  return code;
}

void resolveOperands(Method* method) {
  RuntimePool* constants = method->constants();
  forEachInstruction(method->code(), [&](const Instruction& instruction) {
    switch (Opcode opcode = instruction.generalOpcode()) {
    case Opcode::ldc: peekConstant(constants, instruction.index); break;
    case Opcode::getstatic... Opcode::putfield: peekField(method, instruction.index, useOf(opcode)); break;
    case Opcode::invokevirtual... Opcode::invokeinterface: peekCall(constants, instruction.index, useOf(opcode)); break;
    case Opcode::new_:
    case Opcode::anewarray:
    case Opcode::checkcast:
    case Opcode::instanceof:
      if (Class* klass = peekClass(constants, instruction.index); klass && opcode == Opcode::anewarray)
        speculatively([&] { return arrayClassOf(klass); });
      break;
    default: break;
    }
  });
}

Slot* localsOf(const Method* method, const void* framePointer) {
  return static_cast<Slot*>(const_cast<void*>(framePointer)) - Frame::slotsToLocals(method);
}

Checked<Listing> list(const Request& request) {
  ControlFlow flow = TRY(analyse(request.method));
  Listing listing;
  TRY(Generator(request, flow, &listing).generate());
  return listing;
}

} // namespace jaot::baseline
