#pragma once

#include <atomic>

namespace jaot::jni {

/// What JNI_GetCreatedJavaVMs reports. There is none before a host creates it, nor after `shutDownVm`.
inline constinit std::atomic<bool> vmExists = true;

} // namespace jaot::jni
