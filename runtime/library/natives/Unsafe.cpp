// jdk.internal.misc.Unsafe. A location is an object and an offset in it, or null and an address.
// Each function's first parameter is the Unsafe itself.
#include "runtime/heap/Copying.h"
#include "runtime/heap/Heap.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/library/reflection/Reflection.h"
#include "runtime/linking/Initialization.h"
#include "runtime/linking/Loading.h"
#include "runtime/sync/JavaThread.h"
#include "runtime/threads/AccessFaults.h"

#include <algorithm>
#include <cstdlib>

namespace jaot {
namespace {

using Unsafe = Object;

template <class T = char> T* locate(Object* base, int64_t offset) {
  return reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(base) + offset);
}

/// How a value lies in memory.
template <class T> using Stored =
    std::conditional_t<std::is_pointer_v<T>, Ref, std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>>;

template <class T> T fromStored(Stored<T> stored) {
  if constexpr (std::is_pointer_v<T>)
    return stored.get();
  else
    return static_cast<T>(stored);
}

template <class T> void afterStore(Object* base, int64_t offset) {
  if (std::is_pointer_v<T> && base) markCard(locate(base, offset));
}

template <class T> std::atomic_ref<Stored<T>> atomicAt(Object* base, int64_t offset) {
  return std::atomic_ref(*locate<Stored<T>>(base, offset));
}

// Plain accesses may be unaligned.
template <class T> T get(Unsafe*, Object* base, int64_t offset) {
  Stored<T> stored;
  std::memcpy(&stored, locate(base, offset), sizeof stored);
  return fromStored<T>(stored);
}

template <class T> void put(Unsafe*, Object* base, int64_t offset, T value) {
  Stored<T> stored = value;
  std::memcpy(locate(base, offset), &stored, sizeof stored);
  afterStore<T>(base, offset);
}

// The library's acquire, release and opaque accesses forward to these, which are sequentially consistent.
template <class T> T getVolatile(Unsafe*, Object* base, int64_t offset) {
  return fromStored<T>(atomicAt<T>(base, offset).load());
}

template <class T> void putVolatile(Unsafe*, Object* base, int64_t offset, T value) {
  atomicAt<T>(base, offset).store(value);
  afterStore<T>(base, offset);
}

template <class T> T compareAndExchange(Unsafe*, Object* base, int64_t offset, T expected, T value) {
  Stored<T> found = expected;
  if (atomicAt<T>(base, offset).compare_exchange_strong(found, value)) afterStore<T>(base, offset);
  return fromStored<T>(found);
}

template <class T> bool compareAndSet(Unsafe* unsafe, Object* base, int64_t offset, T expected, T value) {
  return compareAndExchange(unsafe, base, offset, expected, value) == expected;
}

Object* getUncompressedObject(Unsafe*, int64_t address) { return *locate<Object*>(nullptr, address); }

template <std::memory_order Order> void fence() { std::atomic_thread_fence(Order); }

int64_t allocateMemory(Unsafe*, int64_t bytes) { return reinterpret_cast<int64_t>(std::malloc(bytes)); }

int64_t reallocateMemory(Unsafe*, int64_t address, int64_t bytes) {
  return reinterpret_cast<int64_t>(std::realloc(locate(nullptr, address), bytes));
}

void freeMemory(Unsafe*, int64_t address) { std::free(locate(nullptr, address)); }

void setMemory(Unsafe*, Object* base, int64_t offset, int64_t bytes, int8_t value) {
  accessFaults::guard([&] { heap::fillValues(locate(base, offset), value, bytes); });
}

void copyMemory(Unsafe*, Object* fromBase, int64_t fromOffset, Object* toBase, int64_t toOffset, int64_t bytes) {
  accessFaults::guard([&] { heap::copyValues(locate(toBase, toOffset), locate(fromBase, fromOffset), bytes); });
}

template <size_t Size> void reverseEach(char* elements, int64_t bytes) {
  for (char* element = elements; element < elements + bytes; element += Size) std::reverse(element, element + Size);
}

void copySwapMemory(Unsafe* unsafe, Object* fromBase, int64_t fromOffset, Object* toBase, int64_t toOffset,
                    int64_t bytes, int64_t elementSize) {
  copyMemory(unsafe, fromBase, fromOffset, toBase, toOffset, bytes);
  auto reverse = elementSize == 2 ? reverseEach<2> : elementSize == 4 ? reverseEach<4> : reverseEach<8>;
  accessFaults::guard([&] { reverse(locate(toBase, toOffset), bytes); });
}

Result<Field*> checkedField(Object* reflected, bool isStatic) {
  Field* field = fieldOf(reflected);
  if (field->isStatic() != isStatic) return throwIllegalArgument();
  return field;
}

template <bool IsStatic> Result<int64_t> fieldOffset(Unsafe*, Object* reflected) {
  return TRY(checkedField(reflected, IsStatic))->offset;
}

Result<Object*> staticFieldBase(Unsafe*, Object* reflected) {
  return TRY(checkedField(reflected, true))->holder->mirror();
}

Result<int64_t> namedFieldOffset(Unsafe*, Mirror* holder, Object* name) {
  Field* field = holder->reflected->findField(toModifiedUtf8(name));
  if (!field) return throwNew("java/lang/InternalError");
  return field->offset;
}

/// HotSpot tries to throw java.lang.InvalidClassException here, which does not exist, so programs see this error.
Thrown throwNotAnArray() { return throwNew("java/lang/NoClassDefFoundError", "java/lang/InvalidClassException"); }

Result<int32_t> arrayBaseOffset(Unsafe*, Mirror* arrayClass) {
  if (!arrayClass->reflected->isArray()) return throwNotAnArray();
  return static_cast<int32_t>(kArrayDataOffset);
}

Result<int32_t> arrayIndexScale(Unsafe*, Mirror* arrayClass) {
  if (!arrayClass->reflected->isArray()) return throwNotAnArray();
  return 1 << arrayClass->reflected->elementShift;
}

bool shouldBeInitialized(Unsafe*, Mirror* mirror) {
  Class* klass = mirror->reflected;
  return !klass->isArray() && !klass->isPrimitive() && !klass->isInitialized();
}

Result<> ensureInitialized(Unsafe* unsafe, Mirror* mirror) {
  return shouldBeInitialized(unsafe, mirror) ? initializeClass(mirror->reflected) : Result<>{};
}

Result<Object*> allocateInstance(Unsafe*, Mirror* mirror) {
  if (!mirror) return throwNullPointer();
  Class* klass = mirror->reflected;
  if (klass->isPrimitive()) return throwNew("java/lang/InstantiationException");
  if (klass->isArray() || klass->is(kAccAbstract | kAccInterface))
    return throwNew("java/lang/InstantiationException", klass->externalName());
  if (klass == known::classClass.get()) return throwNew("java/lang/IllegalAccessException", klass->externalName());
  TRY(initializeClass(klass));
  return heap::allocateInstance(klass);
}

Result<Object*> defineFromArray(Unsafe*, Object* name, Array* bytes, int32_t offset, int32_t length, Object* loader,
                                Object* protectionDomain) {
  if (offset < 0 || length > bytes->length - offset)
    return throwNew(
        "java/lang/ArrayIndexOutOfBoundsException",
        concat("Array region ", offset, "..", int64_t{offset} + length, " out of bounds for length ", bytes->length));
  std::string internal = name ? internalName(toModifiedUtf8(name)) : std::string();
  Loader* admitted = TRY(admitLoader(loader));
  Class* klass = TRY(defineClass({.loader = admitted,
                                  .name = internal,
                                  .bytes = bytes->elements<uint8_t>().subspan(offset, length),
                                  .protectionDomain = protectionDomain}));
  return klass->mirror();
}

Result<> throwException(Unsafe*, Object* throwable) { return throwable ? throwObject(throwable) : throwNullPointer(); }

void park(Unsafe*, bool isAbsolute, int64_t time) { threads::park(isAbsolute, time); }

void unpark(Unsafe*, Object* thread) { threads::unpark(thread); }

int32_t getLoadAverage(Unsafe*, Array* averages, int32_t count) { return getloadavg(averages->data<double>(), count); }

/// The library asks only if UnsafeConstants gives a size for the cache's lines, and it gives none.
Result<> writeBack() {
  return throwNew("java/lang/UnsupportedOperationException", "jaot does not support Unsafe.writebackMemory");
}

/// A builtin that may access a mapped file, and throws InternalError if that faults.
template <auto Function> constexpr Builtin accessor(std::string_view name) {
  return {name, {}, [](const Slot* arguments) -> Result<Slot> {
            Result<Slot> result = detail::callWithSlots(Function, arguments);
            TRY(accessFaults::deliver());
            return result;
          }};
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define ACCESSORS(Name, T)                                                                                             \
  accessor<get<T>>("get" #Name), accessor<put<T>>("put" #Name), accessor<getVolatile<T>>("get" #Name "Volatile"),      \
      accessor<putVolatile<T>>("put" #Name "Volatile")
#define EXCHANGES(Name, T)                                                                                             \
  accessor<compareAndSet<T>>("compareAndSet" #Name), accessor<compareAndExchange<T>>("compareAndExchange" #Name)
// NOLINTEND(bugprone-macro-parentheses)

constexpr Builtin kBuiltins[] = {
    builtin<doNothing>("registerNatives"),
    ACCESSORS(Boolean, bool),
    ACCESSORS(Byte, int8_t),
    ACCESSORS(Char, uint16_t),
    ACCESSORS(Short, int16_t),
    ACCESSORS(Int, int32_t),
    ACCESSORS(Long, int64_t),
    ACCESSORS(Float, float),
    ACCESSORS(Double, double),
    ACCESSORS(Reference, Object*),
    EXCHANGES(Int, int32_t),
    EXCHANGES(Long, int64_t),
    EXCHANGES(Reference, Object*),
    builtin<getUncompressedObject>("getUncompressedObject"),
    builtin<fence<std::memory_order_acquire>>("loadFence"),
    builtin<fence<std::memory_order_release>>("storeFence"),
    builtin<fence<std::memory_order_seq_cst>>("fullFence"),
    builtin<allocateMemory>("allocateMemory0"),
    builtin<reallocateMemory>("reallocateMemory0"),
    builtin<freeMemory>("freeMemory0"),
    accessor<setMemory>("setMemory0"),
    accessor<copyMemory>("copyMemory0"),
    accessor<copySwapMemory>("copySwapMemory0"),
    builtin<fieldOffset<false>>("objectFieldOffset0"),
    builtin<namedFieldOffset>("objectFieldOffset1"),
    builtin<fieldOffset<true>>("staticFieldOffset0"),
    builtin<staticFieldBase>("staticFieldBase0"),
    builtin<arrayBaseOffset>("arrayBaseOffset0"),
    builtin<arrayIndexScale>("arrayIndexScale0"),
    builtin<shouldBeInitialized>("shouldBeInitialized0"),
    builtin<ensureInitialized>("ensureClassInitialized0"),
    builtin<allocateInstance>("allocateInstance"),
    builtin<defineFromArray>("defineClass0"),
    builtin<throwException>("throwException"),
    builtin<park>("park"),
    builtin<unpark>("unpark"),
    builtin<getLoadAverage>("getLoadAverage0"),
    builtin<writeBack>("writeback0"),
    builtin<writeBack>("writebackPreSync0"),
    builtin<writeBack>("writebackPostSync0"),
};
const BuiltinClass registration{"jdk/internal/misc/Unsafe", kBuiltins};

} // namespace
} // namespace jaot
