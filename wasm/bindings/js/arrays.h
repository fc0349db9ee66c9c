#pragma once

#include <emscripten/val.h>

#include <span>
#include <vector>

#include "pipeline/fields/field_kinds.h"

// Lists that cross as typed arrays, in one copy.
namespace marrow::js {

using emscripten::val;

template <class T>
struct ScalarOf {
  using Type = T;
};
template <Coefficients T>
struct ScalarOf<T> {
  using Type = T::Scalar;
};

// Lists of `int`, and the points of a touch, are short and cross as plain arrays.
template <class T>
concept Packed = std::is_same_v<typename ScalarOf<T>::Type, float> || std::is_same_v<T, DualQuaternion> ||
                 (std::is_unsigned_v<T> && !std::is_same_v<T, bool>);

template <class T>
concept TypedArray = kIsInstance<T, std::vector> && Packed<typename T::value_type>;

// A typed array over WASM memory: valid only until that memory is freed or grows.
template <class T>
val viewOf(std::span<const T> values) {
  using Scalar = ScalarOf<T>::Type;
  return val(emscripten::typed_memory_view(values.size_bytes() / sizeof(Scalar),
                                           reinterpret_cast<const Scalar*>(values.data())));
}

// For the types in arrays.cpp, which alone of the bindings is built for speed.
template <class T>
void readArray(const val& numbers, std::vector<T>& values);

}  // namespace marrow::js
