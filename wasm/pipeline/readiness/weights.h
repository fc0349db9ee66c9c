#pragma once

#include <array>

// Written by models/readiness/train.py, for the signs of readiness.cpp in their order.
namespace marrow {

struct SignWeight {
  float weight;  // log-odds against the rig, for each unit
  float usual;   // the sign's mean over good rigs
};

// clang-format off
constexpr float kSkeletonBias = 2.681f;
constexpr std::array<SignWeight, 8> kSkeletonWeights{{
    {0.345f, -5.375f},
    {0.412f, -5.668f},
    {0.220f, -5.515f},
    {1.751f, -0.537f},
    {1.471f, -0.144f},
    {0.656f, -2.106f},
    {1.484f, 0.582f},
    {-0.903f, 0.379f},
}};
constexpr float kSkinBias = 2.237f;
constexpr std::array<SignWeight, 7> kSkinWeights{{
    {0.258f, -5.417f},
    {1.572f, 0.102f},
    {1.167f, 0.444f},
    {0.000f, -3.502f},
    {0.427f, -5.179f},
    {0.626f, -5.782f},
    {0.708f, 0.556f},
}};
// clang-format on

}  // namespace marrow
