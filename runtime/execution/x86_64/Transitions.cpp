#include "runtime/execution/Transitions.h"

#include "runtime/frames/Frames.h"
#include "runtime/threads/ThreadRecord.h"

#include <cstring>

namespace jaot {
namespace {

static_assert(offsetof(MachineArguments, floats) == 48 && offsetof(MachineArguments, stack) == 112 &&
              sizeof(MachineArguments) == 128);
static_assert(offsetof(ExitFrame, link) == 56 && static_cast<int>(FrameRecord::Kind::Exit) == 0);

#define SAVE_REGISTERS                                                                                                 \
  "push %%rbp; .cfi_def_cfa_offset 16; .cfi_offset %%rbp, -16\n"                                                       \
  "mov %%rsp, %%rbp; .cfi_def_cfa_register %%rbp\n"                                                                    \
  "push %%r15; push %%r14; push %%r13; push %%r12; push %%rbx\n"

#define PUSH_EXIT_FRAME SAVE_REGISTERS "pushq $0; pushq %%gs:%c[top]; mov %%rsp, %%gs:%c[top]; push %%rax\n"

/// Zeroes the callee-saved registers, and `bytes` of the stack below. The collector scans C++ frames whole, and would
/// otherwise find stale references in the words that they never write.
#define CLEAN_FOR_RUNTIME(bytes)                                                                                       \
  "xor %%ebx, %%ebx; xor %%r12d, %%r12d; xor %%r13d, %%r13d; xor %%r14d, %%r14d; xor %%r15d, %%r15d\n"                 \
  "xorps %%xmm15, %%xmm15\n"                                                                                           \
  ".set .Lhole, 0; .rept " #bytes "/16; .set .Lhole, .Lhole-16; movaps %%xmm15, .Lhole(%%rsp); .endr\n"

#define RESTORE_REGISTERS                                                                                              \
  "mov -40(%%rbp), %%rbx; mov -32(%%rbp), %%r12; mov -24(%%rbp), %%r13; mov -16(%%rbp), %%r14; mov -8(%%rbp), %%r15\n"

#define LEAVE_EXIT_FRAME                                                                                               \
  "mov -56(%%rbp), %%rcx; mov %%rcx, %%gs:%c[top]\n"                                                                   \
  "test %%dl, %%dl; jnz 1f\n"                                                                                          \
  "leave; ret\n"                                                                                                       \
  "1: lea -56(%%rbp), %%rdi; call %P[unwind]\n" RESTORE_REGISTERS "mov (%%rbp), %%rbp; mov %%rdx, %%rsp; jmp *%%rax\n"

/// Pushes a MachineArguments, and fills in its registers.
#define PUSH_ARGUMENTS                                                                                                 \
  "sub $128, %%rsp\n"                                                                                                  \
  "mov %%rdi, (%%rsp); mov %%rsi, 8(%%rsp); mov %%rdx, 16(%%rsp)\n"                                                    \
  "mov %%rcx, 24(%%rsp); mov %%r8, 32(%%rsp); mov %%r9, 40(%%rsp)\n"                                                   \
  ".irp n,0,1,2,3,4,5,6,7\n movq %%xmm\\n, 48+8*\\n(%%rsp)\n .endr\n"

/// Calls the function in r11.
[[gnu::naked]] void exitToRuntime() {
  asm(PUSH_EXIT_FRAME CLEAN_FOR_RUNTIME(256) "call *%%r11\n" RESTORE_REGISTERS LEAVE_EXIT_FRAME ::[top] "i"(
          offsetof(Thread, topFrame)),
      [unwind] "X"(&unwind));
}

void poll() { Thread::current().poll(); }

/// It has LLVM's convention preserve_most.
[[gnu::naked]] void exitToPoll() {
  asm(PUSH_EXIT_FRAME R"(
    movb $1, 8+%c[isPoll](%%rsp)
    .irp name,r10,r9,r8,rdi,rsi,rdx,rcx,rax
    push %%\name
    .endr
    )" CLEAN_FOR_RUNTIME(256) R"(
    xor %%eax, %%eax
    call %P[poll]
    .irp name,rax,rcx,rdx,rsi,rdi,r8,r9,r10
    pop %%\name
    .endr
    )" RESTORE_REGISTERS R"(
    mov -56(%%rbp), %%r11; mov %%r11, %%gs:%c[top]
    leave; ret)" ::[top] "i"(offsetof(Thread, topFrame)),
      [isPoll] "i"(offsetof(FrameRecord, isPoll)), [poll] "X"(&poll));
}

[[gnu::naked]] void exitToInterpreter() {
  asm(PUSH_EXIT_FRAME PUSH_ARGUMENTS R"(
    lea 16(%%rbp), %%rax; mov %%rax, 112(%%rsp)
    mov %%r10d, %%edi; mov %%rsp, %%rsi
    call %P[invoke]
    movq %%rax, %%xmm0
    )" LEAVE_EXIT_FRAME ::[top] "i"(offsetof(Thread, topFrame)),
      [unwind] "X"(&unwind), [invoke] "X"(&invokeFromCompiled));
}

void stopRunning() { ThreadRecord::current().stopRunning(); }
void startRunning() { ThreadRecord::current().startRunning(); }

/// Thread::blocking around a call of r10, with the common case of both halves written out.
[[gnu::naked]] void exitToNative() {
  asm(PUSH_EXIT_FRAME R"(
    mov %%gs:%c[stackTop], %%rax; mov %%rax, (%%rsp); mov %%rsp, %%gs:%c[stackTop]
    movl $0, %%gs:%c[running]
    cmpl $0, %%gs:%c[poll]; jne 3f
1:  mov $8, %%eax # bounds the vector registers of a variadic call
    call *%%r10
    movl $1, %%gs:%c[running]
    cmpl $0, %%gs:%c[poll]; jne 4f
2:  mov (%%rsp), %%rcx; mov %%rcx, %%gs:%c[stackTop]
    mov -56(%%rbp), %%rcx; mov %%rcx, %%gs:%c[top]
    leave; ret
3:  )" PUSH_ARGUMENTS R"(
    mov %%r10, 112(%%rsp)
    call %P[stop]
    mov (%%rsp), %%rdi; mov 8(%%rsp), %%rsi; mov 16(%%rsp), %%rdx
    mov 24(%%rsp), %%rcx; mov 32(%%rsp), %%r8; mov 40(%%rsp), %%r9; mov 112(%%rsp), %%r10
    .irp n,0,1,2,3,4,5,6,7
    movq 48+8*\n(%%rsp), %%xmm\n
    .endr
    add $128, %%rsp; jmp 1b
4:  push %%rax; movq %%xmm0, %%rax; push %%rax
    call %P[start]
    pop %%rax; movq %%rax, %%xmm0; pop %%rax; jmp 2b)" ::[top] "i"(offsetof(Thread, topFrame)),
      [stackTop] "i"(offsetof(Thread, stackTop)), [poll] "i"(offsetof(Thread, pollRequested)),
      [running] "i"(offsetof(ThreadRecord, running)), [stop] "X"(&stopRunning), [start] "X"(&startRunning));
}

/// movabs $function, %r11; movabs $target, %rax; jmp *%rax
void writeJump(uint8_t* at, const void* target, const void* function) {
  const struct [[gnu::packed]] {
    uint16_t loadR11;
    const void* function;
    uint16_t loadRax;
    const void* target;
    uint16_t jump;
  } code{0xbb49, function, 0xb848, target, 0xe0ff};
  std::memcpy(at, &code, sizeof code);
}

} // namespace

static_assert(std::is_trivially_copyable_v<Result<Slot>> && sizeof(Result<Slot>) == 16, "it comes back in registers");
[[gnu::naked]] Result<Slot> callOnCleanStack(Method* /*method*/, const Slot* /*arguments*/,
                                             Result<Slot> (* /*function*/)(Method*, const Slot*),
                                             const void** /*stackPointer*/) {
  asm(SAVE_REGISTERS "push %%rbx; mov %%rsp, (%%rcx)\n" CLEAN_FOR_RUNTIME(512) "call *%%rdx\n" RESTORE_REGISTERS
                                                                               "leave; .cfi_def_cfa %%rsp, 8; ret" ::);
}

[[gnu::naked]] uint64_t enterCompiled(MachineArguments* /*arguments*/, Method* /*method*/) {
  asm(R"(
    push %%rbp; .cfi_def_cfa_offset 16; .cfi_offset %%rbp, -16
    mov %%rsp, %%rbp; .cfi_def_cfa_register %%rbp
    push %%rdi; push %%rdi
    mov %%rsi, %%r10; mov %%rdi, %%rax
    mov 120(%%rax), %%rcx
    test %%rcx, %%rcx; jz 3f
    mov 112(%%rax), %%rdx
    test $1, %%cl; jz 2f
    push %%rcx
2:  pushq -8(%%rdx,%%rcx,8)
    dec %%rcx; jnz 2b
3:  mov (%%rax), %%rdi; mov 8(%%rax), %%rsi; mov 16(%%rax), %%rdx
    mov 24(%%rax), %%rcx; mov 32(%%rax), %%r8; mov 40(%%rax), %%r9
    .irp n,0,1,2,3,4,5,6,7
    movq 48+8*\n(%%rax), %%xmm\n
    .endr
    call *%c0(%%r10)
    mov -8(%%rbp), %%rdi
    movq %%xmm0, 48(%%rdi)
    leave; .cfi_def_cfa %%rsp, 8
    ret)" ::"i"(offsetof(Method, entry)));
}

void writeLeafStub(uint8_t* at, const void* function) {
  struct [[gnu::packed]] {
    uint8_t jump = 0xe9;
    int32_t distance = 0;
  } code;
  ptrdiff_t distance = static_cast<const uint8_t*>(function) - (at + sizeof code);
  if (!std::in_range<int32_t>(distance)) return writeJump(at, function, nullptr);
  code.distance = static_cast<int32_t>(distance);
  std::memcpy(at, &code, sizeof code);
}

void writeExitStub(uint8_t* at, const void* function) {
  writeJump(at, reinterpret_cast<const void*>(&exitToRuntime), function);
}

/// movabs $exitToPoll, %r11; jmp *%r11
void writePollStub(uint8_t* at) {
  const struct [[gnu::packed]] {
    uint16_t loadR11 = 0xbb49;
    void (*target)() = exitToPoll;
    uint8_t jump[3] = {0x41, 0xff, 0xe3};
  } code;
  std::memcpy(at, &code, sizeof code);
}

void writeInterpreterStub(uint8_t* at) { writeJump(at, reinterpret_cast<const void*>(&exitToInterpreter), nullptr); }

void writeNativeCallStub(uint8_t* at) { writeJump(at, reinterpret_cast<const void*>(&exitToNative), nullptr); }

} // namespace jaot
