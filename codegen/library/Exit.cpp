// A program that hosts the VM ends with `exit`, perhaps while the compiler's thread is at work. So this library's
// static objects, LLVM's among them, are never destroyed: the function that would register them does nothing here.

// NOLINTNEXTLINE(bugprone-reserved-identifier): the name is the C++ ABI's
extern "C" [[gnu::visibility("hidden")]] int __cxa_atexit(void (*)(void*), void*, void*) noexcept { return 0; }
