// The metadata space. It is saved with the VM, so nothing in it may point to malloc memory, a C++ vtable,
// a string literal, a function or a library.
#pragma once

#include "runtime/base/Checks.h"
#include "runtime/memory/Layout.h"

#include <atomic>
#include <cstring>
#include <new>
#include <vector>

namespace jaot {

/// A pointer into the metadata space, in the 32 bits that compiled code loads.
template <class T> class MetaPtr {
public:
  MetaPtr() = default;
  MetaPtr(T* pointer) : address_(static_cast<uint32_t>(reinterpret_cast<uintptr_t>(pointer))) {}
  operator T*() const { return get(); }
  T* operator->() const { return get(); }
  T* get() const { return reinterpret_cast<T*>(uintptr_t{address_}); }

private:
  uint32_t address_ = 0;
};

namespace metadata {

/// Zeroed, 16-byte aligned memory. Thread-safe, and never a safepoint. See Metaspace.h for what keeps it from failing.
void* allocate(size_t size);
void release(void* memory, size_t size);
std::string_view copy(std::string_view text);

/// Whether a block of this size can be allocated and still leave `reserve` bytes free.
bool hasRoom(size_t size, size_t reserve);
/// What this process has allocated and not released.
size_t allocatedBytes();
/// Returns the larger runs of free pages to the system.
void trim();

/// The block of this name, constructed on first use and found again in a restored VM. `construct` must not ask for
/// another.
void* savedBlock(std::string_view name, size_t size, void (*construct)(void*));

/// Maps the empty space. A cold VM then calls `create`; a restored one maps its pages over the start.
void reserve();
void create();
Bytes used();

} // namespace metadata

/// Lets standard containers live in the metadata space.
template <class T> struct MetaAllocator {
  using value_type = T;
  MetaAllocator() = default;
  template <class U> MetaAllocator(const MetaAllocator<U>& /*other*/) {}
  // NOLINTBEGIN(bugprone-sizeof-expression): T is a pointer in a hash table's buckets
  T* allocate(size_t count) { return static_cast<T*>(metadata::allocate(count * sizeof(T))); }
  void deallocate(T* memory, size_t count) { metadata::release(static_cast<void*>(memory), count * sizeof(T)); }
  // NOLINTEND(bugprone-sizeof-expression)
  bool operator==(const MetaAllocator&) const = default;
};

template <class T> using MetaVector = std::vector<T, MetaAllocator<T>>;

/// A global variable that is saved with the VM: `constinit Saved<Table> table{"modules"};`.
template <class T> class Saved {
public:
  constexpr explicit Saved(std::string_view name) : name_(name) {}
  T* operator->() { return &**this; }
  T& operator*() {
    T* block = block_.load(std::memory_order_acquire);
    if (!block) [[unlikely]] {
      block = static_cast<T*>(metadata::savedBlock(name_, sizeof(T), [](void* memory) { new (memory) T(); }));
      block_.store(block, std::memory_order_release);
    }
    return *block;
  }

private:
  std::string_view name_;
  std::atomic<T*> block_ = nullptr;
};

/// Metadata that is freed all at once. Thread-safe.
class Arena {
public:
  Arena() = default;
  explicit Arena(uint32_t chunkSize) : chunkSize_(chunkSize) {}

  /// Zeroed memory, with an alignment of at most 8.
  void* allocate(size_t size, size_t alignment = 8);
  size_t usedBytes() const;

  template <class T> T* make() { return new (allocate(sizeof(T), alignof(T))) T(); }
  template <class T> std::span<T> makeArray(size_t count) {
    T* elements = static_cast<T*>(allocate(count * sizeof(T), alignof(T)));
    for (size_t i = 0; i < count; ++i) new (elements + i) T();
    return {elements, count};
  }
  template <class T> std::span<T> copy(std::span<const T> source) {
    T* elements = static_cast<T*>(allocate(source.size_bytes(), alignof(T)));
    if (!source.empty()) std::memcpy(static_cast<void*>(elements), source.data(), source.size_bytes());
    return {elements, source.size()};
  }
  std::string_view copy(std::string_view text) { return {copy(std::span<const char>(text)).data(), text.size()}; }

  /// Makes `ownerOf` give this for all of the arena's memory. The owner is not saved with the VM.
  void setOwner(void* owner);
  static void* ownerOf(const void* metadata);
  /// The memory of all the arenas that have an owner.
  static size_t ownedBytes();

  /// Frees all of it. The Arena itself may lie in that memory.
  void releaseAll();

private:
  struct Chunk;
  Chunk* chunks_ = nullptr;
  MetaPtr<void> owner_;
  /// 0 if the chunks start small and grow.
  uint32_t chunkSize_ = 0;
  char *next_ = nullptr, *end_ = nullptr;
};

} // namespace jaot
