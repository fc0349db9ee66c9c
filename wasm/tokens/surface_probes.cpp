#include "tokens/surface_probes.h"

namespace marrow {
namespace {

constexpr float kBlur = 0.01f;  // in body space
constexpr int kNeighbours = 3;

}  // namespace

LabelChances SurfaceProbes::labelsAround(const Vec3& point) const {
  LabelChances sum = LabelChances::Zero();
  for (const SurfaceProbe& probe : all) {
    const float nearness = 1 / ((probe.axis() - point).squaredNorm() + kBlur * kBlur);
    sum += nearness * nearness * probe.labels;
  }
  return sum / (sum.sum() + 1e-20f);
}

SurfaceProbes probeSurface(const Cloud& cloud, const LabelTable& labels, const Frame& frame) {
  SurfaceProbes probes;
  for (int index = 0; index < kSurfaceProbes; ++index) {
    const Patch& patch = cloud.patches[index];
    probes.all.push_back(
        {frame.enter(patch.points[0]), frame.axes.transpose() * patch.normals[0], patch.radius / frame.unit,
         labels.middleCols<kPatchPoints>(Eigen::Index{index} * kPatchPoints).rowwise().mean()});
    Eigen::VectorXf paths = cloud.paths.col(index).head(kSurfaceProbes);
    for (int found = 0, nearest = index; found < kNeighbours; ++found) {
      paths[nearest] = std::numeric_limits<float>::max();
      paths.minCoeff(&nearest);
      probes.neighbours.push_back({index, nearest});
    }
  }
  return probes;
}

}  // namespace marrow
