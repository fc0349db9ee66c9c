#include "skeleton/hanging_tail.h"

#include <algorithm>

#include "geometry/segment.h"

namespace marrow {
namespace {

// Shares of the body's size.
constexpr float kLeastGap = 0.025f;  // between a patch's limb and any bone
constexpr float kMostRadius = 0.04f;
constexpr float kMostAside = 0.05f;
constexpr float kLeastDrop = 0.2f;  // of the tip, below the hips
constexpr float kMostRootDrop = 0.15f;

constexpr float kLeastShare = 0.85f;  // of what hangs behind: a cape or a skirt spreads to the sides
constexpr size_t kLeastPatches = 5;
constexpr int kMostAbove = 2;  // patches: a braid or a staff goes on up the back

}  // namespace

void markHangingTail(const Solid& solid, const Cloud& body, const Skeleton& skeleton,
                     const Eigen::Matrix3f& bodyFrame, Landmarks& landmarks) {
  std::vector<size_t> tail;
  Box bounds;
  float hanging = 0;
  int above = 0;
  for (size_t index = 0; index < landmarks.extras.size(); ++index) {
    const Patch& patch = body.patches[index];
    const Vec3 centre = patch.points[0] - patch.radius * patch.normals[0];
    const Vec3 at = bodyFrame.transpose() * (centre - landmarks["Hips"].position) / solid.size;
    const auto explains = [&](const Joint& joint) {
      const Segment bone{skeleton[std::max(joint.parent, 0)].position, joint.position};
      return (centre - bone.nearest(centre)).norm() < patch.radius + kLeastGap * solid.size;
    };
    if (at.z() > 0 || std::ranges::any_of(skeleton, explains)) continue;
    const bool isSlender = std::abs(at.x()) < kMostAside && patch.radius < kMostRadius * solid.size;
    above += isSlender && at.y() > kMostAside ? 1 : 0;
    if (at.y() > 0) continue;
    ++hanging;
    if (!isSlender) continue;
    tail.push_back(index);
    bounds.extend(at);
  }
  if (tail.size() < kLeastPatches || static_cast<float>(tail.size()) < kLeastShare * hanging ||
      above > kMostAbove || bounds.min().y() > -kLeastDrop || bounds.max().y() < -kMostRootDrop)
    return;
  for (const size_t index : tail) {
    landmarks.extras[index].setZero();
    landmarks.extras[index][static_cast<int>(Extra::kTail)] = 1;
  }
}

}  // namespace marrow
