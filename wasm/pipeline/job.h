#pragma once

#include <functional>
#include <optional>

#include "geometry/network.h"

namespace marrow {

enum class Stage : uint8_t { Solid, Skeleton, Skin, Fit };

// What ran the networks, if any ran. Where several did, the last in this order is reported.
enum class Backend : uint8_t { Geometric, WebGpu, Wasm, Native };

// The host's reply to an inference request.
struct InferenceResult {
  Tensors outputs;
  Backend backend = Backend::Native;
  std::optional<Notice> failure;  // why the network could not run
  Notices notices;
};

// One call's link to its host, which runs the networks and shows progress.
struct Job {
  // `share` is how much of the stage is done, 0 to 1.
  std::function<void(Stage stage, float share)> onProgress = [](Stage, float) {};
  Inference inference;
  Backend backend = Backend::Geometric;
  Notices notices;  // about the networks
  Tensors signs;    // from which the confidence was judged, for training it

  // Continues the call until it ends or has another request.
  void resume(InferenceResult result) {
    notices.insert(notices.end(), result.notices.begin(), result.notices.end());
    if (result.failure) {
      inference.fail(*result.failure);
    } else {
      backend = std::max(backend, result.backend);
      inference.respond(std::move(result.outputs));
    }
  }
};

}  // namespace marrow
