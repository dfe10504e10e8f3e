#include "codegen/target/ObjectReader.h"

#include <llvm/ExecutionEngine/JITLink/ELF_x86_64.h>
#include <llvm/ExecutionEngine/JITLink/x86_64.h>

namespace jaot::codegen::target {

namespace jitlink = llvm::jitlink;

llvm::Expected<std::unique_ptr<jitlink::LinkGraph>> readObject(llvm::MemoryBufferRef object,
                                                               std::shared_ptr<llvm::orc::SymbolStringPool> names) {
  auto graph = jitlink::createLinkGraphFromELFObject_x86_64(object, std::move(names));
  if (!graph) return graph;
  for (jitlink::Block* block : (*graph)->blocks())
    for (jitlink::Edge& edge : block->edges())
      if (edge.getKind() == jitlink::x86_64::BranchPCRel32) edge.setKind(jitlink::x86_64::PCRel32);
  return graph;
}

} // namespace jaot::codegen::target
