#pragma once

#include <llvm/ExecutionEngine/JITLink/JITLink.h>

namespace jaot::codegen::target {

/// Reads an ELF object so that linking it adds no stub and no table of addresses. None is needed,
/// since every symbol lies in the lowest 2 GB or is a compressed reference.
llvm::Expected<std::unique_ptr<llvm::jitlink::LinkGraph>>
readObject(llvm::MemoryBufferRef object, std::shared_ptr<llvm::orc::SymbolStringPool> names);

} // namespace jaot::codegen::target
