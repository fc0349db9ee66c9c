#include "separation/separable.h"

#include <limits>

#include "anatomy/subskeleton.h"
#include "geometry/measures.h"
#include "geometry/segment.h"
#include "pose/limbs.h"

namespace marrow {
namespace {

constexpr float kSurest = 0.95f;  // no evidence counts for more, so that the other kind can overrule it
constexpr float kWeightTrust = 0.6f;
constexpr float kLabelTrust = 0.6f;
constexpr float kNoWaist = 0.97f;
constexpr float kRobed = 0.2f;  // the mean chance of cloth

struct JointRule {
  // A cut stops so many girths from the joint, within these shares of the first bone.
  float girths;
  float least;
  float most;
  float steepest;  // so that the joint's widest turn about triples an edge
};

constexpr JointRule kShoulder{1.1f, 0.25f, 0.6f, 1.15f};
constexpr JointRule kElbow{1.6f, 0.4f, 0.8f, 0};
constexpr JointRule kHip{1.6f, 0.4f, 0.9f, 1.3f};
constexpr JointRule kKnee{1.6f, 0.4f, 0.8f, 1.5f};
constexpr JointRule kAnkle{0, 0, 0, 0};
// An animal's thigh and upper arm lie within its flank, and a tail's and a wing's first bones are short.
constexpr JointRule kFlank{2, 1, 2, 0};

float logOdds(float chance) {
  // Nearly every point of a body is surely not of this part.
  if (chance <= 1 - kSurest) return std::log((1 - kSurest) / kSurest);
  const float bounded = std::min(chance, kSurest);
  return std::log(bounded / (1 - bounded));
}

// The nearest point of a line, and how far along it that is.
std::pair<Vec3, float> nearestOn(std::span<const Vec3> line, const Vec3& point) {
  float least = std::numeric_limits<float>::infinity();
  std::pair<Vec3, float> found{line[0], 0};
  float before = 0;
  for (size_t end = 1; end < line.size(); ++end) {
    const Segment bone{line[end - 1], line[end]};
    const Vec3 foot = bone.nearest(point);
    if (const float gap = (point - foot).squaredNorm(); gap < least) {
      least = gap;
      found = {foot, before + (foot - bone.from).norm()};
    }
    before += bone.length();
  }
  return found;
}

// What is labelled a prop and is none may be a sleeve or a cape, so there the weights decide.
std::vector<float> armChances(const LabelledMesh& labelled, Side side) {
  using enum SurfaceLabel;
  std::vector<float> chances = labelled.chancesOf({side == Side::Left ? kLeftArm : kRightArm});
  const std::vector<float> held = labelled.chancesOf({side == Side::Left ? kLeftProp : kRightProp});
  for (size_t vertex = 0; vertex < chances.size(); ++vertex) chances[vertex] += held[vertex] / 2;
  return chances;
}

class LimbMaker {
 public:
  LimbMaker(const Solid& solid, const Skeleton& skeleton, std::span<const Influences> onProxy)
      : solid_(solid), skeleton_(skeleton), onProxy_(onProxy), areas_(vertexAreas(solid.proxy.mesh)) {}

  [[nodiscard]] std::vector<Vec3> axisOf(std::span<const int> joints) const {
    std::vector<Vec3> axis;
    for (const int joint : joints) axis.push_back(solid_.proxy.frame.enter(skeleton_[joint].position));
    return axis;
  }

  // `joints` run outward, and are at least two.
  [[nodiscard]] Separable make(std::span<const int> joints, const JointRule& rule) const {
    Separable limb;
    limb.joint = joints[0];
    limb.isBelow = flagBelow(skeleton_, limb.joint);
    limb.axis = axisOf(joints);
    const Segment bone{limb.axis[0], limb.axis[1]};
    // A harmonic mean, which a shoulder pad or a wide sleeve changes little.
    float area = 1e-6f;
    float nearness = area;
    for (size_t vertex = 0; vertex < onProxy_.size(); ++vertex) {
      const float share = onProxy_[vertex].on(limb.joint);
      const Vec3& point = solid_.proxy.mesh.positions[vertex];
      area += areas_[vertex] * share * share;
      nearness += areas_[vertex] * share * share / std::max((point - bone.nearest(point)).norm(), 1.0f);
    }
    limb.girth = area / nearness;
    limb.stop = std::clamp(rule.girths * limb.girth, rule.least * bone.length(), rule.most * bone.length());
    limb.steepest = rule.steepest;
    return limb;
  }

 private:
  const Solid& solid_;
  const Skeleton& skeleton_;
  std::span<const Influences> onProxy_;
  std::vector<float> areas_;
};

// Whether one solid robe stands for both shins.
bool isRobed(const LabelledMesh& labelled, const Separable& shin) {
  const Mesh& mesh = labelled.solid.proxy.mesh;
  const float reach = (shin.axis[1] - shin.axis[0]).norm() / 2;
  float cloth = 0;
  float count = 0;
  for (Eigen::Index vertex = 0; vertex < labelled.chances.cols(); ++vertex) {
    if ((mesh.positions[vertex] - shin.axis[1]).norm() > reach) continue;
    cloth += labelled.chances(indexOf(SurfaceLabel::kCloth), vertex);
    ++count;
  }
  return cloth > kRobed * count && shin.isWrapped(labelled.solid, (shin.axis[0] + shin.axis[1]) / 2);
}

void barOtherArms(std::span<Separable> limbs, size_t jointCount) {
  for (Separable& limb : limbs) {
    limb.isBarred.resize(jointCount);
    for (const Separable& arm : limbs) {
      for (size_t joint = 0; arm.isArm && !arm.isBelow[limb.joint] && joint < jointCount; ++joint)
        limb.isBarred[joint] = limb.isBarred[joint] || arm.isBelow[joint];
    }
  }
}

}  // namespace

float Separable::along(const Vec3& point) const {
  return nearestOn(axis, point).second;
}

bool Separable::isWrapped(const Solid& solid, const Vec3& point) const {
  if (twinAxis.empty()) return false;
  const Vec3 own = nearestOn(axis, point).first;
  const Vec3 other = nearestOn(twinAxis, own).first;
  return solid.depthAt((own + other) / 2) >=
         kNoWaist * std::max({solid.depthAt(own), solid.depthAt(other), 1.0f});
}

float Separable::evidence(float share, uint32_t proxyVertex) const {
  if (kind == Kind::Prop) return logOdds(chances[proxyVertex]);
  if (chances.empty()) return logOdds(share);
  return kWeightTrust * logOdds(share) + kLabelTrust * logOdds(chances[proxyVertex]);
}

std::vector<Separable> findLimbs(const LabelledMesh& labelled, const Skeleton& skeleton,
                                 const Eigen::Matrix3f& bodyFrame, std::span<const Influences> onProxy) {
  const BodyParts parts = findBodyParts(skeleton, bodyFrame);
  const LimbMaker maker(labelled.solid, skeleton, onProxy);
  std::vector<Separable> arms;
  std::vector<Separable> others;
  std::vector<Separable> lower;
  for (const LimbChain& limb : parts.limbs) {
    const auto joints = std::span(limb.joints).subspan(limb.upper);
    const bool isWanted = limb.kind <= LimbKind::Wing || limb.kind == LimbKind::Tail;
    if (limb.carrier >= 0 || !isWanted || joints.size() < 3) continue;
    if (limb.kind != LimbKind::Arm) {
      const bool isPersons = parts.humanoid && limb.kind == LimbKind::Leg;
      others.push_back(maker.make(joints, isPersons ? kHip : kFlank));
      if (!isPersons) continue;
      lower.push_back(maker.make(joints.subspan(1), kKnee));
      if (limb.twin < 0) continue;
      others.back().twinAxis = lower.back().twinAxis = maker.axisOf(parts.limbs[limb.twin].joints);
      if (joints.size() > 3 && isRobed(labelled, lower.back()))
        arms.emplace_back(maker.make(joints.subspan(2), kAnkle)).isUnderHem = true;
      continue;
    }
    Separable& arm = arms.emplace_back(maker.make(joints, kShoulder));
    arm.isArm = true;
    // The labels know of one pair of arms, which is the standard pair: it has collarbones.
    if (parts.humanoid && limb.upper > 0 && limb.side != Side::Centre)
      arm.chances = armChances(labelled, limb.side);
    lower.push_back(maker.make(joints.subspan(1), kElbow));
  }
  // A whole arm goes before its forearm, which then has only the upper arm left to leave.
  for (const auto* list : {&others, &lower}) arms.insert(arms.end(), list->begin(), list->end());
  barOtherArms(arms, skeleton.size());
  return arms;
}

}  // namespace marrow
