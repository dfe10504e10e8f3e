#pragma once

#include <atomic>

namespace jaot::jni {

/// What JNI_GetCreatedJavaVMs reports. Only where another program hosts the VM is there a time without one.
inline constinit std::atomic<bool> vmExists = true;

} // namespace jaot::jni
