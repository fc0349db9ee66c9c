#include <algorithm>
#include <utility>

#include "anatomy/standard_bones.h"
#include "geometry/shortest_arc.h"
#include "recognition/orientation.h"
#include "rig/rest_pose.h"
#include "rig/template_fit.h"

namespace marrow {
namespace {

using Eigen::Quaternionf;

// A limb's bone points at the next joint. Any other bone's direction depends on the body's build.
bool isAimed(std::string_view name) {
  return name.ends_with("Arm") || name.ends_with("Leg") || name.find("Hand") != std::string_view::npos;
}

// The bone that a standard bone points at, or -1.
int nextBone(int bone) {
  const StandardBone& own = standardBones()[bone];
  if (own.isTip) return -1;
  return own.name.ends_with("Hand") ? findStandardBone(own.name + "Middle1") : bone + 1;
}

class TemplateFitter {
 public:
  TemplateFitter(const Skeleton& given, Roles roles, const FittedSkeleton& fit)
      : given_(given),
        roles_(std::move(roles)),
        ours_(roles_.size(), -1),
        fit_(fit),
        result_(given),
        rotations_(given.size()) {
    for (int joint = 0; std::cmp_less(joint, fit.skeleton.size()); ++joint) {
      if (const int bone = findStandardBone(fit.skeleton[joint].name); bone >= 0) ours_[bone] = joint;
    }
    for (size_t bone = 0; bone < roles_.size(); ++bone) {
      if (ours_[bone] < 0) roles_[bone] = -1;
    }
    const auto between = [&](const char* from, const char* to) -> Vec3 {
      return theirs(findStandardBone(to)) - theirs(findStandardBone(from));
    };
    const Vec3 up = nearestAxis(between("LeftUpLeg", "LeftArm") + between("RightUpLeg", "RightArm"));
    const Vec3 across = between("RightArm", "LeftArm") + between("RightUpLeg", "LeftUpLeg");
    bodyFrame_ = boneRotation(up, nearestAxis(across.cross(up)));
    whole_ = (Quaternionf(fit.bodyFrame) * bodyFrame_.conjugate()).normalized();

    float ourLength = 0;
    float theirLength = 0;
    for (const auto& [from, to] : {std::pair("LeftUpLeg", "LeftLeg"), std::pair("LeftArm", "LeftForeArm"),
                                   std::pair("LeftUpLeg", "LeftArm")}) {
      ourLength += (our(findStandardBone(to)).position - our(findStandardBone(from)).position).norm();
      theirLength += between(from, to).norm();
    }
    if (std::isnormal(ourLength / theirLength)) scale_ = ourLength / theirLength;
  }

  TemplateFit run(std::span<const Vec3> positions, const Weights& weights) && {
    placeRoles(findRestPose(fit_, positions, weights, Rest::T));
    for (int joint = 0; std::cmp_less(joint, given_.size()); ++joint) {
      if (boneOf(joint) < 0) carry(joint);
      result_[joint].rotation = (rotations_[joint] * given_[joint].rotation).normalized();
    }
    return {std::move(result_), whole_};
  }

 private:
  [[nodiscard]] const Vec3& theirs(int bone) const { return given_[roles_[bone]].position; }
  [[nodiscard]] const Joint& our(int bone) const { return fit_.skeleton.at(ours_[bone]); }

  [[nodiscard]] int boneOf(int joint) const {
    const auto found = std::ranges::find(roles_, joint);
    return found == roles_.end() ? -1 : static_cast<int>(found - roles_.begin());
  }

  // The given skeleton is taken to be in a T or an A: each limb swung from the standard pose, not twisted.
  void placeRoles(std::span<const Eigen::Isometry3d> toRest) {
    std::vector swings(roles_.size(), bodyFrame_);
    for (int bone = 0; std::cmp_less(bone, roles_.size()); ++bone) {
      const StandardBone& standard = standardBones()[bone];
      if (standard.parent >= 0) swings[bone] = swings[standard.parent];
      const int joint = roles_[bone];
      if (joint < 0) continue;
      result_[joint].position = our(bone).position;
      if (!isAimed(standard.name)) {
        rotations_[joint] = Quaternionf(toRest[ours_[bone]].linear().cast<float>()).conjugate() * whole_;
        continue;
      }
      const int next = nextBone(bone);
      if (next >= 0 && roles_[next] >= 0)
        swings[bone] = shortestArc(swings[bone] * standard.along, theirs(next) - theirs(bone)) * swings[bone];
      const Quaternionf frame = swings[bone] * boneRotation(standard.along, standard.facing);
      rotations_[joint] = our(bone).rotation * frame.conjugate();
    }
  }

  void carry(int joint) {
    int above = given_[joint].parent;
    while (above >= 0 && boneOf(above) < 0) above = given_[above].parent;
    if (above < 0) {
      placeControl(joint);
      return;
    }
    rotations_[joint] = rotations_[above];
    Vec3 offset = given_[joint].position - given_[above].position;
    result_[joint].position = result_[above].position;
    // Along the bone it stretches with it, so a twist bone or a further vertebra keeps its share.
    if (const int below = jointToward(joint, above); below >= 0) {
      const Vec3 span = given_[below].position - given_[above].position;
      const float share = std::clamp(offset.dot(span) / std::max(span.squaredNorm(), 1e-30f), 0.0f, 1.0f);
      result_[joint].position += share * (result_[below].position - result_[above].position);
      offset -= share * span;
    }
    result_[joint].position += rotations_[above] * offset * scale_;
  }

  // The first joint with a role beyond `joint`, or else the one that `above` points at; or -1.
  [[nodiscard]] int jointToward(int joint, int above) const {
    for (const int other : roles_) {
      if (other >= 0 && carries(given_, joint, other)) return other;
    }
    const int next = nextBone(boneOf(above));
    return next < 0 ? -1 : roles_[next];
  }

  // A handle stays on the joint that it lies on. A root or any other control keeps its position on the floor.
  void placeControl(int joint) {
    const int hip = findStandardBone("LeftUpLeg");
    const float reach = 0.02f * (theirs(hip) - theirs(hip + 1)).norm();
    for (const int other : roles_) {
      if (other < 0 || (given_[other].position - given_[joint].position).norm() > reach) continue;
      result_[joint].position = result_[other].position;
      rotations_[joint] = rotations_[other];
      return;
    }
    const auto underFeet = [&](const Skeleton& skeleton, const Vec3& up) -> Vec3 {
      const Vec3 middle =
          (skeleton[roles_[hip]].position + skeleton[roles_[findStandardBone("RightUpLeg")]].position) / 2;
      float drop = 0;
      for (const int other : roles_) {
        if (other >= 0) drop = std::max(drop, (middle - skeleton[other].position).dot(up));
      }
      return middle - drop * up;
    };
    const Vec3 offset = given_[joint].position - underFeet(given_, bodyFrame_ * Vec3::UnitY());
    result_[joint].position = underFeet(result_, fit_.bodyFrame.col(1)) + whole_ * offset * scale_;
    rotations_[joint] = whole_;
  }

  const Skeleton& given_;
  Roles roles_;
  Roles ours_;  // in the fit
  const FittedSkeleton& fit_;
  Skeleton result_;
  std::vector<Quaternionf> rotations_;  // by given joint
  Quaternionf bodyFrame_;               // of the given skeleton
  Quaternionf whole_;
  float scale_ = 1;
};

}  // namespace

TemplateFit fitTemplateByRoles(const Skeleton& given, const Roles& roles, const FittedSkeleton& fit,
                               std::span<const Vec3> positions, const Weights& weights) {
  return TemplateFitter(given, roles, fit).run(positions, weights);
}

}  // namespace marrow
