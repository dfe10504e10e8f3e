#include "codegen/link/Linker.h"

#include "codegen/emit/CodeGenerator.h"
#include "codegen/ir/IrContract.h"
#include "codegen/target/ObjectReader.h"
#include "runtime/base/Mutex.h"
#include "runtime/code/Dependencies.h"
#include "runtime/code/DirectCalls.h"
#include "runtime/heap/Heap.h"
#include "runtime/linking/Loading.h"
#include "runtime/memory/Sections.h"

#include <llvm/ExecutionEngine/Orc/LinkGraphLinkingLayer.h>
#include <llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h>

namespace jaot::codegen {
namespace {

namespace jitlink = llvm::jitlink;
namespace orc = llvm::orc;

/// Lays each method's code and constants together in the code space, after room for its gate. ORC's own managers take
/// two pages and two mappings for each.
class PackingMemoryManager : public jitlink::JITLinkMemoryManager {
public:
  /// Of the next piece of code, with its gate.
  size_t leastAlignment = 1;

  void allocate(const jitlink::JITLinkDylib* /*library*/, jitlink::LinkGraph& graph,
                OnAllocatedFunction done) override {
    llvm::SmallVector<jitlink::Block*> blocks(graph.blocks());
    std::ranges::sort(blocks, {}, [](jitlink::Block* block) {
      return std::pair(block->getSection().getName() != ".text", block->getSection().getOrdinal());
    });
    size_t size = processor::kGateBytes, alignment = leastAlignment;
    for (jitlink::Block* block : blocks) {
      size = alignUp(size, block->getAlignment()) + block->getSize();
      alignment = std::max(alignment, block->getAlignment());
    }
    std::optional<codeSpace::Allocation> room = codeSpace::allocate(size, alignment);
    if (!room) return done(llvm::createStringError("the code space is full"));
    size_t offset = processor::kGateBytes;
    for (jitlink::Block* block : blocks) {
      offset = alignUp(offset, block->getAlignment());
      llvm::copy(block->getContent(), room->writable + offset);
      block->setAddress(orc::ExecutorAddr(room->address + offset));
      block->setMutableContent({room->writable + offset, block->getSize()});
      offset += block->getSize();
    }
    done(std::make_unique<Placed>());
  }

  /// Only the runtime knows when no frame can run some code: see `codeSpace::release`.
  void deallocate(std::vector<FinalizedAlloc> allocations, OnDeallocatedFunction done) override {
    for (FinalizedAlloc& allocation : allocations) allocation.release();
    done(llvm::Error::success());
  }

private:
  struct Placed : InFlightAlloc {
    void abandon(OnAbandonedFunction done) override { done(llvm::Error::success()); }
    void finalize(OnFinalizedFunction done) override { done(FinalizedAlloc(orc::ExecutorAddr(kCodeBase))); }
  };
};

struct Session {
  Mutex lock{"linker"};
  PackingMemoryManager* memory = new PackingMemoryManager;
  orc::ExecutionSession execution{llvm::cantFail(
      orc::SelfExecutorProcessControl::Create(nullptr, nullptr, std::unique_ptr<PackingMemoryManager>(memory)))};
  orc::LinkGraphLinkingLayer layer{execution};
  orc::JITDylib& library = execution.createBareJITDylib("java");
  std::string error;

  Session() {
    execution.setErrorReporter([this](llvm::Error reported) { error = llvm::toString(std::move(reported)); });
  }
};

MetadataOwner* ownerOfCode(const CompileRequest& request, const Bindings& bindings) {
  return bindings.codeOwner ? bindings.codeOwner->get() : request.method->holder->owner.get();
}

Checked<> pin(Object* object, const CompileRequest& request, const Bindings& bindings) {
  if (request.aheadOfTime && !heap::isInImage(object)) return Error{"it names an object that is not in the image"};
  heap::pinForCode(object, ownerOfCode(request, bindings));
  return {};
}

bool* withdrawnFlagOf(CompiledCode* code, const CompileRequest& request, const Bindings& bindings) {
  // Those of saved code lie together, so that testing them maps few pages.
  static constinit Saved<Arena> savedFlags{"withdrawn flags"};
  if (!code->withdrawnFlag)
    code->withdrawnFlag = (request.aheadOfTime ? *savedFlags : ownerOfCode(request, bindings)->arena).make<bool>();
  return code->withdrawnFlag;
}

Checked<uintptr_t> addressOf(llvm::StringRef symbol, CompiledCode* code, const CompileRequest& request,
                             const Bindings& bindings) {
  if (symbol == kWithdrawnFlagSymbol) return reinterpret_cast<uintptr_t>(withdrawnFlagOf(code, request, bindings));
  Bindings::Target target = bindings.targets.lookup(symbol);
  if (target.object) {
    TRY(pin(target.object, request, bindings));
    return Ref(target.object).bits;
  }
  if (uintptr_t address = target.address ? target.address : runtimeAddressOf(symbol)) return address;
  return Error{concat("it needs '", symbol.str(), "', which the runtime does not have")};
}

/// Names belong to one module, so they are bound here and not looked up in a library.
Checked<> bindSymbols(jitlink::LinkGraph& graph, CompiledCode* code, const CompileRequest& request,
                      const Bindings& bindings) {
  for (jitlink::Block* block : graph.blocks())
    for (jitlink::Edge& edge : block->edges())
      if (jitlink::Symbol& symbol = edge.getTarget(); symbol.isExternal())
        graph.makeAbsolute(symbol, orc::ExecutorAddr(TRY(addressOf(*symbol.getName(), code, request, bindings))));
  return {};
}

/// The offsets of the operands that name a Method, of which some are in calls through its entry.
std::vector<size_t> methodOperandsOf(jitlink::LinkGraph& graph) {
  std::vector<size_t> offsets;
  for (jitlink::Edge& edge : (*graph.findSectionByName(".text")->blocks().begin())->edges())
    if (edge.getTarget().hasName() && (*edge.getTarget().getName()).starts_with(kMethodSymbolPrefix))
      offsets.push_back(edge.getOffset());
  return offsets;
}

Checked<std::vector<Assumption>> assumptionsOf(const CompileRequest& request, const Bindings& bindings) {
  std::vector<Assumption> assumptions;
  for (auto [word, value] : bindings.assumedWords) assumptions.push_back({word, value});
  for (auto [holder, value, offset] : bindings.assumedFields) {
    TRY(pin(holder->object, request, bindings));
    assumptions.push_back({holder->object->at<uint32_t>(offset), Ref(value->object).bits});
  }
  return assumptions;
}

/// Keeps only the positions that calls have, and those that they are inlined at.
class ScopeTable {
public:
  explicit ScopeTable(const Bindings& bindings)
      : positions_(bindings.positions), indices_(positions_.size(), InlineScope::kOutermost) {}

  uint16_t add(Position position) {
    if (position == InlineScope::kOutermost) return position;
    if (indices_[position] == InlineScope::kOutermost) {
      InlineScope scope = positions_[position];
      scope.caller = add(scope.caller);
      indices_[position] = scopes_.size();
      scopes_.push_back(scope);
    }
    return indices_[position];
  }
  std::span<const InlineScope> scopes() const { return scopes_; }

private:
  std::span<const InlineScope> positions_;
  std::vector<uint16_t> indices_;
  std::vector<InlineScope> scopes_;
};

CompiledCode* describe(const CompileRequest& request, jitlink::LinkGraph& graph, const Bindings& bindings) {
  llvm::ArrayRef<char> table = (*graph.findSectionByName(kSiteSection)->blocks().begin())->getContent();
  SiteTableHeader header{};
  std::memcpy(&header, table.data(), sizeof header);
  Bytes liveMaps(reinterpret_cast<const uint8_t*>(table.data()) + sizeof header, header.liveMapBytes);
  table = table.drop_front(sizeof header + liveMaps.size());
  std::vector<ReturnSite> sites(table.size() / sizeof(ReturnSite));
  llvm::copy(table, reinterpret_cast<char*>(sites.data()));
  ScopeTable scopes(bindings);
  for (ReturnSite& site : sites) site.scope = scopes.add(site.scope);

  Arena& arena = arenaFor(ownerOfCode(request, bindings)->arena, MetadataSection::Code);
  auto* code = arena.make<CompiledCode>();
  code->size = (*graph.findSectionByName(".text")->blocks().begin())->getSize();
  code->method = request.method;
  code->osrBci = request.osrBci;
  code->savedRegisters = header.savedRegisters;
  code->tier = request.tier;
  code->isAheadOfTime = request.aheadOfTime;
  std::vector<MetaPtr<Method>> inlined(bindings.inlinedMethods.begin(), bindings.inlinedMethods.end());
  code->inlinedMethods = arena.copy<MetaPtr<Method>>(inlined);
  code->describeCalls(sites, scopes.scopes(), arena);
  code->liveMaps = {header.firstCell, header.bytesPerMap, arena.copy(liveMaps).data()};
  return code;
}

} // namespace

Checked<CompiledCode*> link(const CompileRequest& request, llvm::StringRef object, const Bindings& bindings) {
  static Session& session = *new Session;
  std::lock_guard guard(session.lock);
  auto graph = target::readObject({object, kCodeSymbol}, session.execution.getSymbolStringPool());
  if (!graph) return Error{llvm::toString(graph.takeError())};
  CompiledCode* code = describe(request, **graph, bindings);
  TRY(bindSymbols(**graph, code, request, bindings));
  std::vector<Assumption> assumptions = TRY(assumptionsOf(request, bindings));

  std::vector<size_t> methodOperands = methodOperandsOf(**graph);
  // A call then waits for one line of the cache and not for two. Saved code is too plentiful to be padded.
  constexpr size_t kCacheLine = 64;
  session.memory->leastAlignment = request.aheadOfTime ? 1 : kCacheLine;

  orc::ResourceTrackerSP tracker = session.library.createResourceTracker();
  llvm::cantFail(session.layer.add(tracker, std::move(*graph)));
  std::unique_lock placing(codeSpace::placementLock);
  auto symbol = session.execution.lookup({&session.library}, kCodeSymbol);
  llvm::cantFail(tracker->remove());
  session.execution.getSymbolStringPool()->clearDeadEntries();
  if (!symbol) {
    llvm::consumeError(symbol.takeError());
    return Error{session.error};
  }
  code->start = symbol->getAddress().getValue();
  directCalls::addGate(code);
  for (size_t offset : methodOperands) directCalls::noteOperand(code, offset);
  codeSpace::add(code);
  placing.unlock();
  if (bindings.codeOwner) bindings.codeOwner->get()->code = code;
  if (!dependencies::record(code, assumptions)) {
    dependencies::retire(code);
    return staleCode();
  }
  return code;
}

} // namespace jaot::codegen
