#pragma once

#include <emscripten/val.h>

#include "geometry/network.h"

// ONNX Runtime answers later, and a stage cannot wait. So a stage ends at its first unanswered question,
// and web/ runs it again with every answer so far.
namespace marrow::js {

// Thrown to end the stage.
struct Question {
  std::string model;
  Tensors inputs;
};

// Gives the answers, a list of tensors by name, in order.
RunNetwork replay(const emscripten::val& answers);

emscripten::val fromQuestion(const Question& question);

Tensors toTensors(const emscripten::val& answer);

}  // namespace marrow::js
