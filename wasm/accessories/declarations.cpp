#include "accessories/declarations.h"

#include "anatomy/joint_names.h"
#include "anatomy/name_styles.h"
#include "anatomy/subskeleton.h"
#include "geometry/segment.h"
#include "skin/vertex_weights.h"

namespace marrow {
namespace {

using Kind = DeclaredPart::Kind;

// Of the allowed joints, the one with the nearest bone.
int nearestBone(const Skeleton& skeleton, const std::vector<bool>& isAllowed, const Vec3& point) {
  int nearest = 0;
  float least = std::numeric_limits<float>::infinity();
  for (const Joint& end : skeleton) {
    if (end.parent < 0 || !isAllowed[end.parent] || !skeleton[end.parent].deforms) continue;
    const float gap = (Segment{skeleton[end.parent].position, end.position}.nearest(point) - point).norm();
    if (gap < least) std::tie(least, nearest) = std::pair(gap, end.parent);
  }
  return nearest;
}

}  // namespace

Declarations::Declarations(std::span<const DeclaredPart> parts, LabelledMesh& labelled,
                           const Skeleton& skeleton, const BodyParts& body)
    : parts_(parts),
      labelled_(labelled),
      skeleton_(skeleton),
      body_(body),
      partOf_(partsByVertex(parts, labelled.mesh.positions.size())),
      onProxy_(partsOnProxy(parts, labelled.solid.proxy)) {}

// Only a humanoid has hands to hold a prop in.
Kind Declarations::kindOf(int part) const {
  return parts_[part].kind == Kind::Prop && !body_.humanoid ? Kind::Rigid : parts_[part].kind;
}

// The rig may have had other names when the part was declared.
int Declarations::jointOf(int part, const Weights& weights) const {
  const std::string& name = parts_[part].joint;
  const int bone = findBoneInAnyStyle(name);
  for (int joint = 0; joint < std::ssize(skeleton_); ++joint) {
    const Joint& own = skeleton_[joint];
    if (own.deforms && (own.name == name || (bone >= 0 && findBoneInAnyStyle(own.name) == bone)))
      return joint;
  }
  InfluenceMean mean;
  for (size_t vertex = 0; vertex < partOf_.size(); ++vertex) {
    if (partOf_[vertex] == part) mean.add(influencesOf(weights, vertex), 1);
  }
  return mean.take().strongest().joint;
}

void Declarations::relabel(int part, SurfaceLabel label) {
  for (Eigen::Index vertex = 0; vertex < labelled_.chances.cols(); ++vertex) {
    if (onProxy_[vertex] == part) labelled_.chances.col(vertex) = LabelChances::Unit(indexOf(label));
  }
}

void Declarations::keepOn(int part, const std::vector<bool>& isAllowed, Weights& weights) const {
  InfluenceMean mean;
  for (size_t vertex = 0; vertex < partOf_.size(); ++vertex) {
    if (partOf_[vertex] != part) continue;
    const Influences old = influencesOf(weights, vertex);
    for (const auto& [joint, amount] : old.all())
      mean.add(isAllowed[joint] ? joint : nearestBone(skeleton_, isAllowed, labelled_.mesh.positions[vertex]),
               amount);
    setInfluences(weights, vertex, mean.take());
  }
}

void Declarations::applyLimb(int part, Weights& weights) {
  const int joint = jointOf(part, weights);
  Vec3 centre = Vec3::Zero();
  for (size_t vertex = 0; vertex < partOf_.size(); ++vertex) {
    if (partOf_[vertex] == part) centre += labelled_.mesh.positions[vertex];
  }
  centre /= static_cast<float>(std::ranges::count(partOf_, part));
  const LimbChain* chosen = nullptr;
  float least = std::numeric_limits<float>::infinity();
  for (const LimbChain& limb : body_.limbs) {
    if (limb.carrier >= 0) continue;
    const Vec3& middle = skeleton_[limb.joints[limb.joints.size() / 2]].position;
    const float gap = carries(skeleton_, limb.joints[0], joint) ? 0 : (middle - centre).norm();
    if (gap < least) std::tie(least, chosen) = std::pair(gap, &limb);
  }
  if (chosen == nullptr) return;
  const SurfaceLabel arm = chosen->side == Side::Left ? SurfaceLabel::kLeftArm : SurfaceLabel::kRightArm;
  relabel(part, chosen->kind == LimbKind::Arm ? arm : SurfaceLabel::kTentacle);
  keepOn(part, flagBelow(skeleton_, chosen->joints[0]), weights);
}

void Declarations::applyCloth(int part, Weights& weights) {
  relabel(part, SurfaceLabel::kCloth);
  std::vector<bool> isAllowed(skeleton_.size(), true);
  for (const LimbChain& limb : body_.limbs) {
    for (int joint = 0; limb.kind == LimbKind::Arm && joint < std::ssize(skeleton_); ++joint)
      isAllowed[joint] = isAllowed[joint] && !carries(skeleton_, limb.joints[limb.upper], joint);
  }
  keepOn(part, isAllowed, weights);
}

// It stays joined to the surface of its own bone and of those beside that, and is cut from any other.
void Declarations::applyRigid(int part, const Weights& weights) {
  relabel(part, SurfaceLabel::kTrunk);
  Separable& rigid = rigid_.emplace_back();
  rigid.kind = Separable::Kind::Prop;
  rigid.joint = jointOf(part, weights);
  for (int joint = 0; joint < std::ssize(skeleton_); ++joint) {
    const int above = skeleton_[rigid.joint].parent;
    rigid.isBelow.push_back(joint == rigid.joint || joint == above ||
                            skeleton_[joint].parent == rigid.joint ||
                            (above >= 0 && joint == skeleton_[above].parent));
  }
  rigid.axis = {labelled_.solid.proxy.frame.enter(skeleton_[rigid.joint].position)};
  rigid.stop = 2 * labelled_.solid.size;
  for (const int each : onProxy_) rigid.chances.push_back(each == part ? 1 : 0);
}

void Declarations::apply(Weights& weights) {
  for (int part = 0; part < std::ssize(parts_); ++part) {
    if (std::ranges::count(onProxy_, part) == 0) continue;
    if (kindOf(part) == Kind::Limb) applyLimb(part, weights);
    if (kindOf(part) == Kind::Cloth) applyCloth(part, weights);
    if (kindOf(part) == Kind::Rigid) applyRigid(part, weights);
  }
}

std::vector<PropVote> Declarations::propVotes() const {
  std::vector<PropVote> votes(onProxy_.size());
  for (int part = 0; part < std::ssize(parts_); ++part) {
    const Side side = sideInName(parts_[part].joint);
    PropVote vote = side == Side::Left ? PropVote::LeftHand : PropVote::RightHand;
    if (side == Side::Centre) vote = PropVote::EitherHand;
    if (kindOf(part) != Kind::Prop) vote = PropVote::Body;
    for (size_t vertex = 0; vertex < votes.size(); ++vertex) {
      if (onProxy_[vertex] == part) votes[vertex] = vote;
    }
  }
  return votes;
}

}  // namespace marrow
