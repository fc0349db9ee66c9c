#pragma once

#include <functional>

#include "geometry/network.h"

namespace marrow::test {

// Stands in for ONNX Runtime.
using RunNetwork = std::function<Tensors(const std::string& model, const Tensors& inputs)>;

// The result of the task that `start` makes from an `Inference`, with each of its requests answered.
auto complete(const RunNetwork& run, auto start) {
  Inference inference;
  auto task = start(inference);
  while (const InferenceRequest* request = inference.request())
    inference.respond(run(request->model, request->inputs));
  return task.result();
}

}  // namespace marrow::test
