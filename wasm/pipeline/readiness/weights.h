#pragma once

#include <array>

// Written by models/readiness/train.py, for the signs of readiness.cpp in their order.
namespace marrow {

struct SignWeight {
  float weight;  // log-odds against the rig, for each unit
  float usual;   // the sign's mean over good rigs
};

// NOLINTBEGIN(modernize-use-std-numbers): a weight may look like a constant.
// clang-format off
constexpr float kSkeletonBias = 3.063f;
constexpr std::array<SignWeight, 8> kSkeletonWeights{{
    {0.434f, -5.535f},
    {0.466f, -5.229f},
    {0.165f, -5.465f},
    {0.670f, -0.479f},
    {1.361f, -0.148f},
    {1.034f, -2.199f},
    {0.790f, 0.563f},
    {0.168f, 0.391f},
}};
constexpr float kSkinBias = 2.431f;
constexpr std::array<SignWeight, 7> kSkinWeights{{
    {0.257f, -5.409f},
    {1.629f, 0.107f},
    {1.177f, 0.458f},
    {0.000f, -3.304f},
    {0.265f, -5.209f},
    {0.394f, -5.781f},
    {0.807f, 0.534f},
}};
// clang-format on
// NOLINTEND(modernize-use-std-numbers)

}  // namespace marrow
