// Executables have no reader of jars of their own, so this uses the JDK's libzip.
#include "runtime/tools/agents/BootSearch.h"

#include "runtime/base/Mutex.h"
#include "runtime/base/Options.h"
#include "runtime/tools/state/Library.h"

#include <filesystem>
#include <fstream>
#include <jni.h>

namespace jaot::jvmti {
namespace {

struct Place {
  std::string path;
  /// Null for a folder.
  void* jar;
};

constinit Mutex lock{"boot search"};
[[clang::no_destroy]] constinit std::vector<Place> places;
decltype(host.findBootClass) findEarlier = nullptr;

template <class Signature> Signature* zip(const char* name) { return reinterpret_cast<Signature*>(zipFunction(name)); }

std::optional<std::vector<uint8_t>> read(const Place& place, std::string file) {
  if (!place.jar) {
    std::ifstream stream(concat(place.path, '/', file), std::ios::binary);
    return stream ? std::optional(std::vector<uint8_t>(std::istreambuf_iterator<char>(stream), {})) : std::nullopt;
  }
  static auto* findEntry = zip<void*(void*, char*, jint*, jint*)>("ZIP_FindEntry");
  static auto* readEntry = zip<jboolean(void*, void*, uint8_t*, char*)>("ZIP_ReadEntry");
  jint size = 0, nameLength = 0;
  void* entry = findEntry(place.jar, file.data(), &size, &nameLength);
  if (!entry || size < 0) return std::nullopt;
  std::vector<uint8_t> bytes(size);
  std::string name(nameLength + 1, 0);
  return readEntry(place.jar, entry, bytes.data(), name.data()) ? std::optional(std::move(bytes)) : std::nullopt;
}

std::optional<BootClassFile> find(std::string_view module, std::string_view name) {
  if (std::optional<BootClassFile> file = findEarlier ? findEarlier(module, name) : std::nullopt;
      file || !module.empty())
    return file;
  std::lock_guard guard(lock);
  for (const Place& place : places)
    if (std::optional<std::vector<uint8_t>> bytes = read(place, concat(name, ".class")))
      return {{std::move(*bytes), place.path}};
  return std::nullopt;
}

} // namespace

bool appendToBootSearch(const std::string& path) {
  std::error_code error;
  Place place{std::filesystem::absolute(path, error)};
  if (!std::filesystem::is_directory(path, error)) {
    auto* open = zip<void*(const char*, char**)>("ZIP_Open");
    char* message = nullptr;
    if (open) place.jar = open(place.path.c_str(), &message);
    if (!place.jar) return false;
  }
  std::lock_guard guard(lock);
  if (places.empty()) {
    findEarlier = host.findBootClass;
    __atomic_store_n(&host.findBootClass, find, __ATOMIC_RELEASE);
  }
  places.push_back(std::move(place));
  return true;
}

} // namespace jaot::jvmti
