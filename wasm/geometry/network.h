#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace marrow {

struct Tensor {
  std::vector<int> shape;
  std::vector<float> values;  // row-major
};

using Tensors = std::map<std::string, Tensor>;

// Runs models/shipped/<model>.onnx. It may throw to suspend a stage, which is then called again from its
// start, so a stage asks the same questions in the same order every time and catches nothing.
using RunNetwork = std::function<Tensors(const std::string& model, const Tensors& inputs)>;

}  // namespace marrow
