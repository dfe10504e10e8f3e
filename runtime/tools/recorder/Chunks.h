// Where events go: into memory, and from there to the file that the library has named. Each file is one chunk.
#pragma once

#include "runtime/tools/recorder/Types.h"

namespace jaot::recorder::chunks {

/// Whole events. The caller holds `dataLock`.
void append(Bytes events);
/// The library's description of all types.
void setMetadata(Bytes description);

// These may be safepoints. Where a write fails they say so once, and the program goes on without that chunk.

/// Completes the present file, and starts another. With an empty path, the newest events stay in memory.
void setOutput(const std::string& path);
/// Writes all that there is, so that a stream can read it.
void flush();
/// Writes the events if there are many.
void spill();

/// Nanoseconds since the epoch.
int64_t startTime();
/// Whether the file has passed `mostFileBytes`.
bool isFull();

inline constinit std::atomic<size_t> mostFileBytes = size_t{12} << 20, mostMemoryBytes = size_t{10} << 20;
/// Whether the present chunk is the process's last.
inline constinit std::atomic<bool> isFinal = false;

} // namespace jaot::recorder::chunks
