#include "bindings/js/arrays.h"

namespace marrow::js {

template <class T>
void readArray(const val& numbers, std::vector<T>& values) {
  const size_t bytes = numbers["length"].as<size_t>() * sizeof(typename ScalarOf<T>::Type);
  requireWellFormed(bytes % sizeof(T) == 0);
  values.resize(bytes / sizeof(T));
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
