#include "bindings/js/arrays.h"

namespace marrow::js {

template <class T>
void readArray(const val& numbers, std::vector<T>& values) {
  constexpr size_t width = sizeof(T) / sizeof(typename ScalarOf<T>::Type);
  const auto length = numbers["length"].as<size_t>();
  requireWellFormed(length % width == 0);
  values.resize(length / width);
  viewOf<T>(values).template call<void>("set", numbers);
}

template void readArray(const val&, std::vector<uint8_t>&);
template void readArray(const val&, std::vector<uint16_t>&);
template void readArray(const val&, std::vector<uint32_t>&);
template void readArray(const val&, std::vector<float>&);
template void readArray(const val&, std::vector<Vec3>&);
template void readArray(const val&, std::vector<Eigen::Quaternionf>&);
template void readArray(const val&, std::vector<DualQuaternion>&);

}  // namespace marrow::js
