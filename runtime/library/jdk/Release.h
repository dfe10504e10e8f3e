// What the VM knows about the insides of the class library. Whatever differs between releases belongs in this folder.
#pragma once

#include "runtime/base/ReleaseTraits.h"
#include "runtime/model/Class.h"

namespace jaot::jdk {

/// The fields that the VM adds to a boot class.
std::vector<MemberInfo> injectedFields(std::string_view className);
/// Notes what is special about a boot class, before its fields are laid out.
void classify(Class* klass);
/// Whether the VM runs a builtin in place of this method's bytecode.
bool isReplacedByBuiltin(std::string_view className, std::string_view methodName);
void applyAnnotation(Method& method, std::string_view type);
void applyAnnotation(Field& field, std::string_view type);
/// Whether compiled code must read this field anew each time, although it is not volatile.
bool isReadAnew(const Field& field);

/// Whether a class's bootstrap methods only generate code, so that a build may run them.
bool isPureBootstrap(std::string_view className);
/// Whether a dynamic constant that calls a method of this class only describes something, as a switch's labels do.
bool isPureFactory(std::string_view className);
inline constinit bool isPrelinking = false;
/// Whether a class's initialiser may run while a snapshot is made.
bool mayInitializeInSnapshot(const Class* klass);

/// Takes the class library through its start-up phases, on the main thread.
Result<> boot();
/// Does ahead of time what most programs would do as they start.
Result<> warmUp();

/// Brings a restored library in line with this process.
Result<> restore();
/// Whether `restore` puts right everything that was computed from this property.
bool hasFixUp(std::string_view property);
/// Whether the platform gives this property a value of its own in each process.
bool variesByProcess(std::string_view property);
/// Whether booting uses this property in a way that no record of reads would show.
bool needsColdBoot(std::string_view property);
/// Whether a restore rewrites this final field.
bool isRewritten(const Field& field);
/// The system property that this call reads, or null.
Object* propertyReadBy(const Method* method, const Slot* arguments);

} // namespace jaot::jdk
