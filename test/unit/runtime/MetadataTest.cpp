#include "runtime/memory/Metadata.h"

#include "test/unit/runtime/BareVm.h"

#include <doctest/doctest.h>

#include <algorithm>

namespace jaot::test {
namespace {

std::span<uint8_t> bytesAt(void* memory, size_t size) { return {static_cast<uint8_t*>(memory), size}; }
uintptr_t addressOf(const void* memory) { return reinterpret_cast<uintptr_t>(memory); }

bool isAll(std::span<const uint8_t> bytes, uint8_t value) {
  return std::ranges::all_of(bytes, [=](uint8_t byte) { return byte == value; });
}

/// Allocates blocks of many sizes, and checks that each is aligned, zeroed and apart from the others.
std::vector<std::span<uint8_t>> allocateAssorted(size_t alignment, FunctionRef<void*(size_t)> allocate) {
  std::vector<std::span<uint8_t>> blocks;
  for (size_t size = 1; size < 200 * kKiB; size += 1 + size / 8) {
    std::span block = blocks.emplace_back(bytesAt(allocate(size), size));
    CHECK(addressOf(block.data()) % alignment == 0);
    CHECK(isAll(block, 0));
    std::ranges::fill(block, blocks.size());
  }
  for (size_t i = 0; i < blocks.size(); ++i) CHECK(isAll(blocks[i], i + 1));
  return blocks;
}

TEST_CASE_FIXTURE(AttachedThread, "metadata is zeroed and apart, also when it is used again") {
  size_t before = metadata::allocatedBytes();
  for (int round = 0; round < 2; ++round) {
    auto blocks = allocateAssorted(16, [](size_t size) { return metadata::allocate(size); });
    CHECK(metadata::allocatedBytes() > before);
    for (std::span block : blocks) metadata::release(block.data(), block.size());
    CHECK(metadata::allocatedBytes() == before);
  }
}

TEST_CASE_FIXTURE(AttachedThread, "released metadata serves the next request of its size class") {
  void* block = metadata::allocate(600);
  metadata::release(block, 600);
  CHECK(metadata::allocate(641) != block);
  CHECK(metadata::allocate(640) == block);
}

TEST_CASE_FIXTURE(AttachedThread, "released granules of metadata merge for a larger request") {
  constexpr size_t kPart = 4 * kMiB;
  void *first = metadata::allocate(kPart), *second = metadata::allocate(kPart);
  size_t used = metadata::used().size();
  metadata::release(first, kPart);
  metadata::release(second, kPart);
  void* whole = metadata::allocate(2 * kPart);
  CHECK(metadata::used().size() == used);
  metadata::release(whole, 2 * kPart);
}

TEST_CASE_FIXTURE(AttachedThread, "the metadata space keeps a reserve") {
  CHECK(metadata::hasRoom(512 * kMiB, 40 * kMiB));
  CHECK(!metadata::hasRoom(512 * kMiB, 128 * kMiB));
}

TEST_CASE_FIXTURE(AttachedThread, "a saved global is found again by its name") {
  Saved<int> first{"test counter"}, again{"test counter"}, other{"another test counter"};
  *first = 7;
  CHECK(*again == 7);
  CHECK(*other == 0);
}

TEST_CASE_FIXTURE(AttachedThread, "an arena's blocks are zeroed and apart, and are released together") {
  size_t before = metadata::allocatedBytes();
  for (int round = 0; round < 2; ++round) {
    Arena arena;
    allocateAssorted(8, [&](size_t size) { return arena.allocate(size); });
    arena.releaseAll();
    CHECK(metadata::allocatedBytes() == before);
  }
}

TEST_CASE_FIXTURE(AttachedThread, "every byte of an arena leads to its owner until it is released") {
  Arena arenas[2];
  void* owners[] = {metadata::allocate(1), metadata::allocate(1)};
  std::vector<std::span<uint8_t>> blocks;
  for (size_t i = 0; i < 100; ++i) {
    // What was allocated before the owner was set counts too.
    if (i == 10 || i == 11) arenas[i % 2].setOwner(owners[i % 2]);
    blocks.push_back(bytesAt(arenas[i % 2].allocate(1 + i * i), 1 + i * i));
  }
  for (size_t i = 0; i < blocks.size(); ++i) {
    CHECK(Arena::ownerOf(&blocks[i].front()) == owners[i % 2]);
    CHECK(Arena::ownerOf(&blocks[i].back()) == owners[i % 2]);
  }
  CHECK(Arena::ownerOf(&blocks) == nullptr);

  arenas[0].releaseAll();
  CHECK(Arena::ownerOf(blocks[0].data()) == nullptr);
  CHECK(Arena::ownerOf(blocks[1].data()) == owners[1]);
  CHECK(Arena::ownedBytes() > 0);
  arenas[1].releaseAll();
  CHECK(Arena::ownedBytes() == 0);
}

TEST_CASE_FIXTURE(AttachedThread, "an arena may lie in its own memory") {
  size_t before = metadata::allocatedBytes();
  Arena first;
  auto* arena = first.make<Arena>();
  *arena = first;
  arena->allocate(100 * kKiB);
  arena->releaseAll();
  CHECK(metadata::allocatedBytes() == before);
}

} // namespace
} // namespace jaot::test
