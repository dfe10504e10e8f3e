// After its header, an image has a perfect hash table from names to locations, the locations, their strings, and
// the resources. A resource is named "/module/path", and "/packages/java.lang" lists the modules with that package.
#include "frontend/image/ModuleImage.h"

#include "frontend/classfile/Descriptor.h"

#include <array>
#include <cstring>

namespace jaot {
namespace {

constexpr uint32_t kMagic = 0xcafedada, kVersion = 0x10000, kHashMultiplier = 0x01000193;

struct Header {
  uint32_t magic, version, flags, resourceCount, tableLength, locationsSize, stringsSize;

  size_t redirects() const { return sizeof(Header); }
  size_t offsets() const { return redirects() + size_t{4} * tableLength; }
  size_t locations() const { return offsets() + size_t{4} * tableLength; }
  size_t strings() const { return locations() + locationsSize; }
  size_t resources() const { return strings() + stringsSize; }
};

enum Field : uint8_t { End, Module, Parent, Base, Extension, Offset, CompressedSize, Size, FieldCount };
using Location = std::array<uint64_t, FieldCount>;

template <class T> T readNative(Bytes bytes, size_t offset) {
  T value;
  std::memcpy(&value, &bytes[offset], sizeof value);
  return value;
}

uint32_t hashName(std::string_view name, uint32_t seed) {
  for (unsigned char c : name) seed = seed * kHashMultiplier ^ c;
  return seed & 0x7fffffff;
}

class Index {
public:
  explicit Index(Bytes image) : image_(image), header_(readNative<Header>(image, 0)) {}

  std::string_view string(uint64_t offset) const {
    if (offset >= header_.stringsSize) return {};
    const char* text = reinterpret_cast<const char*>(&image_[header_.strings() + offset]);
    return {text, strnlen(text, header_.stringsSize - offset)};
  }

  std::optional<Location> locate(std::string_view name) const {
    size_t length = header_.tableLength;
    auto redirect = readNative<int32_t>(image_, header_.redirects() + 4 * (hashName(name, kHashMultiplier) % length));
    size_t slot = redirect < 0 ? -1 - redirect : hashName(name, redirect) % length;
    if (redirect == 0 || slot >= length) return {};
    Location location = locationAt(readNative<uint32_t>(image_, header_.offsets() + 4 * slot));
    if (!isNamed(location, name)) return {};
    return location;
  }

  std::optional<Bytes> contentsOf(const Location& location) const {
    if (location[CompressedSize]) return {};
    Bytes resources = image_.subspan(header_.resources());
    if (location[Offset] > resources.size() || location[Size] > resources.size() - location[Offset]) return {};
    return resources.subspan(location[Offset], location[Size]);
  }

  std::optional<Bytes> contentsOf(std::string_view name) const {
    std::optional<Location> location = locate(name);
    return location ? contentsOf(*location) : std::nullopt;
  }

  void forEachLocation(FunctionRef<void(const Location&)> visit) const {
    for (size_t slot = 0; slot < header_.tableLength; slot++)
      visit(locationAt(readNative<uint32_t>(image_, header_.offsets() + 4 * slot)));
  }

private:
  /// Each field is a byte with its kind and width, and then a big-endian value.
  Location locationAt(size_t at) const {
    Bytes locations = image_.subspan(header_.locations(), header_.locationsSize);
    Location location{};
    while (at < locations.size()) {
      unsigned field = locations[at] >> 3, width = (locations[at] & 7) + 1;
      if (field == End || field >= FieldCount || ++at + width > locations.size()) break;
      while (width--) location[field] = location[field] << 8 | locations[at++];
    }
    return location;
  }

  bool isNamed(const Location& location, std::string_view name) const {
    auto take = [&](std::string_view part) {
      if (!name.starts_with(part)) return false;
      name.remove_prefix(part.size());
      return true;
    };
    auto takeField = [&](std::string_view before, Field field, std::string_view after) {
      std::string_view part = string(location[field]);
      return part.empty() || (take(before) && take(part) && take(after));
    };
    return takeField("/", Module, "/") && takeField("", Parent, "/") && takeField("", Base, "") &&
           takeField(".", Extension, "") && name.empty();
  }

  Bytes image_;
  Header header_;
};

} // namespace

Checked<ModuleImage> ModuleImage::open(Bytes bytes, Unpacker unpack) {
  if (unpack) unpack(bytes.first(sizeof(Header)));
  if (bytes.size() < sizeof(Header) || readNative<uint32_t>(bytes, 0) != kMagic) return Error{"not a module image"};
  auto header = readNative<Header>(bytes, 0);
  if (header.version != kVersion)
    return Error{concat("unsupported module image version ", header.version >> 16, '.', header.version & 0xffff)};
  if (header.tableLength == 0 || header.resources() > bytes.size()) return Error{"truncated module image"};
  std::optional<Location> object = Index(bytes).locate("/java.base/java/lang/Object.class");
  if (object && (*object)[CompressedSize])
    return Error{"compressed module images (jlink --compress) are not supported"};
  ModuleImage image;
  image.bytes_ = bytes;
  image.unpack_ = unpack;
  return image;
}

std::optional<Bytes> ModuleImage::read(std::string_view name) const {
  std::optional<Bytes> contents = Index(bytes_).contentsOf(name);
  return contents && (!unpack_ || unpack_(*contents)) ? contents : std::nullopt;
}

std::string_view ModuleImage::moduleOfPackage(std::string_view package) const {
  Index index(bytes_);
  Bytes modules = read("/packages/" + dottedName(package)).value_or(Bytes{});
  // Each entry says whether the module has only subpackages there, and then names the module.
  for (size_t at = 0; at + 8 <= modules.size(); at += 8)
    if (!readNative<uint32_t>(modules, at)) return index.string(readNative<uint32_t>(modules, at + 4));
  return {};
}

std::optional<Bytes> ModuleImage::find(std::string_view module, std::string_view path) const {
  return read(concat('/', module, '/', path));
}

std::optional<Bytes> ModuleImage::placeOf(std::string_view module, std::string_view path) const {
  return Index(bytes_).contentsOf(concat('/', module, '/', path));
}

void ModuleImage::forEachClass(FunctionRef<void(std::string_view, const std::string&)> visit) const {
  forEachResource([&](const Resource& each) {
    if (each.extension == "class" && !each.folder.empty()) visit(each.module, concat(each.folder, '/', each.name));
  });
}

void ModuleImage::forEachResource(FunctionRef<void(const Resource&)> visit) const {
  Index index(bytes_);
  index.forEachLocation([&](const Location& location) {
    if (std::optional<Bytes> contents = index.contentsOf(location))
      visit({index.string(location[Module]), index.string(location[Parent]), index.string(location[Base]),
             index.string(location[Extension]), *contents});
  });
}

} // namespace jaot
