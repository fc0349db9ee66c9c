#include "bindings/arrays.h"

#include <cstdint>

namespace marrow::js {

template <class T>
std::vector<T> toVector(const val& numbers) {
  std::vector<T> values(numbers["length"].as<size_t>());
  viewOf<T>(values).template call<void>("set", numbers);
  return values;
}

template std::vector<uint8_t> toVector(const val& numbers);
template std::vector<uint16_t> toVector(const val& numbers);
template std::vector<uint32_t> toVector(const val& numbers);
template std::vector<int> toVector(const val& numbers);
template std::vector<float> toVector(const val& numbers);
template std::vector<double> toVector(const val& numbers);

}  // namespace marrow::js
