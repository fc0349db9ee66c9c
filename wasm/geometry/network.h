#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "geometry/mesh.h"
#include "geometry/notice.h"
#include "geometry/task.h"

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

// To run models/shipped/<model>.onnx.
struct InferenceRequest {
  std::string model;
  Tensors inputs;
};

// A network could not run.
struct InferenceError : std::runtime_error {
  explicit InferenceError(Notice cause) : std::runtime_error(cause.code), notice(std::move(cause)) {}

  Notice notice;
};

// The one way to wait for a network, which the host runs and may answer later:
//
//   const Tensors outputs = co_await inference.run("body", inputs);
//
// The host keeps each output named `keep_<name>`, and adds it to later requests as the input `<name>`.
class Inference {
 public:
  struct Awaiter : std::suspend_always {
    Inference* inference;

    // NOLINTBEGIN(readability-identifier-naming): the language fixes these names.
    void await_suspend(std::coroutine_handle<> waiting) const { inference->waiting_ = waiting; }
    [[nodiscard]] Tensors await_resume() const {
      if (const auto failure = std::exchange(inference->failure_, {})) throw InferenceError(*failure);
      return std::move(inference->outputs_);
    }
    // NOLINTEND(readability-identifier-naming)
  };

  // Awaiting it gives the outputs, or throws InferenceError.
  [[nodiscard]] Awaiter run(std::string model, Tensors inputs) {
    request_ = {std::move(model), std::move(inputs)};
    return {{}, this};
  }

  // The rest is for the host. Null unless a task is waiting.
  [[nodiscard]] const InferenceRequest* request() const { return waiting_ ? &request_ : nullptr; }

  // Each continues the task until it ends or waits again.
  void respond(Tensors outputs) {
    outputs_ = std::move(outputs);
    std::exchange(waiting_, nullptr).resume();
  }

  void fail(Notice reason) {
    failure_ = std::move(reason);
    respond({});
  }

 private:
  InferenceRequest request_;
  std::coroutine_handle<> waiting_;
  Tensors outputs_;
  std::optional<Notice> failure_;
};

}  // namespace marrow
