// The builtins that a build uses in place of the usual ones. A snapshot must be reproducible, and must hold nothing of
// the process that made it, so these give fixed answers or end the build.
#include "runtime/arch/Processor.h"
#include "runtime/base/SnapshotHooks.h"
#include "runtime/java/Arrays.h"
#include "runtime/java/Strings.h"
#include "runtime/library/jdk/Restore.h"
#include "runtime/library/jni/Libjava.h"
#include "runtime/library/jni/References.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/library/natives/SystemProps.h"

namespace jaot {
namespace {

constinit KnownClass raw{kRawPropertiesClass};

/// What a snapshot sees in place of its maker's platform, by the names of Raw's indices. No release has them all.
constexpr std::pair<std::string_view, std::string_view> kCanonicalPlatform[] = {
    {"display_language", "en"},
    {"format_language", "en"},
    {"file_encoding", "UTF-8"},
    {"native_encoding", "UTF-8"},
    {"sun_jnu_encoding", "UTF-8"},
    {"file_separator", "/"},
    {"line_separator", "\n"},
    {"path_separator", ":"},
    {"java_io_tmpdir", "/tmp"},
    {"os_arch", processor::kJavaName},
    {"os_name", "Linux"},
    {"os_version", "0"},
    {"sun_arch_data_model", "64"},
    {"sun_cpu_endian", "little"},
    {"sun_io_unicode_encoding", "UnicodeLittle"},
    {"user_dir", "/"},
    {"user_home", "/"},
    {"user_name", "?"},
};

int32_t rawConstant(std::string_view name) { return raw->mirror()->get<int32_t>(findKnownField(raw, name)->offset); }

Result<Array*> platformProperties() {
  // The real method also tells libjava how paths are encoded.
  auto* initializeEncoding = TRY(jni::libjavaFunction<void(JNIEnv*, const char*)>("InitializeEncoding"));
  jni::NativeFrame frame;
  TRY(frame.run([&] { initializeEncoding(frame.env(), "UTF-8"); }));
  Array* values = TRY(newArrayOf(known::string, rawConstant("FIXED_LENGTH")));
  for (auto [name, value] : kCanonicalPlatform)
    if (std::string index = concat('_', name, "_NDX"); raw->findField(index))
      values->setObjectAt(rawConstant(index), TRY(newString(value)));
  return values;
}

Result<Array*> vmProperties() {
  // A restore sets all the other options.
  auto properties = vmOptions.properties;
  std::erase_if(properties, [](const auto& property) { return !jdk::needsColdBoot(property.first); });
  return vmPropertiesOf({"/jdk", nullptr, ExecutionMode::Mixed, properties});
}

void refuseClock() { fatal("the clock may not be read while a snapshot is made"); }
void refuseModuleImage() { fatal("the module image may not be mapped while a snapshot is made"); }

/// ImmutableCollections salts its iteration order with this. Any value but zero will do; zero makes it read the clock.
constexpr int64_t kSalt = 0x6a61'6f74;

constexpr Builtin kVm[] = {builtin<refuseClock>("getNanoTimeAdjustment")};
constexpr Builtin kPerf[] = {builtin<always<int64_t{0}>>("highResCounter")};
constexpr Builtin kCds[] = {builtin<always<kSalt>>("getRandomSeedForDumping")};
constexpr Builtin kFileDescriptor[] = {builtin<always<false>>("getAppend")};
constexpr Builtin kImageBuffer[] = {builtin<refuseModuleImage>("getNativeMap")};
constexpr Builtin kRaw[] = {builtin<vmProperties>("vmProperties"), builtin<platformProperties>("platformProperties")};

void replaceBuiltins() {
  [[maybe_unused]] static const BuiltinClass registrations[] = {
      {"jdk/internal/misc/VM", kVm},
      {"jdk/internal/perf/Perf", kPerf},
      {"jdk/internal/misc/CDS", kCds},
      {"java/io/FileDescriptor", kFileDescriptor},
      {"jdk/internal/jimage/NativeImageBuffer", kImageBuffer},
      {kRawPropertiesClass, kRaw},
  };
}
const SnapshotHook useBuildBuiltins{SnapshotEvent::BuildStarts, replaceBuiltins};

} // namespace
} // namespace jaot
