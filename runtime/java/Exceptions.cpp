#include "runtime/java/Exceptions.h"

#include "runtime/base/Checks.h"
#include "runtime/heap/Heap.h"
#include "runtime/java/Call.h"
#include "runtime/java/Known.h"
#include "runtime/java/Locations.h"
#include "runtime/java/StackTrace.h"
#include "runtime/java/Strings.h"
#include "runtime/threads/Thread.h"

#include <cstdio>

namespace jaot {
namespace {

constinit KnownClass nullPointerException{"java/lang/NullPointerException"},
    arithmeticException{"java/lang/ArithmeticException"}, indexException{"java/lang/ArrayIndexOutOfBoundsException"},
    negativeSizeException{"java/lang/NegativeArraySizeException"}, classCastException{"java/lang/ClassCastException"},
    arrayStoreException{"java/lang/ArrayStoreException"}, stackOverflowError{"java/lang/StackOverflowError"},
    outOfMemoryError{"java/lang/OutOfMemoryError"};

constinit KnownField<Object*> messageField{known::throwable, "detailMessage"}, causeField{known::throwable, "cause"},
    stackTraceField{known::throwable, "stackTrace"}, suppressedField{known::throwable, "suppressedExceptions"},
    unassignedStack{known::throwable, "UNASSIGNED_STACK"}, noneSuppressed{known::throwable, "SUPPRESSED_SENTINEL"};
constinit KnownField<int32_t> messageStateField{nullPointerException, "extendedMessageState"};

/// Thrown when the heap has no room for a new error. Throwable ignores attempts to set a trace, a cause or a suppressed
/// exception while those fields are null, so all threads can share these.
struct SpareErrors {
  Root stackOverflow, outOfMemory;
};
constinit Saved<SpareErrors> spareErrors{"spare errors"};

/// How many exceptions this thread is in the middle of making.
constinit thread_local unsigned nesting = 0;
/// Deeper nesting is taken for endless recursion. An estimate: a constructor rarely makes the VM throw at all.
constexpr unsigned kMaximumNesting = 16;
constinit thread_local bool isMakingOutOfMemoryError = false;

[[noreturn]] void cannotThrow(std::string_view className, std::string_view message) {
  fatal(concat("the class library is not ready for ", dottedName(className), message.empty() ? "" : ": ", message));
}

Result<Object*> allocateThrowable(Class* klass, std::string_view message) {
  Object* throwable = TRY(heap::allocateInstance(klass));
  if (!message.empty()) messageField.set(throwable, TRY(newString(message)));
  return throwable;
}

/// Does the work of Throwable's constructor, for a class whose own adds nothing. That is many times quicker than
/// calling it, and needs no Java stack.
Result<Object*> makeDirectly(Class* klass, std::string_view message) {
  Object* throwable = TRY(allocateThrowable(klass, message));
  causeField.set(throwable, throwable);
  stackTraceField.set(throwable, unassignedStack.getStatic());
  suppressedField.set(throwable, noneSuppressed.getStatic());
  captureBacktrace(throwable);
  return throwable;
}

Result<Object*> makeByName(std::string_view className, std::string_view message) {
  Class* klass = TRY(loadClass(bootLoader(), className));
  // Early in the boot, and in the compiler's threads, Java code cannot run.
  if (!Thread::current().javaThread.get()) return makeDirectly(klass, message);
  if (message.empty())
    if (Method* constructor = klass->findMethod("<init>", "()V")) return construct(constructor);
  Method* constructor = klass->findMethod("<init>", "(Ljava/lang/String;)V");
  if (!constructor) fatal(concat(className, " has no constructor that takes a message"));
  Object* text = message.empty() ? nullptr : TRY(newString(message));
  return construct(constructor, text);
}

Thrown throwDirectly(Class* klass, std::string_view message) { return throwObject(TRY(makeDirectly(klass, message))); }

Thrown throwSpare(const Root& spare, Class* klass, std::string_view message) {
  if (!spare.get()) cannotThrow(klass->name, message);
  return throwObject(spare.get());
}

Thrown throwResourceError(Class* klass, std::string_view message, const Root& spare) {
  Result<Object*> error = allocateThrowable(klass, message);
  if (!error.ok()) return throwSpare(spare, klass, message);
  captureBacktrace(*error);
  return throwObject(*error);
}

} // namespace

Thrown throwObject(Object* throwable) {
  ASSERT(throwable);
  Thread::current().pendingException = throwable;
  return {};
}

Thrown throwNew(std::string_view className, std::string_view message, Object* cause) {
  ASSERT_MAY_SAFEPOINT();
  if (nesting == kMaximumNesting) {
    if (!spareErrors->stackOverflow.get()) cannotThrow(className, message);
    return throwStackOverflow();
  }
  if (!Thread::current().javaThread.get()) {
    Class* string = loadClassSpeculatively(bootLoader(), "java/lang/String");
    if (!string || !string->isInitialized()) cannotThrow(className, message);
  }
  takePendingException();
  ++nesting;
  Result<Object*> throwable = makeByName(className, message);
  --nesting;
  if (!throwable.ok()) return {};
  if (cause) causeField.set(*throwable, cause);
  return throwObject(*throwable);
}

Thrown throwNullPointer() {
  Object* exception = TRY(makeDirectly(nullPointerException, {}));
  // As its own fillInStackTrace notes: the trace is the original one, so the message can be worked out from it.
  messageStateField.set(exception, 1);
  return throwObject(exception);
}

Thrown throwDivisionByZero() { return throwDirectly(arithmeticException, "/ by zero"); }

Thrown throwIndexOutOfBounds(int32_t index, int32_t length) {
  return throwDirectly(indexException, concat("Index ", index, " out of bounds for length ", length));
}

Thrown throwNegativeArraySize(int32_t length) { return throwDirectly(negativeSizeException, concat(length)); }

Thrown throwClassCast(Class* actual, Class* wanted) {
  return throwDirectly(classCastException,
                       concat("class ", actual->externalName(), " cannot be cast to class ", wanted->externalName(),
                              " (", describeLocations(actual, wanted), ')'));
}

Thrown throwArrayStore(Class* stored) { return throwDirectly(arrayStoreException, stored->externalName()); }

Thrown throwIllegalArgument(std::string_view message) {
  return throwNew("java/lang/IllegalArgumentException", message);
}

Thrown throwClassFileError(const Error& error) {
  switch (error.kind) {
  case Error::Kind::UnsupportedVersion: return throwNew("java/lang/UnsupportedClassVersionError", error.message);
  case Error::Kind::Verify: return throwNew("java/lang/VerifyError", error.message);
  case Error::Kind::Other: return throwNew("java/lang/NoClassDefFoundError", error.message);
  default: return throwNew("java/lang/ClassFormatError", error.message);
  }
}

Thrown throwStackOverflow() { return throwResourceError(stackOverflowError, {}, spareErrors->stackOverflow); }

Result<> requireStack() {
  if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < Thread::current().realStackLimit)
    return throwStackOverflow();
  return {};
}

Thrown throwOutOfMemory(std::string_view message) {
  if (beforeOutOfMemoryError) beforeOutOfMemoryError(message);
  if (isMakingOutOfMemoryError) return throwSpare(spareErrors->outOfMemory, outOfMemoryError, message);
  isMakingOutOfMemoryError = true;
  Thrown thrown = throwResourceError(outOfMemoryError, message, spareErrors->outOfMemory);
  isMakingOutOfMemoryError = false;
  return thrown;
}

Result<> preallocateExceptions() {
  for (KnownClass* klass : {&nullPointerException, &arithmeticException, &indexException, &negativeSizeException,
                            &classCastException, &arrayStoreException, &stackOverflowError, &outOfMemoryError})
    TRY(initializeClass(*klass));
  // These have initialisers. One that failed for want of stack or heap would leave its class useless for good.
  for (std::string_view name : {"java/lang/ExceptionInInitializerError", "java/lang/ClassNotFoundException"})
    TRY(initializeClass(TRY(loadClass(bootLoader(), name))));
  spareErrors->stackOverflow.set(TRY(allocateThrowable(stackOverflowError, {})));
  spareErrors->outOfMemory.set(TRY(allocateThrowable(outOfMemoryError, "Java heap space")));
  return {};
}

Object* takePendingException() { return std::exchange(Thread::current().pendingException, Ref{}).get(); }

bool pendingExceptionIs(std::string_view className) {
  Object* pending = Thread::current().pendingException.get();
  return pending && extendsBootClass(pending->klass, className);
}

Object* detailMessage(Object* throwable) { return messageField.get(throwable); }

void printThrowable(Object* throwable) {
  // Causes can form a cycle. The limit is arbitrary.
  constexpr unsigned kMaximumCauses = 32;
  std::string text;
  for (unsigned count = 0; throwable && count < kMaximumCauses; ++count) {
    text += concat(count ? "Caused by: " : "", throwable->klass->externalName());
    if (Object* message = detailMessage(throwable)) text += concat(": ", toModifiedUtf8(message));
    text += '\n';
    for (JavaFrame frame : framesOfBacktrace(backtraceOf(throwable)))
      text += concat("\tat ", describeFrame(frame), '\n');
    Object* cause = causeField.get(throwable);
    throwable = cause == throwable ? nullptr : cause;
  }
  std::fputs(text.c_str(), stderr);
}

} // namespace jaot
