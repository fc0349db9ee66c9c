#include "rig/added_limbs.h"

#include "anatomy/joint_names.h"
#include "anatomy/name_styles.h"
#include "anatomy/subskeleton.h"
#include "geometry/error.h"
#include "geometry/segment.h"
#include "pose/reflection.h"
#include "skeleton/centring.h"
#include "skeleton/creature.h"

namespace marrow {
namespace {

constexpr float kShortest = 0.03f;  // of the body's size
constexpr float kOwnFlesh = 1.5f;   // radii, within which a bone has a limb already

// Where its joints go, as shares of its length. The tip is at one.
std::vector<float> sharesOf(LimbKind kind) {
  if (kind == LimbKind::Leg || kind == LimbKind::Arm) return {0, 0.42f, 0.82f};
  if (kind == LimbKind::Wing) return {0, 0.3f, 0.62f};
  return {0, 0.2f, 0.4f, 0.6f, 0.8f};
}

// Such as `leg3`, which no name starts with.
std::string freeStem(const Skeleton& skeleton, LimbKind kind) {
  for (int number = 1;; ++number) {
    std::string stem = nameOf(kind) + (kind == LimbKind::Tail && number == 1 ? "" : std::to_string(number));
    if (std::ranges::none_of(skeleton,
                             [&](const Joint& joint) { return joint.name.starts_with(stem + '_'); }))
      return stem;
  }
}

int carrierOf(const Poser& poser, const Vec3& root) {
  const Trunk& trunk = poser.parts().trunk;
  std::vector<int> joints{trunk.hips};
  for (const auto* list : {&trunk.spine, &trunk.rear})
    joints.insert(joints.end(), list->begin(), list->end());
  return std::ranges::min(joints, {},
                          [&](int joint) { return (poser.skeleton()[joint].position - root).norm(); });
}

// Whether there is flesh at a point, and no bone in it.
bool isBare(const Skeleton& skeleton, const Solid& solid, const Vec3& point) {
  const float radius = solid.proxy.frame.unit * solid.depthAt(solid.proxy.frame.enter(point));
  return radius > 0 && std::ranges::none_of(skeleton, [&](const Joint& end) {
           const Segment bone{skeleton[std::max(end.parent, 0)].position, end.position};
           return (bone.nearest(point) - point).norm() < kOwnFlesh * radius;
         });
}

// The limbs whose outer half has a joint in the flesh along these points. A humanoid keeps its own four.
std::vector<const LimbChain*> findRivals(const Poser& poser, const Solid& solid,
                                         std::span<const Vec3> points) {
  const Frame& frame = solid.proxy.frame;
  const auto isAlong = [&](int joint) {
    const Vec3& position = poser.skeleton()[joint].position;
    for (size_t index = 2; index < points.size(); ++index) {
      const Vec3 nearest = Segment{points[index - 1], points[index]}.nearest(position);
      if ((nearest - position).norm() < kOwnFlesh * frame.unit * (solid.depthAt(frame.enter(nearest)) + 1))
        return true;
    }
    return false;
  };
  std::vector<const LimbChain*> rivals;
  for (const LimbChain& limb : poser.parts().limbs) {
    const bool isStandard =
        poser.parts().humanoid && findBoneInAnyStyle(poser.skeleton()[limb.joints[0]].name) >= 0;
    if (limb.carrier < 0 && !isStandard &&
        std::ranges::any_of(std::span(limb.joints).subspan(limb.joints.size() / 2), isAlong))
      rivals.push_back(&limb);
  }
  return rivals;
}

void addChain(const Poser& poser, const std::string& stem, const std::string& suffix,
              std::span<const Vec3> points, std::vector<JointEdit>& edits) {
  std::string parent = poser.skeleton()[carrierOf(poser, points[0])].name;
  for (size_t index = 0; index < points.size(); ++index) {
    JointEdit& edit = edits.emplace_back();
    edit.kind = JointEdit::Kind::Add;
    edit.isTip = index + 1 == points.size();
    edit.name = edit.isTip ? tipName(parent)
                           : std::string(stem).append("_").append(std::to_string(index + 1)).append(suffix);
    edit.parent = std::exchange(parent, edit.name);
    edit.position = points[index];
  }
}

}  // namespace

std::vector<JointEdit> planLimb(const Skeleton& skeleton, const Eigen::Matrix3f& bodyFrame,
                                const Solid& solid, const JointEdit& edit) {
  if ((edit.end - edit.position).norm() < kShortest * solid.size * solid.proxy.frame.unit)
    throw Error("INVALID_ARGUMENT", "The limb's root and its tip are too near to each other.");
  const Poser poser(skeleton, bodyFrame);
  const Reflection reflection(poser, solid);
  const std::vector<float> shares = sharesOf(edit.limb);
  const auto jointsBetween = [&](const Vec3& root, const Vec3& tip) {
    std::vector<Vec3> points = centreLine(solid, root, tip, shares);
    points.push_back(tip);
    return points;
  };
  const std::vector<Vec3> points = jointsBetween(edit.position, edit.end);
  const Side side = edit.limb == LimbKind::Tail ? Side::Centre : reflection.sideOf(points[2]);
  std::vector<JointEdit> edits;
  std::vector<bool> isReplaced(skeleton.size());
  const auto replace = [&](int root) {
    if (isReplaced[root]) return;
    JointEdit& removal = edits.emplace_back();
    removal.kind = JointEdit::Kind::Delete;
    removal.joint = skeleton[root].name;
    removal.takesChildren = true;
    for (int joint = root; joint < std::ssize(skeleton); ++joint)
      isReplaced[joint] = isReplaced[joint] || carries(skeleton, root, joint);
  };
  const auto imageOf = [&](const Vec3& point) -> Vec3 { return 2 * reflection.onPlane(point) - point; };
  const bool mayMirror =
      edit.mirrors && side != Side::Centre && solid.depthAt(solid.proxy.frame.enter(imageOf(points[2]))) > 0;
  for (const LimbChain* rival : findRivals(poser, solid, points)) {
    replace(rival->joints[0]);
    if (mayMirror && rival->twin >= 0) replace(poser.parts().limbs[rival->twin].joints[0]);
  }
  std::vector<uint16_t> kept;
  const Skeleton others = withoutJoints(skeleton, isReplaced, kept);
  const std::string stem = freeStem(others, edit.limb);
  const std::string suffix = side == Side::Left ? "_L" : "_R";
  addChain(poser, stem, side == Side::Centre ? "" : suffix, points, edits);
  if (mayMirror && isBare(others, solid, imageOf(points[2])))
    addChain(poser, stem, side == Side::Left ? "_R" : "_L",
             jointsBetween(imageOf(edit.position), imageOf(edit.end)), edits);
  return edits;
}

}  // namespace marrow
