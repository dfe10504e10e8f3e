#include "driver/packing/Pack.h"

#include "driver/packing/Compression.h"
#include "driver/packing/Packer.h"
#include "frontend/support/Text.h"
#include "test/unit/frontend/Library.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>

namespace jaot::test {
namespace {

using ByteVector = std::vector<uint8_t>;

ByteVector unpacked(const std::string& packed) {
  Pack pack(bytesOf(packed));
  ByteVector contents(pack.fileSize());
  Unpacker unpacker;
  for (const Chunk& chunk : pack.chunks())
    REQUIRE(unpacker.unpack(pack.packedOf(chunk), std::span(contents).subspan(chunk.start, chunk.size)));
  return contents;
}

TEST_CASE("a packed library comes back, whatever its calls look like") {
  constexpr uint8_t kLikely[] = {0xe8, 0, 0xff, 0x03, 0x04, 0xfb, 0xfc};
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a failure must be repeatable
  for (size_t size : {4, 5, 8, 9, 100, 20'000}) {
    ByteVector library{0x7f, 'E', 'L', 'F'};
    while (library.size() < size) library.push_back(kLikely[random() % std::size(kLikely)]);
    CHECK(unpacked(packFile(library, [](size_t, size_t) {})) == library);
  }
}

TEST_CASE("class files come back from their streams, with what lies between them") {
  ByteVector contents;
  for (const char* name : {"java/lang/Long.class", "java/util/stream/Collectors.class", "module-info.class"}) {
    Bytes file = jdkImage().find("java.base", name).value_or(Bytes());
    REQUIRE(!file.empty());
    contents.insert(contents.end(), file.begin(), file.end());
    contents.insert(contents.end(), {0xca, 0xfe, 1, 2, 3});
  }
  std::array<std::string, kClassStreamCount> streams = splitClasses(contents);
  std::array<Bytes, kClassStreamCount> views;
  std::ranges::transform(streams, views.begin(), bytesOf);
  ByteVector joined(contents.size());
  CHECK(joinClasses(views, joined));
  CHECK(joined == contents);
  CHECK_FALSE(joinClasses(views, std::span(joined).first(joined.size() - 1)));
}

TEST_CASE("chunks that share a dictionary come back, and their pack holds it once") {
  std::vector<Bytes> chunks;
  jdkImage().forEachResource([&](const ModuleImage::Resource& resource) {
    if (resource.module == "java.logging" && !resource.contents.empty()) chunks.push_back(resource.contents);
  });
  Dictionary dictionary(chunks);
  PackBuilder builder;
  ByteVector contents;
  size_t shared = dictionary.packed().size(), alone = 0;
  for (Bytes chunk : chunks) {
    std::string data = Compressor().compressClasses(chunk, &dictionary);
    builder.add(chunk.size(), {Coding::Classes, bytesOf(data), dictionary.packed()});
    contents.insert(contents.end(), chunk.begin(), chunk.end());
    shared += data.size();
    alone += Compressor().compressClasses(chunk, nullptr).size();
  }
  std::string pack = builder.finish();
  CHECK(unpacked(pack) == contents);
  CHECK(pack.size() <= shared + (chunks.size() + 1) * sizeof(Chunk));
  CHECK(shared < alone);
}

} // namespace
} // namespace jaot::test
