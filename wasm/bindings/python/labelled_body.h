#pragma once

#include "recognition/recogniser.h"

namespace marrow::python {

// The last mesh that was opened, since each is asked about several times. It stands on Y and faces +Z.
struct LabelledBody {
  Mesh mesh;
  std::unique_ptr<Recogniser> recogniser;
  Hypothesis seen;

  [[nodiscard]] const Solid& solid() const;
};

const LabelledBody& labelledBody();

}  // namespace marrow::python
