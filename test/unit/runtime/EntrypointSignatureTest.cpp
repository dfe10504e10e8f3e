#include "runtime/execution/EntrypointSignature.h"

#include <doctest/doctest.h>

namespace jaot::entrypointSignature {
namespace {

using enum EntrypointKind;

template <class Signature> constexpr Signature* kFunction = nullptr;

} // namespace

TEST_CASE("entrypoints: a signature must agree in each type and in their number") {
  constexpr auto function = kFunction<int32_t(Ref, int64_t, const Slot*, double)>;
  CHECK(matches(function, Leaf, {I32, Obj, I64, Ptr, F64}));
  CHECK(!matches(function, Leaf, {I64, Obj, I64, Ptr, F64}));
  CHECK(!matches(function, Leaf, {I32, I32, I64, Ptr, F64}));
  CHECK(!matches(function, Leaf, {I32, Obj, I32, Ptr, F64}));
  CHECK(!matches(function, Leaf, {I32, Obj, I64, Ptr, F32}));
  CHECK(!matches(function, Leaf, {I32, Obj, I64, Ptr}));
  CHECK(!matches(kFunction<bool()>, Leaf, {I32}));
}

TEST_CASE("entrypoints: only a Result may hold an uncompressed reference") {
  CHECK(matches(kFunction<Result<Array*>()>, Throws, {Obj}));
  CHECK(!matches(kFunction<Result<Array*>()>, Throws, {Ptr}));
  CHECK(!matches(kFunction<Object*()>, Leaf, {Obj}));
  CHECK(!matches(kFunction<void(Object*)>, Leaf, {Void, Obj}));
  CHECK(!matches(kFunction<void(Object*)>, Leaf, {Void, Ptr}));
}

TEST_CASE("entrypoints: the kind must say whether the function throws") {
  CHECK(matches(kFunction<Thrown()>, Raises, {Void}));
  CHECK(matches(kFunction<void()>, Stops, {Void}));
  CHECK(!matches(kFunction<Thrown()>, Throws, {Void}));
  CHECK(!matches(kFunction<Result<>()>, Raises, {Void}));
  CHECK(!matches(kFunction<Result<>()>, Stops, {Void}));
  CHECK(!matches(kFunction<Result<>()>, Leaf, {Void}));
  CHECK(!matches(kFunction<void()>, Throws, {Void}));
}

} // namespace jaot::entrypointSignature
