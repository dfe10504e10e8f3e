// The threads, classes, stack traces and texts that events refer to by keys. All of it needs `dataLock`.
//
// Each chunk must have all that its events use. An event may be under way as a chunk ends, so the next one starts with
// every constant that was used in the last.
#pragma once

#include "runtime/frames/Stack.h"
#include "runtime/tools/recorder/Types.h"

namespace jaot::recorder::constants {

/// Equal records get the same key.
int64_t keyOf(const Type& type, const Record& values);

// Each gives 0 for null.
int64_t keyOfThread(Object* javaThread);
int64_t keyOfClass(Class* klass);
/// The frames of a thread that is stopped, or of the current one, without the newest `skipped`.
int64_t keyOfStack(Thread& thread, unsigned skipped = 0);

/// A text whose key the library has chosen.
void addText(int64_t key, std::string_view text);

inline constinit std::atomic<unsigned> stackDepth = 64;

/// The count of pools and then each, with what is new since the last call.
Encoder takeUnwritten();
void startChunk();

} // namespace jaot::recorder::constants
