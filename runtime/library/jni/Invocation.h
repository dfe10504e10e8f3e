#pragma once

#include <atomic>

namespace jaot::jni {

/// What JNI_GetCreatedJavaVMs reports. There is none before a host creates it, nor after `shutDownVm`.
inline constinit std::atomic<bool> vmExists = true;

/// Shuts the class library down, as `jdk::shutDown` does. Native code then finds no VM.
void shutDownVm();

} // namespace jaot::jni
