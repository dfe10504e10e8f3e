#include "runtime/arch/ForeignFrame.h"

#include <algorithm>
#include <cstring>

namespace jaot {
namespace {

static_assert(offsetof(ForeignFrame, vectors) == 80 && offsetof(ForeignFrame, target) == 144 &&
              offsetof(ForeignFrame, stack) == 168 && sizeof(ForeignFrame) == 184);

/// Entered with the ThunkTarget in r10.
[[gnu::naked]] void enterFromThunk() {
  asm(R"(
    push %rbp; .cfi_def_cfa_offset 16; .cfi_offset %rbp, -16
    mov %rsp, %rbp; .cfi_def_cfa_register %rbp
    sub $192, %rsp
    mov %rcx, 8(%rsp); mov %rdx, 16(%rsp); mov %rsi, 48(%rsp); mov %rdi, 56(%rsp)
    mov %r8, 64(%rsp); mov %r9, 72(%rsp)
    .irp n,0,1,2,3,4,5,6,7
    movq %xmm\n, 80+8*\n(%rsp)
    .endr
    lea 16(%rbp), %rax; mov %rax, 168(%rsp)
    mov %r10, %rdi; mov %rsp, %rsi
    call *(%r10)
    mov (%rsp), %rax; mov 16(%rsp), %rdx; movq 80(%rsp), %xmm0; movq 88(%rsp), %xmm1
    leave; .cfi_def_cfa %rsp, 8
    ret)");
}

} // namespace

bool areInConventionalOrder(std::span<const Storage> arguments) {
  // rdi, rsi, rdx, rcx, r8 and r9, and then -1, which matches no register.
  constexpr int32_t kIntegers[] = {7, 6, 2, 1, 8, 9, -1};
  int32_t integers = 0, vectors = 0;
  return std::ranges::all_of(arguments, [&](Storage storage) {
    if (storage.isTarget() || storage.isVectorCount()) return true;
    if (storage.type == Storage::Type::Vector) return storage.index == vectors++;
    return storage.type == Storage::Type::Integer && storage.index == kIntegers[integers++];
  });
}

[[gnu::naked]] void callForeign(ForeignFrame* /*frame*/) {
  asm(R"(
    push %rbp; .cfi_def_cfa_offset 16; .cfi_offset %rbp, -16
    mov %rsp, %rbp; .cfi_def_cfa_register %rbp
    push %rdi; push %rdi
    mov %rdi, %r10
    mov 176(%r10), %rcx
    test %rcx, %rcx; jz 3f
    mov 168(%r10), %rdx
2:  pushq -8(%rdx,%rcx)
    sub $8, %rcx; jnz 2b
3:  mov (%r10), %rax; mov 8(%r10), %rcx; mov 16(%r10), %rdx; mov 48(%r10), %rsi; mov 56(%r10), %rdi
    mov 64(%r10), %r8; mov 72(%r10), %r9
    .irp n,0,1,2,3,4,5,6,7
    movq 80+8*\n(%r10), %xmm\n
    .endr
    call *144(%r10)
    mov -8(%rbp), %r10
    mov %rax, (%r10); mov %rdx, 16(%r10); movq %xmm0, 80(%r10); movq %xmm1, 88(%r10)
    leave; .cfi_def_cfa %rsp, 8
    ret)");
}

/// mov target(%rip), %r10; jmp *entry(%rip)
void writeThunk(void* code, size_t distanceToData) {
  struct [[gnu::packed]] Thunk {
    uint8_t load[3] = {0x4c, 0x8b, 0x15};
    int32_t toTarget = 0;
    uint8_t jump[2] = {0xff, 0x25};
    int32_t toEntry = 0;
  } thunk;
  static_assert(sizeof thunk <= sizeof(ThunkData));
  thunk.toTarget = static_cast<int32_t>(distanceToData + offsetof(ThunkData, target) - offsetof(Thunk, jump));
  thunk.toEntry = static_cast<int32_t>(distanceToData + offsetof(ThunkData, entry) - sizeof thunk);
  std::memcpy(code, &thunk, sizeof thunk);
}

ThunkData thunkDataFor(ThunkTarget* target) { return {target, enterFromThunk}; }

} // namespace jaot
