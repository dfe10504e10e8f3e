// What the writers and readers of executables know about the processor's code.
#pragma once

// It also defines TLS_GET_ADDR_ATTRIBUTES, which a replacement for __tls_get_addr needs.
#include <MachineCodeImpl.h>

namespace jaot::processor {

/// The length of the instructions that set up the frame pointer, if the code starts with them, or else 0.
inline size_t prologueBytes(std::string_view code);

/// Adds to the distance of each call its position times `sign`, so that the calls of one function look alike and
/// compress well. The opposite sign undoes it exactly, whatever the bytes.
inline void rebaseCalls(std::span<uint8_t> code, int sign);

// The ELF types of dynamic relocations. Each stores a word, plus its addend.
/// Nothing; the library's base.
extern const uint32_t kRelocateNothing, kRelocateToBase;
/// The symbol's address.
inline bool relocatesToSymbol(uint32_t type);
/// For a thread-local: its library; its offset in that library's block; its offset from the thread pointer.
extern const uint32_t kRelocateToTlsModule, kRelocateToTlsOffset, kRelocateToThreadOffset;

} // namespace jaot::processor
