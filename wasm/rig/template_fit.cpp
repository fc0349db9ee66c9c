#include "rig/template_fit.h"

#include "anatomy/joint_names.h"
#include "anatomy/standard_bones.h"
#include "geometry/nearest.h"
#include "geometry/segment.h"

namespace marrow {
namespace {

// Shares of the body's size.
constexpr float kNearSurface = 0.015f;
constexpr float kNearBone = 0.08f;  // beyond the flesh around it
constexpr float kMeanLimbGap = 0.03f;
constexpr float kWorstLimbGap = 0.09f;

constexpr float kMostOutside = 0.06f;  // of the joints
constexpr float kMostBare = 0.08f;     // of the fit's joints

bool liesInside(const Skeleton& given, const Solid& solid) {
  const NearestPoints surface(solid.proxy.mesh.positions);
  float outside = 0;
  float all = 0;
  for (const Joint& joint : given) {
    if (!joint.deforms || joint.parent < 0 || readPartName(joint.name).isHandle) continue;
    const Vec3 place = solid.proxy.frame.enter(joint.position);
    const float gap = (solid.proxy.mesh.positions[surface.nearest(place)] - place).norm();
    outside += solid.depthAt(place) == 0 && gap > kNearSurface * solid.size ? 1 : 0;
    ++all;
  }
  return outside <= kMostOutside * all;
}

// Each of the fit's joints stands for a part of the body.
bool reachesEveryPart(const Skeleton& given, const FittedSkeleton& fit, const Solid& solid) {
  const Frame& frame = solid.proxy.frame;
  const auto isBare = [&](const Joint& own) {
    return own.deforms && std::ranges::none_of(given, [&](const Joint& end) {
             const Vec3 foot =
                 Segment{end.position, (end.parent < 0 ? end : given[end.parent]).position}.nearest(
                     own.position);
             return (foot - own.position).norm() / frame.unit <
                    solid.depthAt(frame.enter(foot)) + kNearBone * solid.size;
           });
  };
  return static_cast<float>(std::ranges::count_if(fit.skeleton, isBare)) <=
         kMostBare * static_cast<float>(fit.skeleton.size());
}

bool hasLimbsNear(const Skeleton& given, const Roles& roles, const FittedSkeleton& fit, float size) {
  std::vector<float> gaps;
  for (const char* limb : {"LeftArm", "RightArm", "LeftUpLeg", "RightUpLeg"}) {
    for (int bone = findStandardBone(limb), last = bone + 2; bone <= last; ++bone) {
      const auto own = std::ranges::find(fit.skeleton, standardBones()[bone].name, &Joint::name);
      if (roles[bone] >= 0 && own != fit.skeleton.end())
        gaps.push_back((own->position - given[roles[bone]].position).norm() / size);
    }
  }
  const auto all = Eigen::VectorXf::Map(gaps.data(), std::ssize(gaps));
  return gaps.empty() || (all.mean() < kMeanLimbGap && all.maxCoeff() < kWorstLimbGap);
}

}  // namespace

bool fitsAlready(const Skeleton& given, const std::optional<Roles>& roles, const FittedSkeleton& fit,
                 const Solid& solid) {
  return liesInside(given, solid) && reachesEveryPart(given, fit, solid) &&
         (!roles || hasLimbsNear(given, *roles, fit, solid.size * solid.proxy.frame.unit));
}

}  // namespace marrow
