#include "runtime/heap/CollectorHooks.h"
#include "runtime/heap/LargeObjects.h"
#include "runtime/heap/Regions.h"
#include "test/unit/runtime/BareVm.h"

#include <doctest/doctest.h>

namespace jaot::test {
namespace {

using namespace heap;

// Globals are roots only through these, since the stack of a test pins whatever it points to.
Object *strong = nullptr, *weak = nullptr, *pinning = nullptr;
uint64_t extraStack[1];

template <Object*& Slot> void scanSlot(RootSet::Visitor visit) { Slot = visit(Slot); }

const RootSet strongSet{RootSet::Strength::Strong, scanSlot<strong>}, weakSet{RootSet::Strength::Weak, scanSlot<weak>},
    pinningSet{RootSet::Strength::Pinning, scanSlot<pinning>};
const StackSet extraStacks{[](bool, StackSet::Visitor visit) { visit({extraStack, std::end(extraStack), nullptr}); }};

/// Runs `work` on a thread that then ends, and so leaves no stale reference on a stack.
void elsewhere(const std::function<void()>& work) {
  OtherThread thread([&] {
    work();
    // The next thread may get this stack.
    wipeDeadStack();
  });
}

TEST_CASE_FIXTURE(AttachedThread, "the lowest free block is acquired first") {
  threads::stopTheWorld([] {
    size_t before = blocks::usedBytes(), youngBefore = blocks::young().size();
    uintptr_t first = blocks::acquire(Space::Old), second = blocks::acquire(Space::Survivor);
    CHECK(first % kBlockSize == 0);
    CHECK(first < second);
    CHECK(second < blocks::end());
    CHECK(spaceAt(first + kBlockSize - 1) == Space::Old);
    CHECK(blocks::usedBytes() == before + 2 * kBlockSize);

    uint32_t salt = blockAt(first).hashSalt;
    blocks::release(first);
    blocks::release(second);
    CHECK(spaceAt(first) == Space::None);
    CHECK(blocks::acquire(Space::Eden) == first);
    CHECK(blockAt(first).hashSalt != salt);
    blocks::release(first);
    blocks::young().resize(youngBefore);
    CHECK(blocks::usedBytes() == before);
  });
}

TEST_CASE_FIXTURE(AttachedThread, "a block says whether it must be zeroed") {
  threads::stopTheWorld([] {
    uintptr_t block = blocks::acquire(Space::Eden);
    blocks::young().pop_back();
    objectAt(block)->status = 1;
    blocks::release(block);
    CHECK(blockAt(block).isResident);
    blocks::trim(0);
    CHECK(!blockAt(block).isResident);
    CHECK(objectAt(block)->status == 0);
  });
}

TEST_CASE_FIXTURE(AttachedThread, "a region records its objects, and leaves its unused lines as a hole") {
  threads::stopTheWorld([] {
    Region region;
    REQUIRE(!region.openBlock(Space::Old, /*limit=*/0));
    REQUIRE(region.openBlock(Space::Old, SIZE_MAX));
    uintptr_t block = region.allocate(24), second = region.allocate(kLineSize), undone = region.allocate(16);
    CHECK(second == block + 24);
    CHECK(!region.takeBack(second, kLineSize));
    CHECK(region.takeBack(undone, 16));
    CHECK(region.allocate(kBlockSize) == 0);
    setStart(block);
    setStart(second);
    region.close();

    CHECK(blockAt(block).usedLines == 0b11);
    CHECK(blockAt(block).liveBytes == 24 + kLineSize);
    CHECK(blocks::lastStartUpTo(second - 1) == objectAt(block));
    CHECK(blocks::lastStartUpTo(undone) == objectAt(second));
    CHECK(blockAt(block).freeLines == ~uint64_t{0b11});

    blocks::forEach([&](uintptr_t other, Space) {
      if (other != block) withdrawFreeLines(other);
    });
    REQUIRE(region.openHole());
    CHECK(region.allocate(kBlockSize - 2 * kLineSize) == block + 2 * kLineSize);
    region.close();
    CHECK(freeLineBytes() == 0);
    blocks::oldBytes -= blockAt(block).liveBytes;
    blocks::release(block);
  });
}

TEST_CASE_FIXTURE(AttachedThread, "a large object has whole pages, which lead to it") {
  constexpr size_t kLength = 100 * kKiB;
  size_t before = large::usedBytes();
  Array* array = newBytes(kLength);
  uintptr_t start = addressOf(&LargeHeader::of(array));
  CHECK(start % kPageSize == 0);
  CHECK(start >= large::bottom());
  CHECK(large::usedBytes() == before + kLength + kPageSize);
  CHECK(large::find(start) == array);
  CHECK(large::find(addressOf(&array->elements<uint8_t>().back())) == array);
  CHECK(isYoung(array));
  collect();
  CHECK(large::find(start) == array);
  CHECK(!isYoung(array));
}

TEST_CASE_FIXTURE(AttachedThread, "dead large objects are freed, and their pages come back zeroed") {
  constexpr size_t kLength = kMiB;
  collect();
  size_t before = large::usedBytes();
  elsewhere([] {
    bool wasRecycled = false;
    // Twice the heap's limit.
    for (int i = 0; i < 128; ++i) {
      Array* array = newBytes(kLength);
      wasRecycled |= LargeHeader::of(array).isRecycled;
      for (size_t index : {size_t{0}, kLength / 2, kLength - 1}) CHECK(array->data<uint8_t>()[index]++ == 0);
    }
    CHECK(wasRecycled);
  });
  collect();
  CHECK(large::usedBytes() <= before);
}

TEST_CASE_FIXTURE(AttachedThread, "a strong root follows its object, and a weak one is cleared") {
  static Object* before = nullptr;
  static int32_t hash = 0;
  elsewhere([] {
    before = strong = newNode();
    strong->set(kNextOffset, weak = newNode());
    hash = identityHash(strong);
  });
  elsewhere([] { collect(); });
  elsewhere([] {
    CHECK(strong != before);
    CHECK(identityHash(strong) == hash);
    CHECK(weak != nullptr);
    CHECK(strong->get<Object*>(kNextOffset) == weak);
  });
  strong = nullptr;
  elsewhere([] { collect(); });
  CHECK(weak == nullptr);
}

TEST_CASE_FIXTURE(AttachedThread, "a pinning root and a registered stack keep an object in place") {
  static Object* before = nullptr;
  SUBCASE("root") {
    elsewhere([] { before = weak = pinning = newNode(); });
  }
  SUBCASE("interior pointer") {
    elsewhere([] { extraStack[0] = addressOf(before = weak = newNode()) + kNextOffset; });
  }
  SUBCASE("compressed reference beside a stale half") {
    elsewhere([] { extraStack[0] = uint64_t{0x7fff} << 32 | Ref(before = weak = newNode()).bits; });
  }
  elsewhere([] { collect(); });
  elsewhere([] { CHECK(weak == before); });
  pinning = nullptr;
  extraStack[0] = 0;
  elsewhere([] { collect(); });
  CHECK(weak == nullptr);
}

} // namespace
} // namespace jaot::test
