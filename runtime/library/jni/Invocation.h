#pragma once

#include <atomic>
#include <jni.h>

namespace jaot::jni {

/// What JNI_GetCreatedJavaVMs reports. There is none before a host creates it, nor after `shutDownVm`.
inline constinit std::atomic<bool> vmExists = true;

/// Shuts the class library down, as `jdk::shutDown` does. Native code then finds no VM.
void shutDownVm();

/// Serves GetEnv for the versions of JVMTI, which start with the hexadecimal digit 3. It is set before `main`.
inline constinit jint (*getToolInterface)(void** env, jint version) = nullptr;

} // namespace jaot::jni
