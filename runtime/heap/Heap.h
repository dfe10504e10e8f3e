// The collector as the rest of the VM sees it.
#pragma once

#include "runtime/base/Result.h"
#include "runtime/model/Root.h"

namespace jaot {

struct MetadataOwner;

namespace heap {

/// Widens the shift of references if `vmOptions` ask for a heap that needs it. No snapshot can then be restored.
void chooseReferenceShift();
/// Maps the heap, as `vmOptions` say. In a restored VM the image's pages are mapped afterwards.
void initialize();

// These zero the object and throw OutOfMemoryError. They do not initialise the class.
Result<Object*> allocateInstance(Class* klass);
/// Also throws NegativeArraySizeException.
Result<Array*> allocateArray(Class* arrayClass, int32_t length);
Result<Mirror*> allocateMirror(Class* classClass, uint32_t size, uint32_t staticReferenceCount);
/// A shallow copy, without the test for Cloneable. It is registered for finalization if its class needs that.
Result<Object*> clone(Object* object);

/// Moves references between heap slots that may overlap, each one whole, with the write barrier.
void copyReferences(Ref* to, const Ref* from, size_t count);

/// Never a safepoint.
int32_t identityHash(Object* object);

/// Keeps an object alive and at its address for as long as `owner` lives, so that its compiled code can name it.
/// Never a safepoint.
void pinForCode(Object* object, MetadataOwner* owner);

inline bool isInImage(const Object* object) { return reinterpret_cast<uintptr_t>(object) < kHeapBase; }

/// A full collection, as System.gc asks for. The cause is a string literal.
void collect(std::string_view cause = "System.gc()");
/// Waits for a whole cycle of concurrent marking, while the other threads go on.
void collectConcurrently(std::string_view cause);
/// Asks for such a cycle, to unload classes, and does not wait. False if a full collection is the better way.
bool requestMarking();
/// A full collection, to unload classes.
void collectForMetadata(bool clearsSoftReferences);

/// While this is set the thread may pass the limits of the heap and of metadata, to load a class that the VM needs.
inline constinit thread_local bool allocationMustSucceed [[gnu::tls_model("initial-exec")]] = false;

/// Zeroes the stack below the caller, where stale references would keep garbage alive once new frames lie over them.
/// Call it on catching an OutOfMemoryError.
void wipeDeadStack();

/// Moves every live object into the image, the immortal part of the heap that a snapshot holds. Stacks are not roots
/// here: the caller has no Java frames, no references in its locals, and no other Java thread.
void freeze();
/// The image's objects, to be saved.
Bytes image();

size_t maxBytes();
size_t committedBytes();
size_t usedBytes();
/// Counts from the start of the VM if there has been no full collection.
int64_t millisecondsSinceFullCollection();

} // namespace heap
} // namespace jaot
