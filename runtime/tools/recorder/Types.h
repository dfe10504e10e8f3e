// The types of a recording. Each release of the JDK numbers them, and chooses their fields, so the VM gives values by
// name and lays them out as the library's own description says.
#pragma once

#include "frontend/support/ByteWriter.h"
#include "runtime/base/Mutex.h"

#include <variant>

namespace jaot::recorder {

/// Guards the types, the constants and the events that have not been written yet.
inline constinit Mutex dataLock{"flight recorder"};

/// Of a type that the JDK defines; -1 if there is none.
int64_t typeIdOf(std::string_view name);

struct Type {
  struct Field {
    std::string name;
    const Type* type;
    /// Whether it holds the key of a constant, and not the value.
    bool isConstant, isArray;
  };
  int64_t id = 0;
  std::string name;
  std::vector<Field> fields;
};

/// Takes what the library has serialised for the metadata event.
void learnTypes(Bytes description);
/// Null until then, or if this release lacks it.
const Type* findType(std::string_view name);

struct Value;
/// A field that is left out is zero, and one that the type lacks is ignored.
using Record = std::vector<std::pair<std::string_view, Value>>;

/// A number may be the key of a constant. A text may stand for a constant that has nothing else.
struct Value : std::variant<int64_t, double, std::string, std::vector<Record>> {
  Value(std::integral auto number) : variant(static_cast<int64_t>(number)) {}
  Value(double number) : variant(number) {}
  Value(std::convertible_to<std::string_view> auto const& text) : variant(std::string(text)) {}
  Value(std::vector<Record> records) : variant(std::move(records)) {}
};

/// Adds the format's compressed integers.
struct Encoder : ByteWriter {
  Encoder& integer(int64_t value);
  /// Modified UTF-8.
  Encoder& text(std::string_view value);
  Encoder& record(const Type& type, const Record& values);
  /// An event, with its size in front.
  Encoder& event(const Encoder& body);
};

} // namespace jaot::recorder
