#include "frontend/jar/ClassPath.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <sys/mman.h>

namespace jaot {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<FILE, int (*)(FILE*)>;

constexpr std::string_view kMetaInf = "META-INF/", kManifest = "META-INF/MANIFEST.MF", kVersions = "META-INF/versions/";
constexpr unsigned kOldestVersionedRelease = 8;
/// Java's own limit, and the size above which it reads a manifest to its real end.
constexpr uint64_t kMaxManifestBytes = 16'000'000, kMaxTrustedManifestBytes = 65'535;

File openFile(const std::string& path) { return {std::fopen(path.c_str(), "rbe"), std::fclose}; }

Error systemError(const std::string& path) { return {concat(path, ": ", std::strerror(errno))}; }

bool isSignatureFile(std::string_view name) {
  return equalIgnoringCase(name.substr(0, kMetaInf.size()), kMetaInf) &&
         equalIgnoringCase(name.substr(name.size() - 3), ".SF");
}

Error tooLarge(const std::string& place) {
  return {concat(place, ": larger than the limit of ", kMaxEntryBytes >> 20, " MB")};
}

Checked<std::vector<uint8_t>> readFile(const std::string& path) {
  File file = openFile(path);
  if (!file) return systemError(path);
  std::error_code error;
  uint64_t size = fs::file_size(path, error);
  if (error) return Error{concat(path, ": ", error.message())};
  if (size > kMaxEntryBytes) return tooLarge(path);
  std::vector<uint8_t> bytes(size);
  if (size && !std::fread(bytes.data(), size, 1, file.get())) return systemError(path);
  return bytes;
}

} // namespace

Checked<ClassPathEntry> ClassPathEntry::open(const std::string& path, unsigned release) {
  std::error_code error;
  fs::file_status status = fs::status(path, error);
  if (error) return Error{concat(path, ": ", error.message())};
  if (fs::is_directory(status)) {
    ClassPathEntry folder;
    folder.path_ = path;
    return folder;
  }
  if (!fs::is_regular_file(status)) return Error{concat(path, ": neither a jar nor a folder")};
  File file = openFile(path);
  if (!file || fseeko(file.get(), 0, SEEK_END)) return systemError(path);
  size_t size = ftello(file.get());
  if (size == 0) return Error{concat(path, ": not a jar (the file is empty)")};
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fileno(file.get()), 0);
  if (start == MAP_FAILED) return systemError(path);
  std::shared_ptr<void> mapping(start, [size](void* mapped) { munmap(mapped, size); });
  ClassPathEntry jar = TRY(openJar(path, {static_cast<const uint8_t*>(start), size}, release));
  jar.mapping_ = std::move(mapping);
  return jar;
}

Checked<ClassPathEntry> ClassPathEntry::openJar(const std::string& path, Bytes contents, unsigned release) {
  Checked<Zip> zip = Zip::open(contents, release);
  if (!zip.ok()) return Error{concat(path, ": not a jar, or a truncated or damaged one (", zip.error().message, ')')};
  ClassPathEntry jar;
  jar.path_ = path;
  jar.zip_ = std::make_shared<Zip>(zip.take());
  const Zip::Entry* manifest = nullptr;
  for (const Zip::Entry& entry : jar.zip_->entries()) {
    // Of two entries with one name, Java finds the later. If there is no such file, it takes a folder of that name.
    jar.entries_[entry.name] = &entry;
    if (entry.name.ends_with(".class/")) jar.entries_.try_emplace(entry.name.substr(0, entry.name.size() - 1), &entry);
    jar.isSigned_ |= isSignatureFile(entry.name);
    if (equalIgnoringCase(entry.name, kManifest)) manifest = &entry;
  }
  if (manifest) TRY(jar.readManifest(*manifest, release));
  return jar;
}

Checked<ClassPathEntry> ClassPathEntry::openNested(std::string_view name, unsigned release) const {
  if (!isJar()) return open(concat(path_, '/', name), release);
  auto contents = std::make_shared<std::vector<uint8_t>>(TRY(read(name)));
  ClassPathEntry jar = TRY(openJar(concat(path_, "!/", name), *contents, release));
  jar.mapping_ = std::move(contents);
  return jar;
}

Checked<> ClassPathEntry::readManifest(const Zip::Entry& entry, unsigned release) {
  if (entry.size > kMaxManifestBytes)
    return Error{concat(path_, ": its manifest is larger than Java's limit of ", kMaxManifestBytes, " bytes")};
  std::vector<uint8_t> bytes =
      TRY(unpack(entry, entry.size > kMaxTrustedManifestBytes ? Zip::Excess::Refuse : Zip::Excess::Ignore));
  std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  Checked<Manifest> whole = Manifest::parse(text);
  if (whole.ok())
    manifest_ = whole.take();
  else
    manifestError_ = Error{concat(path_, ": ", whole.error().message)};

  // When it opens a jar, a class loader only searches the manifest for these two attributes. So a syntax error matters
  // only if one of them is there.
  if (manifestError_ && containsIgnoringCase(text, "Class-Path: ")) return *manifestError_;
  if (!containsIgnoringCase(text, "Multi-Release: true")) return {};
  Checked<Manifest> main = Manifest::parseMain(text);
  if (!main.ok()) return Error{concat(path_, ": ", main.error().message)};
  if (main->isMultiRelease()) selectVersions(release);
  return {};
}

void ClassPathEntry::selectVersions(unsigned release) {
  for (unsigned version = kOldestVersionedRelease; release > kOldestVersionedRelease && version <= release; version++) {
    std::string folder = concat(kVersions, version, '/');
    for (auto entry = entries_.lower_bound(folder); entry != entries_.end() && entry->first.starts_with(folder);
         ++entry) {
      std::string_view name = entry->first.substr(folder.size());
      if (!name.empty() && !name.starts_with(kMetaInf)) entries_[name] = entry->second;
    }
  }
}

Checked<> ClassPathEntry::checkLaunchable() const {
  if (!isJar()) return Error{concat(path_, " is a folder, not a jar")};
  if (zip_->hasStrayEnd()) return Error{concat(path_, ": damaged (there are bytes after its end)")};
  if (!contains(kManifest)) return Error{concat(path_, " has no manifest named ", kManifest)};
  if (manifestError_) return *manifestError_;
  return {};
}

Checked<std::vector<std::string>> ClassPathEntry::classNames() const {
  std::vector<std::string> names;
  auto add = [&](std::string_view file) {
    constexpr std::string_view kSuffix = ".class";
    if (file.ends_with(kSuffix) && !file.starts_with(kMetaInf) && file != "module-info.class")
      names.emplace_back(file.substr(0, file.size() - kSuffix.size()));
  };
  for (const auto& [name, entry] : entries_) add(name);
  if (shownFiles_) {
    std::ranges::for_each(*shownFiles_, add);
  } else if (!isJar()) {
    std::error_code error, unreadable;
    auto options = fs::directory_options::follow_directory_symlink | fs::directory_options::skip_permission_denied;
    std::vector<fs::path> ancestors{path_};
    for (fs::recursive_directory_iterator file(path_, options, error), end; !error && file != end;
         file.increment(error)) {
      ancestors.resize(file.depth() + 1);
      auto isThisFolder = [&](const fs::path& ancestor) { return fs::equivalent(ancestor, *file, unreadable); };
      if (file->is_regular_file(unreadable))
        add(file->path().lexically_relative(path_).native());
      else if (!file->is_directory(unreadable) || std::ranges::any_of(ancestors, isThisFolder))
        file.disable_recursion_pending();
      ancestors.push_back(*file);
    }
    if (error) return Error{concat(path_, ": ", error.message())};
  }
  std::ranges::sort(names);
  return names;
}

std::vector<std::string> ClassPathEntry::entryNames() const {
  if (shownFiles_) return {shownFiles_->begin(), shownFiles_->end()};
  std::vector<std::string> names;
  names.reserve(entries_.size());
  for (const auto& [name, entry] : entries_) names.emplace_back(name);
  return names;
}

bool ClassPathEntry::contains(std::string_view name) const {
  if (isJar()) return entries_.contains(name);
  std::error_code missing;
  return shownFiles_ ? shownFiles_->contains(name) : fs::is_regular_file(concat(path_, '/', name), missing);
}

uint64_t ClassPathEntry::sizeOf(std::string_view name) const {
  if (auto entry = entries_.find(name); entry != entries_.end()) return entry->second->size;
  std::error_code missing;
  uint64_t size = fs::file_size(concat(path_, '/', name), missing);
  return missing ? 0 : size;
}

Checked<std::vector<uint8_t>> ClassPathEntry::read(std::string_view name) const {
  if (!isJar()) return readFile(concat(path_, '/', name));
  auto entry = entries_.find(name);
  if (entry == entries_.end()) return Error{concat(path_, ": has no entry ", name)};
  return unpack(*entry->second, Zip::Excess::Ignore);
}

Checked<std::vector<uint8_t>> ClassPathEntry::unpack(const Zip::Entry& entry, Zip::Excess excess) const {
  std::string place = concat(path_, ": entry ", entry.name);
  if (entry.size > kMaxEntryBytes) return tooLarge(place);
  Checked<std::vector<uint8_t>> bytes = zip_->read(entry, excess);
  if (!bytes.ok()) return Error{concat(place, ": damaged (", bytes.error().message, ')')};
  return bytes;
}

} // namespace jaot
