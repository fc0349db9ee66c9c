#pragma once

#include <emscripten/val.h>

#include <span>
#include <vector>

// Copies lists of numbers between JavaScript and the core.
namespace marrow::js {

using emscripten::val;

// For the types in arrays.cpp, which alone of the bindings is built for speed.
template <class T>
std::vector<T> toVector(const val& numbers);

// A typed array over WASM memory: valid only until that memory is freed or grows.
template <class T>
val viewOf(std::span<const T> values) {
  return val(emscripten::typed_memory_view(values.size(), values.data()));
}

template <class T>
val copyOf(std::span<const T> values) {
  return viewOf(values).template call<val>("slice");
}

}  // namespace marrow::js
