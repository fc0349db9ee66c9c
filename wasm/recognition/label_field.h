#pragma once

#include "anatomy/surface_labels.h"
#include "geometry/nearest.h"
#include "volume/cloud.h"

namespace marrow {

// The chance of each `SurfaceLabel`. They sum to one.
using LabelChances = Eigen::Vector<float, kSurfaceLabels>;
// A column for each point of a cloud, patch by patch, or for each vertex of a mesh.
using LabelTable = Eigen::Matrix<float, kSurfaceLabels, Eigen::Dynamic>;

// As they are in the body's mirror image: left for right.
LabelTable mirrored(LabelTable labels);

// A cloud's labels, read anywhere on the surface.
class LabelField {
 public:
  // Both must outlive it.
  LabelField(const Cloud& body, const LabelTable& labels);

  // From the nearest points, and above all from those that face the same way. In voxels.
  [[nodiscard]] LabelChances at(const Vec3& point, const Vec3& normal) const;

 private:
  const Cloud& body_;
  const LabelTable& labels_;
  NearestPoints nearest_;
};

}  // namespace marrow
