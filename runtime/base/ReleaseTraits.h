// How the supported releases of the JDK differ, as far as the rest of the VM must know. Natives that only some
// releases have need no entry: each is bound by its name and descriptor.
#pragma once

#include "runtime/base/Options.h"

namespace jaot::jdk {

/// Whether `main` may be an instance method, or take no arguments.
enum class FlexibleMain : uint8_t { Never, InPreview, Always };

struct Traits {
  unsigned release;
  int32_t jniVersion;
  /// The main class of `java Source.java`.
  std::string_view sourceLauncher;
  /// The descriptor of the constructor behind JNI's NewDirectByteBuffer.
  std::string_view directBufferConstructor;
  /// The fields of File for its FileSystem, and of System for the first standard error.
  std::string_view fileSystemField, initialErrorField;
  /// What comes before "out.encoding" in the name of that property.
  std::string_view streamPropertyPrefix;
  /// The static field in which a class of the flight recorder's events keeps its settings.
  std::string_view eventField = "eventConfiguration", eventFieldType = "Ljdk/jfr/internal/event/EventConfiguration;";
  /// Whether StaticProperty, and no longer the FileSystem, keeps java.home and the other properties of a process.
  bool centralizesProperties = false;
  FlexibleMain flexibleMain = FlexibleMain::Never;
  bool hasPatternSwitches = false;
  /// Whether linkCallSite and linkDynamicConstant take the index of the constant.
  bool bootstrapsTakeIndex = false;
  /// With these come Thread.FieldHolder, and thread groups that do not list their threads.
  bool hasVirtualThreads = false;
  /// The identifier of the first thread after the main one.
  int64_t firstThreadId = 0;
  /// Whether a virtual thread stays on its carrier while it holds a monitor, or leaves it even to wait for one.
  bool monitorsPin = false, monitorsUnmount = false;
  /// Whether the VM writes a class's modifiers into its mirror, and a method's holder into its ResolvedMethodName.
  bool describesInFields = false;
  /// Whether a stack walk fills ClassFrameInfo, and is told how many frames were filled.
  bool walksClassFrames = false;
  /// Whether ClassLoader.findNative checks that a module may use native code.
  bool checksNativeAccess = false;
  bool namesTypeOfMissingField = false;
  /// Whether -XX:+ExitOnOutOfMemoryError ends the process without C's `exit`.
  bool skipsExitHandlersOnOutOfMemory = false;
  /// Whether loading an agent into a running VM prints a warning.
  bool warnsOfLateAgents = false;
  /// Whether each type in the flight recorder's metadata.bin says if it is internal, and whether it has a level.
  bool recorderTypesHide = false, recorderTypesHaveLevels = false;
};

constexpr std::string_view kOldSourceLauncher = "jdk.compiler/com.sun.tools.javac.launcher.Main";

constexpr Traits kReleases[] = {
    {.release = 17,
     .jniVersion = 0xa'0000,
     .sourceLauncher = kOldSourceLauncher,
     .directBufferConstructor = "(JI)V",
     .fileSystemField = "fs",
     .initialErrorField = "initialErrStream",
     .streamPropertyPrefix = "sun.std",
     .eventField = "eventHandler",
     .eventFieldType = "Ljdk/jfr/internal/handlers/EventHandler;",
     .bootstrapsTakeIndex = true},
    {.release = 21,
     .jniVersion = 0x15'0000,
     .sourceLauncher = kOldSourceLauncher,
     .directBufferConstructor = "(JJ)V",
     .fileSystemField = "FS",
     .initialErrorField = "initialErrStream",
     .streamPropertyPrefix = "std",
     .centralizesProperties = true,
     .flexibleMain = FlexibleMain::InPreview,
     .hasPatternSwitches = true,
     .hasVirtualThreads = true,
     .firstThreadId = 2,
     .monitorsPin = true,
     .namesTypeOfMissingField = true,
     .skipsExitHandlersOnOutOfMemory = true,
     .warnsOfLateAgents = true,
     .recorderTypesHide = true},
    {.release = 25,
     .jniVersion = 0x18'0000,
     .sourceLauncher = "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher",
     .directBufferConstructor = "(JJ)V",
     .fileSystemField = "FS",
     .initialErrorField = "initialErr",
     .streamPropertyPrefix = "std",
     .centralizesProperties = true,
     .flexibleMain = FlexibleMain::Always,
     .hasPatternSwitches = true,
     .hasVirtualThreads = true,
     .firstThreadId = 4,
     .monitorsUnmount = true,
     .describesInFields = true,
     .walksClassFrames = true,
     .checksNativeAccess = true,
     .namesTypeOfMissingField = true,
     .skipsExitHandlersOnOutOfMemory = true,
     .warnsOfLateAgents = true,
     .recorderTypesHide = true,
     .recorderTypesHaveLevels = true},
};

/// Null if the release is not supported.
constexpr const Traits* traitsOf(unsigned release) {
  for (const Traits& traits : kReleases)
    if (traits.release == release) return &traits;
  return nullptr;
}

inline const Traits& traits() { return *traitsOf(host.release); }

/// A class file's major version is its release plus this.
constexpr unsigned kClassVersionOffset = 44;
inline uint16_t newestClassVersion() { return host.release + kClassVersionOffset; }

} // namespace jaot::jdk
