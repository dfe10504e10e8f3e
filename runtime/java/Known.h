// Classes and members of the class library that the VM itself uses. Declare each as a constinit global beside
// its user; it is looked up on first use, which may load the class and so collect garbage.
#pragma once

#include "runtime/model/Class.h"

#include <atomic>

namespace jaot {

class KnownClass {
public:
  constexpr explicit KnownClass(std::string_view name) : name_(name) {}
  /// Loaded, but not initialised.
  Class* get() {
    Class* klass = klass_;
    return klass ? klass : find();
  }
  operator Class*() { return get(); }
  Class* operator->() { return get(); }

private:
  Class* find();
  std::string_view name_;
  Published<Class*> klass_;
};

Field* findKnownField(Class* holder, std::string_view name);

/// T is the field's C++ type: bool, int32_t, int64_t, Object*, Array*, Mirror* and so on.
template <class T> class KnownField {
public:
  constexpr KnownField(KnownClass& holder, std::string_view name) : holder_(&holder), name_(name) {}
  Field* field() {
    Field* field = field_;
    return field ? field : find();
  }
  T get(Object* object) { return object->get<T>(field()->offset); }
  void set(Object* object, T value) { object->set<T>(field()->offset, value); }
  std::atomic_ref<T> atomicIn(Object* object) { return std::atomic_ref(*object->at<T>(field()->offset)); }
  T getStatic() { return get(field()->holder->mirror()); }
  void setStatic(T value) { set(field()->holder->mirror(), value); }

private:
  [[gnu::noinline]] Field* find() { return field_ = findKnownField(holder_->get(), name_); }
  KnownClass* holder_;
  std::string_view name_;
  Published<Field*> field_;
};

class KnownMethod {
public:
  /// The descriptor may be left out where the name is not overloaded.
  constexpr KnownMethod(KnownClass& holder, std::string_view name, std::string_view descriptor = {})
      : holder_(&holder), name_(name), descriptor_(descriptor) {}
  Method* get() {
    Method* method = method_;
    return method ? method : find();
  }
  operator Method*() { return get(); }

private:
  Method* find();
  KnownClass* holder_;
  std::string_view name_, descriptor_;
  Published<Method*> method_;
};

/// The classes that several parts of the VM need.
namespace known {
inline constinit KnownClass object{"java/lang/Object"}, classClass{"java/lang/Class"}, string{"java/lang/String"},
    classLoader{"java/lang/ClassLoader"}, module{"java/lang/Module"}, system{"java/lang/System"},
    thread{"java/lang/Thread"}, throwable{"java/lang/Throwable"}, cloneable{"java/lang/Cloneable"},
    reference{"java/lang/ref/Reference"};
} // namespace known

} // namespace jaot
