// The library reads all of a module image through slices of one buffer, so that is where a packed one is unpacked.
#include "runtime/base/Options.h"
#include "runtime/java/Call.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/library/natives/Builtin.h"

namespace jaot {
namespace {

constinit KnownClass bufferClass{"java/nio/Buffer"}, byteBufferClass{"java/nio/ByteBuffer"};
constinit KnownField<int64_t> addressField{bufferClass, "address"};
constinit KnownMethod duplicate{byteBufferClass, "duplicate", "()Ljava/nio/ByteBuffer;"},
    clear{byteBufferClass, "clear", "()Ljava/nio/ByteBuffer;"},
    sliceOf{byteBufferClass, "slice", "(II)Ljava/nio/ByteBuffer;"};

Result<Object*> slice(Object* buffer, int32_t position, int32_t size) {
  Object* whole = TRY(callVirtual<Object*>(clear, TRY(callVirtual<Object*>(duplicate, buffer))));
  Object* part = TRY(callVirtual<Object*>(sliceOf, whole, position, size));
  bool isOurs = addressField.get(whole) == reinterpret_cast<int64_t>(host.moduleImage.data());
  if (isOurs && host.unpackModules && !host.unpackModules(host.moduleImage.subspan(position, size)))
    return throwNew("java/io/IOException", "this part of the JDK was left out; see --add-modules");
  return part;
}

constexpr Builtin kBuiltins[] = {builtin<slice>("slice")};
const BuiltinClass registration{"jdk/internal/jimage/BasicImageReader", kBuiltins};

} // namespace
} // namespace jaot
