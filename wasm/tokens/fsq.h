#pragma once

#include <array>
#include <cstdint>
#include <span>

// Finite scalar quantisation: Mentzer et al. 2023. models/skin/fsq.py is the same, with gradients.
namespace marrow {

constexpr std::array<int, 4> kFsqLevels{8, 5, 5, 5};
constexpr size_t kFsqWidth = kFsqLevels.size();
constexpr int kFsqVocabulary = 1000;  // the product of the levels

using Token = uint16_t;

// Bounds each value and rounds it to a level. The first is the token's lowest digit.
Token quantise(std::span<const float, kFsqWidth> latent);

// The levels of a token below kFsqVocabulary, from -1 to 1.
std::array<float, kFsqWidth> codeOf(Token token);

}  // namespace marrow
