#pragma once

#include <array>

#include "anatomy/parts.h"
#include "anatomy/standard_bones.h"
#include "recognition/label_field.h"

namespace marrow {

// Where a network puts one standard bone. In voxels.
struct Landmark {
  Vec3 position = Vec3::Zero();
  Vec3 facing = Vec3::Zero();  // the bone's +Z, roughly
  float uncertainty = 0;       // how far off the position is expected to be
};

// A mean of two estimates, weighted by their certainty.
Landmark blend(const Landmark& a, const Landmark& b);

using ExtraChances = Eigen::Array<float, 5, 1>;

struct Landmarks {
  std::vector<Landmark> bones;       // by standard bone
  std::vector<ExtraChances> extras;  // by patch of the body's cloud, for its first few

  Landmark& operator[](const std::string& name) { return bones[findStandardBone(name)]; }
  const Landmark& operator[](const std::string& name) const { return bones[findStandardBone(name)]; }
};

inline std::array<std::string, 2> sides() {
  return {"Left", "Right"};
}

// The first patches of the cloud, which the body and animal networks see.
constexpr int kLandmarkPatches = 256;

// A body in its own frame, and its mirror image.
std::array<CloudView, 2> bothWays(const Cloud& body, const Eigen::Matrix3f& bodyFrame);
// The inputs of a network that places joints.
Tensors describeLabelled(const std::array<CloudView, 2>& views, const LabelTable& labels);

// Runs the body network in the body's own frame. Of the fingers it finds only the middle tips.
Task<Landmarks> findLandmarks(const Cloud& body, const LabelTable& labels, const Eigen::Matrix3f& bodyFrame,
                              Inference& inference);

}  // namespace marrow
