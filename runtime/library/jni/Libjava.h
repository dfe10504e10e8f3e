// The JDK's libjava, which is the one native library that a VM may use before it is saved.
//
// A restored VM's classes are initialised, but its libjava is fresh and has cached no field or method IDs. So the
// natives that cache them are recorded while a snapshot is made, and run again when a process loads the library.
#pragma once

#include "runtime/model/Class.h"

namespace jaot::jni {

/// Opens the library on first use. That use is during start-up, before another thread can call into it.
Result<> loadLibjava();
/// Null if it has no such symbol.
void* findInLibjava(const char* symbol);

template <class Signature> Result<Signature*> libjavaFunction(const char* symbol) {
  TRY(loadLibjava());
  void* function = findInLibjava(symbol);
  if (!function) fatal(concat("this JDK's libjava has no ", symbol));
  return reinterpret_cast<Signature*>(function);
}

// These two end a build that would use other native code than is known to be safe there. In a run they do nothing.

/// Before any library but libjava is loaded.
void admitLibrary(std::string_view path);
/// Before the first call of a library's native method.
void admitNative(Method* method);

} // namespace jaot::jni
