// The steps of making a Class, and the library's own loaders. Most users want only Loading.h.
#pragma once

#include "runtime/linking/Loading.h"

#include <atomic>

namespace jaot {

/// Builds a class from its bytes, loading its supertypes. No loader knows it yet. A class that fails a check allocates
/// no metadata. `isFromImage` says that it comes from the JDK, and so needs neither format checks nor verification.
Result<Class*> deriveClass(const Definition& definition, bool isFromImage);
/// If not null, this is told of each class file that cannot be parsed, before the error is thrown.
inline constinit std::atomic<void (*)(std::string_view name, Bytes bytes)> onUnparsedClass = nullptr;
/// Enters a derived class in its loader's table, and returns it. If the name is taken, it returns the earlier class.
Class* registerClass(Class* klass);
/// The same for one that a build has listed already.
Class* registerAdopted(Class* klass);
/// For a class whose name its loader has already given to another.
Thrown throwDuplicate(Class* klass);
/// Takes classes that no Java code has seen out of a loader's table.
void forgetClasses(Loader* loader, FunctionRef<bool(const Class*)> isForgotten);
/// Adds a class that is in no loader's table to those that `forEachClass` visits.
void listClass(Class* klass);

/// A zeroed Class with a virtual table of this length, and with the depth and display of a subclass of `super`.
Class* allocateClass(Loader* loader, MetadataOwner* owner, Class* super, size_t vtableLength);
/// Fills what follows from a method's descriptor and flags.
void describeMethod(Method& method, Arena& arena);

/// Copies the `bytes` that `file` was parsed from, makes `file` point there, and makes its run-time constant pool.
RuntimePool* copyClassFile(ClassFile& file, Bytes bytes, Arena& arena);
/// Makes the file the class's present one, as far as it is not about members.
void useClassFile(Class* klass, const ClassFile& file, RuntimePool* constants, size_t size);
std::span<CallSite> makeCallSites(const Code& code, Arena& arena);
void layOutInstanceFields(Class* klass);
/// Lays out the static fields, and makes the mirror that holds them.
Result<> createMirror(Class* klass, Object* classData = nullptr);
/// Copies the class's loader and module to its mirror.
void setLoaderInMirror(Class* klass);
/// Loads java.lang.Class, and gives mirrors to the classes that had to come before it.
Result<> bootstrapClasses();
Result<> createPrimitiveClasses();

// The methods' holder does not exist yet for these two, so its loader and name are passed.
Result<> checkFinalMethods(Class* super, std::span<const MethodInfo> methods, Loader* loader,
                           std::string_view className);
/// Gives the methods their table indices.
std::vector<Method*> buildVirtualTable(Class* super, std::span<Method> methods, Loader* loader,
                                       std::string_view className);

Result<> buildInterfaceTable(Class* klass);

/// Initialises a linked class if that would run no code.
void initializeIfTrivial(Class* klass);
/// What initialising a class does to its superinterfaces, which are linked.
Result<> initializeInterfacesOf(Class* klass);

// These are for a collection, which has stopped the world.
std::span<Loader* const> collectableLoaders();
/// Removes dead classes and loaders from the lists, and frees what the loaders have outside their arenas.
void forgetLoaders(DeathTest isDead);

/// The library's own loaders, once it has made them; else null.
Loader* platformLoader();
Loader* applicationLoader();
/// A class of the JDK's module image, for the loader that its module is defined to; null if there is none.
Result<Class*> loadFromImage(Loader* loader, std::string_view name);
/// The class file of a class that came from there.
std::vector<uint8_t> readAgainFromImage(const Class* klass);
/// What one of the library's loaders would find, without asking it. Null if that cannot be known.
Result<Class*> loadWithoutLoader(Loader* loader, std::string_view name);

} // namespace jaot
