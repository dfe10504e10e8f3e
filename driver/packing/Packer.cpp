#include "driver/packing/Packer.h"

#include "driver/packing/Compression.h"
#include "frontend/image/ModuleImage.h"
#include "frontend/jar/Zip.h"
#include "frontend/support/Text.h"
#include "runtime/arch/MachineCode.h"
#include "runtime/base/Options.h"
#include "runtime/memory/Layout.h"

#include <algorithm>
#include <atomic>
#include <elf.h>
#include <map>
#include <memory>
#include <thread>

namespace jaot {
namespace {

/// On machine code, one level more than the usual gains 4%.
constexpr int kMachineCodeLevel = kUsualLevel + 1;
/// For what each build compresses anew. An estimate.
constexpr int kQuickLevel = 7;

// Reading one class unpacks its whole chunk, so the more a part is used, the smaller its chunks. A library is only ever
// unpacked whole. The sizes are estimates.
constexpr size_t kBaseChunk = 32 * kKiB, kUsualChunk = 128 * kKiB, kDataChunk = 384 * kKiB, kToolChunk = kMiB,
                 kLibraryChunk = 4 * kMiB;
constexpr std::string_view kDataModules[] = {"jdk.localedata", "jdk.charsets"};
constexpr std::string_view kToolModules[] = {
    "jdk.hotspot.agent", "jdk.javadoc",  "jdk.jshell", "jdk.jfr",         "jdk.jdi",           "jdk.jconsole",
    "jdk.jdeps",         "jdk.jpackage", "jdk.jlink",  "jdk.internal.le", "jdk.internal.vm.ci"};

struct Piece {
  Bytes contents;
  Coding coding;
  /// Only in a module image: see `familyOf`.
  std::string_view family;
  const Dictionary* dictionary = nullptr;
  std::string data;

  Packed packed() const { return {coding, bytesOf(data), dictionary ? dictionary->packed() : Bytes()}; }
};

/// The module without which an executable does not need this resource; empty if it is always needed.
std::string_view ownerOf(const ModuleImage::Resource& resource) {
  bool isOfImage = resource.module.find('.') == std::string_view::npos;
  bool listsLocales = resource.module == "jdk.localedata" && resource.folder.ends_with("/provider");
  bool listsCharsets =
      resource.name.starts_with("ExtendedCharsets") || resource.name.starts_with("AbstractCharsetProvider");
  return isOfImage || listsLocales || listsCharsets || resource.name == "module-info" ? "" : resource.module;
}

/// The resources that may share a dictionary; empty for none. Nearly every run loads a few classes of java.base, and
/// would unpack its dictionary for their sake. Only its cryptography is used much or not at all.
std::string_view familyOf(const ModuleImage::Resource& resource) {
  if (ownerOf(resource) != "java.base") return ownerOf(resource);
  auto isIn = [&](std::string_view name) { return resource.folder.find(name) != std::string_view::npos; };
  return isIn("security") || isIn("crypto") ? "cryptography" : "";
}

struct Place {
  std::string_view owner, family;
  bool operator==(const Place&) const = default;
};

std::map<const uint8_t*, Place> placesByStart(const ModuleImage& image) {
  std::map<const uint8_t*, Place> places;
  image.forEachResource([&](const ModuleImage::Resource& resource) {
    if (!resource.contents.empty()) places[resource.contents.data()] = {ownerOf(resource), familyOf(resource)};
  });
  return places;
}

size_t chunkSizeFor(std::string_view owner) {
  if (owner.empty() || owner == "java.base") return kBaseChunk;
  if (std::ranges::count(kToolModules, owner)) return kToolChunk;
  return std::ranges::count(kDataModules, owner) ? kDataChunk : kUsualChunk;
}

/// The index comes first. Each later piece has whole resources, of one owner and family.
std::vector<Piece> cutImage(const ModuleImage& image, Bytes contents) {
  std::vector<Piece> pieces;
  const uint8_t* start = contents.data();
  Place place;
  for (auto [next, nextPlace] : placesByStart(image)) {
    if (!pieces.empty() && nextPlace == place && static_cast<size_t>(next - start) < chunkSizeFor(place.owner))
      continue;
    pieces.push_back({{start, next}, pieces.empty() ? Coding::Stored : Coding::Classes, place.family});
    start = next;
    place = nextPlace;
  }
  pieces.push_back({{start, std::to_address(contents.end())}, Coding::Classes, place.family});
  pieces[0].data = textOf(contents).substr(0, alignUp(pieces[0].contents.size(), kPageSize));
  return pieces;
}

/// Each piece has whole entries.
std::vector<Piece> cutZip(const Zip& zip, Bytes contents) {
  std::vector<Piece> pieces;
  size_t start = 0;
  for (const Zip::Entry& entry : zip.entries()) {
    if (entry.localHeader < start + kToolChunk) continue;
    pieces.push_back({contents.subspan(start, entry.localHeader - start), Coding::Classes});
    start = entry.localHeader;
  }
  pieces.push_back({contents.subspan(start), Coding::Classes});
  return pieces;
}

std::vector<Piece> cut(Bytes contents) {
  if (Checked<ModuleImage> image = ModuleImage::open(contents); image.ok()) return cutImage(*image, contents);
  if (Checked<Zip> zip = Zip::open(contents, host.release); zip.ok()) return cutZip(*zip, contents);
  bool isLibrary = textOf(contents).starts_with(ELFMAG);
  size_t size = isLibrary ? kLibraryChunk : kDataChunk;
  std::vector<Piece> pieces;
  for (size_t at = 0; at < contents.size(); at += size)
    pieces.push_back(
        {contents.subspan(at, std::min(size, contents.size() - at)), isLibrary ? Coding::MachineCode : Coding::Plain});
  return pieces;
}

/// Calls `work` for each index, on this thread and on others.
void inParallel(size_t count, FunctionRef<void(size_t index, bool isCaller)> work) {
  // An estimate that bounds memory: each thread needs several times the size of a library's chunk.
  constexpr size_t kMostThreads = 8;
  std::atomic<size_t> taken = 0;
  auto takeAll = [&](bool isCaller) {
    for (size_t next; (next = taken++) < count;) work(next, isCaller);
  };
  std::vector<std::jthread> helpers;
  while (helpers.size() + 1 < std::min<size_t>({std::thread::hardware_concurrency(), count, kMostThreads}))
    helpers.emplace_back(takeAll, /*isCaller=*/false);
  takeAll(/*isCaller=*/true);
}

/// Small chunks cannot learn from each other, so a family with many shares a dictionary among them.
std::vector<std::optional<Dictionary>> shareDictionaries(std::span<Piece> pieces) {
  constexpr size_t kLeastChunks = 6;
  std::map<std::string_view, std::vector<Bytes>> chunks;
  for (const Piece& piece : pieces) chunks[piece.family].push_back(piece.contents);
  std::erase_if(chunks, [](const auto& family) { return family.first.empty() || family.second.size() < kLeastChunks; });
  std::vector<std::optional<Dictionary>> dictionaries(chunks.size());
  inParallel(chunks.size(), [&](size_t index, bool) {
    const auto& [family, samples] = *std::next(chunks.begin(), static_cast<ptrdiff_t>(index));
    dictionaries[index].emplace(samples);
    for (Piece& piece : pieces)
      if (piece.family == family) piece.dictionary = &*dictionaries[index];
  });
  return dictionaries;
}

void pack(Piece& piece) {
  Compressor compressor;
  std::vector<uint8_t> copy(piece.contents.begin(), piece.contents.end());
  if (piece.coding == Coding::Classes) {
    piece.data = compressor.compressClasses(copy, piece.dictionary);
    if (Unpacker().unpack(piece.packed(), copy) && std::ranges::equal(copy, piece.contents)) return;
    piece.coding = Coding::Plain;
  }
  if (piece.coding == Coding::Plain) piece.data = compressor.compress(piece.contents);
  if (piece.coding == Coding::MachineCode) {
    processor::rebaseCalls(copy, 1);
    piece.data = compressor.compress(copy, kMachineCodeLevel);
  }
}

void addQuickly(PackBuilder& builder, Bytes contents) {
  builder.add(contents.size(), {Coding::Plain, bytesOf(Compressor().compress(contents, kQuickLevel))});
}

} // namespace

std::string packFile(Bytes contents, PackProgress progress) {
  std::vector<Piece> pieces = cut(contents);
  std::vector<std::optional<Dictionary>> dictionaries = shareDictionaries(pieces);
  inParallel(pieces.size(), [&](size_t index, bool isCaller) {
    if (isCaller) progress(pieces[index].contents.data() - contents.data(), contents.size());
    pack(pieces[index]);
  });
  PackBuilder builder;
  for (const Piece& piece : pieces) builder.add(piece.contents.size(), piece.packed());
  return builder.finish();
}

std::string packQuickly(Bytes contents) {
  PackBuilder builder;
  addQuickly(builder, contents);
  return builder.finish();
}

std::string withModulesOnly(Pack pack, Bytes image, FunctionRef<bool(std::string_view)> isWanted) {
  std::map<const uint8_t*, Place> places = placesByStart(ModuleImage::open(image).take());
  PackBuilder builder;
  for (const Chunk& chunk : pack.chunks()) {
    if (chunk.coding == Coding::Stored)
      addQuickly(builder, image.first(chunk.size));
    else if (std::string_view owner = places[&image[chunk.start]].owner; owner.empty() || isWanted(owner))
      builder.add(chunk.size, pack.packedOf(chunk));
    else
      builder.add(chunk.size, {Coding::Absent});
  }
  return builder.finish();
}

} // namespace jaot
