#include "recognition/label_field.h"

namespace marrow {
namespace {

constexpr size_t kNeighbours = 4;

std::vector<Vec3> pointsOf(const Cloud& cloud) {
  std::vector<Vec3> points;
  for (const Patch& patch : cloud.patches)
    points.insert(points.end(), patch.points.begin(), patch.points.end());
  return points;
}

}  // namespace

LabelTable mirrored(LabelTable labels) {
  for (int left = indexOf(SurfaceLabel::kLeftArm); left < kSurfaceLabels; left += 2)
    labels.row(left).swap(labels.row(left + 1));
  return labels;
}

LabelField::LabelField(const Cloud& body, const LabelTable& labels)
    : body_(body), labels_(labels), nearest_(pointsOf(body)) {}

LabelChances LabelField::at(const Vec3& point, const Vec3& normal) const {
  LabelChances sum = LabelChances::Zero();
  for (const uint32_t found : nearest_.nearest(point, kNeighbours)) {
    const Patch& patch = body_.patches[found / kPatchPoints];
    const float facing = 1.1f + normal.dot(patch.normals[found % kPatchPoints]);
    const float squaredGap = (patch.points[found % kPatchPoints] - point).squaredNorm();
    sum += facing * facing / (squaredGap + 0.25f) * labels_.col(found);
  }
  return sum / (sum.sum() + 1e-20f);
}

}  // namespace marrow
