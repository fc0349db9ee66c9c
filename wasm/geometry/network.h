#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "geometry/mesh.h"

namespace marrow {

struct Tensor {
  std::vector<int> shape;
  std::vector<float> values;  // row-major
};

// Of a tensor shaped (batch, items, ...): one of the values of an item, or its first three.
inline float valueAt(const Tensor& tensor, int batch, int item, int offset = 0) {
  const size_t width = tensor.values.size() / tensor.shape.at(0) / tensor.shape.at(1);
  return tensor.values.at((batch * tensor.shape[1] + item) * width + offset);
}

inline Vec3 vectorAt(const Tensor& tensor, int batch, int item) {
  return {valueAt(tensor, batch, item, 0), valueAt(tensor, batch, item, 1), valueAt(tensor, batch, item, 2)};
}

using Tensors = std::map<std::string, Tensor>;

// Runs models/shipped/<model>.onnx. It may throw to suspend a stage, which is then called again from its
// start, so a stage asks the same questions in the same order every time and catches nothing.
using RunNetwork = std::function<Tensors(const std::string& model, const Tensors& inputs)>;

}  // namespace marrow
