#include "frontend/jar/ClassPath.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <strings.h>
#include <zip.h>

namespace jaot {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<FILE, int (*)(FILE*)>;

constexpr std::string_view kVersions = "META-INF/versions/";
constexpr unsigned kOldestVersionedRelease = 8;

File openFile(const std::string& path) { return {std::fopen(path.c_str(), "rbe"), std::fclose}; }

Error systemError(const std::string& path) { return {concat(path, ": ", std::strerror(errno))}; }

uint64_t readLittle(std::string_view bytes, size_t at, unsigned width) {
  uint64_t value = 0;
  while (width--) value = value << 8 | static_cast<uint8_t>(bytes[at + width]);
  return value;
}

/// How many bytes precede the zip, such as a launch script: the difference between where the central directory is
/// and where the end record says that it is.
uint64_t prefixLength(FILE* file, uint64_t size) {
  constexpr size_t kEndSize = 22, kLocatorSize = 20, kEnd64Size = 56, kMaxComment = 0xffff;
  std::string tail(std::min<uint64_t>(size, kEnd64Size + kLocatorSize + kEndSize + kMaxComment), 0);
  uint64_t tailStart = size - tail.size();
  if (tail.size() < kEndSize || fseeko(file, tailStart, SEEK_SET) || !std::fread(tail.data(), tail.size(), 1, file))
    return 0;
  size_t end = tail.rfind("PK\5\6", tail.size() - kEndSize);
  if (end == std::string::npos) return 0;
  uint64_t claimed = readLittle(tail, end + 12, 4) + readLittle(tail, end + 16, 4);
  if (end >= kLocatorSize + kEnd64Size && tail.compare(end - kLocatorSize, 4, "PK\6\7") == 0) {
    claimed = readLittle(tail, end - kLocatorSize + 8, 8);
    end -= kLocatorSize + kEnd64Size;
  }
  return tailStart + end > claimed ? tailStart + end - claimed : 0;
}

Checked<zip_t*> openArchive(const std::string& path) {
  File file = openFile(path);
  if (!file || fseeko(file.get(), 0, SEEK_END)) return systemError(path);
  uint64_t size = ftello(file.get()), start = prefixLength(file.get(), size);
  if (size == 0) return Error{concat(path, ": not a jar (the file is empty)")};
  zip_error_t error;
  zip_error_init(&error);
  zip_source_t* source = zip_source_file_create(path.c_str(), start, size - start, &error);
  zip_t* archive = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr;
  Error failure{concat(path, ": not a jar, or a truncated or damaged one (", zip_error_strerror(&error), ')')};
  zip_error_fini(&error);
  if (archive) return archive;
  zip_source_free(source);
  return failure;
}

bool isSignatureFile(const std::string& name) {
  return name.size() > 12 && !strncasecmp(name.c_str(), "META-INF/", 9) && name.find('/', 9) == std::string::npos &&
         !strcasecmp(name.c_str() + name.size() - 3, ".SF");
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

Checked<std::vector<uint8_t>> unpack(zip_t* archive, uint64_t index, const std::string& place) {
  zip_stat_t status;
  std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> entry(zip_fopen_index(archive, index, 0), zip_fclose);
  if (!entry || zip_stat_index(archive, index, 0, &status)) return Error{concat(place, ": ", zip_strerror(archive))};
  if (status.size > kMaxEntryBytes) return tooLarge(place);
  // Asking for a byte too many reaches the checksum, and shows an entry that is longer than it claims.
  std::vector<uint8_t> bytes(status.size + 1);
  size_t filled = 0;
  while (filled < bytes.size()) {
    zip_int64_t count = zip_fread(entry.get(), bytes.data() + filled, bytes.size() - filled);
    if (count < 0) return Error{concat(place, ": damaged (", zip_file_strerror(entry.get()), ')')};
    if (count == 0) break;
    filled += count;
  }
  if (filled != status.size) return Error{concat(place, ": damaged (its size is not the recorded one)")};
  bytes.pop_back();
  return bytes;
}

} // namespace

Checked<ClassPathEntry> ClassPathEntry::open(const std::string& path, unsigned release) {
  ClassPathEntry entry;
  entry.path_ = path;
  std::error_code error;
  fs::file_status status = fs::status(path, error);
  if (error) return Error{concat(path, ": ", error.message())};
  if (fs::is_directory(status)) return entry;
  if (!fs::is_regular_file(status)) return Error{concat(path, ": neither a jar nor a folder")};
  TRY(entry.openJar(release));
  return entry;
}

Checked<> ClassPathEntry::openJar(unsigned release) {
  archive_.reset(TRY(openArchive(path_)), zip_discard);
  std::string manifestName;
  zip_int64_t count = zip_get_num_entries(archive_.get(), 0);
  for (zip_int64_t index = 0; index < count; index++) {
    const char* name = zip_get_name(archive_.get(), index, ZIP_FL_ENC_RAW);
    if (!name) return Error{concat(path_, ": ", zip_strerror(archive_.get()))};
    // Of two entries with one name, Java finds the later.
    entries_[name] = index;
    isSigned_ |= isSignatureFile(name);
    if (!strcasecmp(name, "META-INF/MANIFEST.MF")) manifestName = name;
  }
  if (manifestName.empty()) return {};
  std::vector<uint8_t> text = TRY(read(manifestName));
  Checked<Manifest> manifest = Manifest::parse({reinterpret_cast<const char*>(text.data()), text.size()});
  if (!manifest.ok()) return Error{concat(path_, ": ", manifest.error().message)};
  if (manifest->isMultiRelease()) selectVersions(release);
  manifest_ = manifest.take();
  return {};
}

void ClassPathEntry::selectVersions(unsigned release) {
  for (unsigned version = kOldestVersionedRelease; release > kOldestVersionedRelease && version <= release; version++) {
    std::string folder = concat(kVersions, version, '/');
    for (auto entry = entries_.lower_bound(folder); entry != entries_.end() && entry->first.starts_with(folder);
         ++entry) {
      std::string name = entry->first.substr(folder.size());
      if (!name.empty() && !name.starts_with("META-INF/")) entries_[name] = entry->second;
    }
  }
}

Checked<std::vector<std::string>> ClassPathEntry::classNames() const {
  std::vector<std::string> names;
  auto add = [&](std::string_view file) {
    constexpr std::string_view kSuffix = ".class";
    if (file.ends_with(kSuffix) && !file.starts_with("META-INF/") && file != "module-info.class")
      names.emplace_back(file.substr(0, file.size() - kSuffix.size()));
  };
  for (const auto& [name, index] : entries_) add(name);
  if (!isJar()) {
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
  std::vector<std::string> names;
  names.reserve(entries_.size());
  for (const auto& [name, index] : entries_) names.push_back(name);
  return names;
}

bool ClassPathEntry::contains(std::string_view name) const {
  std::error_code missing;
  return isJar() ? entries_.contains(name) : fs::is_regular_file(concat(path_, '/', name), missing);
}

Checked<std::vector<uint8_t>> ClassPathEntry::read(std::string_view name) const {
  if (!isJar()) return readFile(concat(path_, '/', name));
  auto entry = entries_.find(name);
  if (entry == entries_.end()) return Error{concat(path_, ": has no entry ", name)};
  return unpack(archive_.get(), entry->second, concat(path_, ": entry ", name));
}

} // namespace jaot
