// What any layer may need of those above it: to throw, to run Java code or a native method, and to load or initialise a
// class. These are the only functions that are declared in one layer and defined in a later one, apart from those of
// Root.h.
#pragma once

#include "runtime/model/Class.h"

namespace jaot {

// java/Exceptions.cpp

/// Throws a new instance of a boot class ("java/lang/InternalError"). An empty message is a null one.
Thrown throwNew(std::string_view className, std::string_view message = {}, Object* cause = nullptr);

Thrown throwNegativeArraySize(int32_t length);
/// These two run no Java code. Where the heap has no room they throw an instance made at boot.
Thrown throwStackOverflow();
Thrown throwOutOfMemory(std::string_view message);

// execution/Call.cpp

/// Calls exactly this method, with `argumentSlots` slots. It does not initialise the holder.
Result<Slot> invoke(Method* method, const Slot* arguments);
/// The same on behalf of an instruction. A continuation may yield within it, and go on in another thread.
/// The caller's C++ frames must hold no reference meanwhile: see StackRoots.h.
Result<Slot> invokeFromJava(Method* method, const Slot* arguments);

// execution/Allocation.cpp

/// Hands a new object to java.lang.ref.Finalizer.
Result<> registerFinalizer(Object* object);

// library/natives/Builtin.cpp

/// Calls a native method's builtin, or else a library's function. The caller has recorded its frame and taken its lock.
Result<Slot> callNative(Method* method, const Slot* arguments);

// library/jni/NativeCall.cpp

/// The whole of a call from compiled code to a library's function that takes only registers: see NativeBindings.h.
Result<Slot> callWithRegisters(Method* method, void* function, unsigned references, const uint64_t* integers,
                               const uint64_t* floats);

// linking/Initialization.cpp

Result<> runInitialization(Class* klass);

inline Result<> initializeClass(Class* klass) {
  if (klass->isInitialized()) [[likely]]
    return {};
  return runInitialization(klass);
}

// linking/Loading.cpp and ArrayClasses.cpp

Loader* bootLoader();
/// Loads a class or array class by its internal name. An absent one is a NoClassDefFoundError.
Result<Class*> loadClass(Loader* loader, std::string_view name);
/// Loads a class only where no program could tell: no Java code runs, and a failure gives null. May collect garbage.
Class* loadClassSpeculatively(Loader* loader, std::string_view name);

Class* primitiveClass(BasicType type);
Class* primitiveArrayClass(BasicType element);
Result<Class*> arrayClassOf(Class* component);

} // namespace jaot
