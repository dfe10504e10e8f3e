#include "runtime/tools/recorder/Types.h"

#include "frontend/image/ModuleImage.h"
#include "frontend/support/ByteReader.h"
#include "frontend/support/Text.h"
#include "runtime/base/ReleaseTraits.h"
#include "runtime/base/Utf8.h"
#include "runtime/tools/recorder/Constants.h"
#include "runtime/tools/recorder/Recorder.h"

#include <algorithm>
#include <map>

namespace jaot::recorder {
namespace {

constexpr unsigned kDigitBits = 7, kDigitMask = 0x7f, kMore = 0x80;
enum TextEncoding : uint8_t { kNull = 0, kEmpty = 1, kUtf8 = 3 };

/// The file is a DataOutputStream's: see jdk.jfr.internal.MetadataLoader, which reads the same.
std::map<std::string_view, int64_t> readTypeIds() {
  Checked<ModuleImage> image = ModuleImage::open(host.moduleImage, host.unpackModules);
  ByteReader reader(image->find(kModule, "jdk/jfr/internal/types/metadata.bin").value_or(Bytes()));
  // It skips a text for each 't', and a flag for each 'f'.
  auto skip = [&](std::string_view layout) {
    for (char kind : layout) reader.skip(kind == 't' ? reader.u2() : 1);
  };
  std::map<std::string_view, int64_t> ids;
  for (uint32_t types = reader.u4(); types && !reader.truncated(); --types) {
    for (uint32_t fields = reader.u4(); fields; --fields) skip("ttttffftttf");
    size_t length = reader.u2();
    std::string_view name = textOf({reader.position(), length});
    reader.skip(length);
    skip(jdk::traits().recorderTypesHaveLevels ? "tttffftfft" : "tttffftff");
    skip(jdk::traits().recorderTypesHide ? "ff" : "f");
    reader.u4();
    ids[name] = reader.u4();
    skip("ff");
  }
  if (reader.truncated() || reader.remaining()) fatal("this JDK's flight recorder has metadata of an unknown layout");
  return ids;
}

[[clang::no_destroy]] std::map<int64_t, Type> typesById;
[[clang::no_destroy]] std::map<std::string_view, const Type*> typesByName;

/// A table of texts, and then a tree of elements with attributes.
class DescriptionReader {
public:
  explicit DescriptionReader(Bytes bytes) : reader_(bytes), texts_(integer()) {
    for (std::string& text : texts_)
      // Only the names matter here, which are ASCII.
      for (size_t length = reader_.u1() == kNull ? 0 : integer(); length; --length)
        text += static_cast<char>(integer());
  }

  void readElement(Type* holder) {
    std::string_view kind = text();
    std::map<std::string_view, std::string_view> attributes;
    for (size_t count = integer(); count; --count) {
      std::string_view key = text();
      attributes[key] = text();
    }
    int64_t id = 0;
    parseNumber(attributes[kind == "class" ? "id" : "class"], id);
    if (kind == "field")
      holder->fields.push_back({std::string(attributes["name"]), &typesById[id], attributes["constantPool"] == "true",
                                attributes["dimension"] == "1"});
    if (kind == "class") {
      holder = &(typesById[id] = {id, std::string(attributes["name"])});
      typesByName[holder->name] = holder;
    }
    for (size_t count = integer(); count; --count) readElement(holder);
  }

private:
  size_t integer() {
    size_t value = 0;
    for (unsigned shift = 0, digit = kMore; digit & kMore; shift += kDigitBits) {
      digit = reader_.u1();
      value |= size_t{digit & kDigitMask} << shift;
    }
    return value;
  }

  std::string_view text() { return texts_.at(integer()); }

  ByteReader reader_;
  std::vector<std::string> texts_;
};

void addSingle(Encoder& out, const Type::Field& field, const Value& value) {
  const std::string& type = field.type->name;
  const auto* text = std::get_if<std::string>(&value);
  const auto* records = std::get_if<std::vector<Record>>(&value);
  int64_t number = std::holds_alternative<int64_t>(value) ? std::get<int64_t>(value) : 0;
  double real = std::holds_alternative<double>(value) ? std::get<double>(value) : 0;
  if (field.isConstant)
    out.integer(text ? constants::keyOf(*field.type, {{field.type->fields[0].name, *text}}) : number);
  else if (type == "java.lang.String")
    text ? out.text(*text) : out.u1(kNull);
  else if (type == "boolean" || type == "byte")
    out.u1(number);
  else if (type == "float")
    out.u4(std::bit_cast<uint32_t>(static_cast<float>(real)));
  else if (type == "double")
    out.u8(std::bit_cast<uint64_t>(real));
  else if (field.type->fields.empty())
    out.integer(number);
  else
    out.record(*field.type, records ? records->front() : Record());
}

} // namespace

int64_t typeIdOf(std::string_view name) {
  [[clang::no_destroy]] static const std::map<std::string_view, int64_t> ids = readTypeIds();
  auto found = ids.find(name);
  return found == ids.end() ? -1 : found->second;
}

void learnTypes(Bytes description) {
  ASSERT(dataLock.isHeld());
  // Later ones only add the program's events.
  if (typesById.empty()) DescriptionReader(description).readElement(nullptr);
}

const Type* findType(std::string_view name) {
  ASSERT(dataLock.isHeld());
  auto found = typesByName.find(name);
  return found == typesByName.end() ? nullptr : found->second;
}

Encoder& Encoder::integer(int64_t value) {
  auto bits = static_cast<uint64_t>(value);
  // The ninth byte has eight bits.
  for (size_t count = 0; bits > kDigitMask && count < sizeof bits; ++count, bits >>= kDigitBits) u1(bits | kMore);
  return u1(bits), *this;
}

Encoder& Encoder::text(std::string_view value) {
  if (value.empty()) return u1(kEmpty), *this;
  std::string standard = standardUtf8(value);
  u1(kUtf8);
  return integer(std::ssize(standard)).add(bytesOf(standard)), *this;
}

Encoder& Encoder::record(const Type& type, const Record& values) {
  static const Value kZero = 0;
  for (const Type::Field& field : type.fields) {
    auto found = std::ranges::find(values, field.name, &Record::value_type::first);
    const Value& value = found == values.end() ? kZero : found->second;
    if (!field.isArray) {
      addSingle(*this, field, value);
    } else if (const auto* elements = std::get_if<std::vector<Record>>(&value)) {
      integer(std::ssize(*elements));
      for (const Record& element : *elements) record(*field.type, element);
    } else {
      integer(0);
    }
  }
  return *this;
}

Encoder& Encoder::event(const Encoder& body) {
  // The size counts itself, so it is padded to a known length.
  size_t length = body.bytes.size() < kDigitMask ? 1 : 4, size = length + body.bytes.size();
  for (; length; size >>= kDigitBits) u1((size & kDigitMask) | (--length ? kMore : 0));
  return add(body.bytes), *this;
}

} // namespace jaot::recorder
