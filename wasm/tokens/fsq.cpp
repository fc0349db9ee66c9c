#include "tokens/fsq.h"

#include <cmath>

namespace marrow {

// In doubles, as in training: two libraries' tanh of a float can round to different levels.
Token quantise(std::span<const float, kFsqWidth> latent) {
  int token = 0;
  for (size_t axis = kFsqWidth; axis-- > 0;) {
    const int levels = kFsqLevels[axis];
    const double half = 1.001 * (levels - 1) / 2;
    const double offset = levels % 2 == 0 ? 0.5 : 0;
    const double value = std::isnan(latent[axis]) ? 0 : latent[axis];
    const double bounded = half * std::tanh(value + std::atanh(offset / half)) - offset;
    token = token * levels + static_cast<int>(std::rint(bounded)) + levels / 2;
  }
  return static_cast<Token>(token);
}

std::array<float, kFsqWidth> codeOf(Token token) {
  std::array<float, kFsqWidth> code{};
  for (size_t axis = 0; axis < kFsqWidth; ++axis) {
    const int middle = kFsqLevels[axis] / 2;
    code[axis] = static_cast<float>(token % kFsqLevels[axis] - middle) / static_cast<float>(middle);
    token /= kFsqLevels[axis];
  }
  return code;
}

}  // namespace marrow
