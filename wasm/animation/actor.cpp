#include "animation/actor.h"

#include <utility>

#include "anatomy/accessory_names.h"
#include "anatomy/standard_bones.h"
#include "pose/curves.h"
#include "recognition/orientation.h"
#include "rig/neutral.h"
#include "rig/standing.h"

namespace marrow {
namespace {

using Eigen::Quaternionf;

Frame canonicalFrame(const Skeleton& skeleton, int hips, const Eigen::Matrix3f& axes,
                     std::span<const Vec3> positions, const Weights& weights) {
  Frame canonical{skeleton[hips].position, axes};
  Box box;
  Box bones;
  // A staff may reach below the soles.
  for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
    if (!skeleton[weights.joints[vertex * weights.influences]].name.starts_with(kPropStem))
      box.extend(canonical.enter(positions[vertex]));
  }
  for (size_t joint = 0; box.isEmpty() && joint < skeleton.size(); ++joint)
    bones.extend(canonical.enter(skeleton[joint].position));
  box.extend(bones);
  const float size = box.sizes().maxCoeff();
  return canonical.then({{0, box.min().y(), 0}, Eigen::Matrix3f::Identity(), size > 0 ? size : 1});
}

}  // namespace

Eigen::Matrix3f snapBodyFrame(const Vec3& up, const Vec3& front) {
  const Vec3 y = nearestAxis(up);
  const Vec3 ahead = front - y * y.dot(front);
  const Vec3 z = nearestAxis(ahead.isZero(0) ? y.unitOrthogonal() : ahead);
  Eigen::Matrix3f axes;
  axes << y.cross(z), y, z;
  return axes;
}

Actor::Actor(const Skeleton& skeleton, const Eigen::Matrix3f& bodyFrame, std::span<const Vec3> positions,
             const Weights& weights)
    : bind(skeleton),
      parts(findBodyParts(skeleton, bodyFrame)),
      neutral(skeleton.size(), Quaternionf::Identity()) {
  roles = inferRoles(skeleton, parts, bodyFrame);
  // A humanoid's lean and heading are part of its pose, so its canonical frame follows the file's axes.
  canonical = canonicalFrame(skeleton, parts.trunk.hips,
                             roles ? snapBodyFrame(bodyFrame.col(1), bodyFrame.col(2)) : bodyFrame, positions,
                             weights);
  for (Joint& joint : bind) {
    joint.position = canonical.enter(joint.position);
    joint.rotation = Quaternionf(canonical.axes).normalized().conjugate() * joint.rotation;
  }
  std::vector<Vec3> vertices;
  for (const Vec3& position : positions) vertices.push_back(canonical.enter(position));
  const std::optional<Rotations> changed =
      roles ? findNeutralPose(bind, *roles, vertices, weights) : findStandingPose(bind, parts);
  if (changed) neutral = *changed;

  const Posture straightened(bind, {toLocalRotations(bind, neutral)});
  rest = bind;
  for (int joint = 0; std::cmp_less(joint, rest.size()); ++joint) {
    rest[joint].position = straightened.at(joint) - level(straightened.at(parts.trunk.hips));
    rest[joint].rotation.setIdentity();
  }
  findLegs(canonical.axes.transpose());
  std::vector<bool> isSole(rest.size());
  for (const Leg& leg : legs) {
    for (const int joint : leg.sole) isSole[joint] = true;
  }
  hull = Hull(bind, straightened, vertices, weights, isSole);
  standOnFloor(changed.has_value());
}

void Actor::findLegs(const Eigen::Matrix3f& toCanonical) {
  for (const LimbChain* limb : limbs(LimbKind::Leg)) {
    Leg leg;
    leg.side = limb->side;
    for (int index = limb->upper; index <= limb->end; ++index) {
      const int joint = limb->joints[index];
      if (!leg.chain.empty()) leg.length += (at(joint) - at(leg.ankle())).norm();
      leg.chain.push_back(joint);
      const bool isGiven = !roles && !limb->hinges[index].isZero(0);
      leg.hinges.emplace_back(isGiven ? neutral[joint] * (toCanonical * limb->hinges[index]) : Vec3::UnitX());
    }
    if (leg.length < 1e-3f) continue;
    if (const size_t next = limb->end + 1; next < limb->joints.size() && rest[limb->joints[next]].deforms)
      leg.toe = limb->joints[next];
    if (limb->upper > 0) leg.girdle = limb->joints[limb->upper - 1];
    leg.hasFoot = rest[leg.ankle()].deforms;
    leg.sole = below(leg.chain[leg.chain.size() - 2]);
    legs.push_back(std::move(leg));
  }
  if (!roles) arrangeLegs();
}

// Pairs legs by position, since a skeleton fitted to a turning body may have paired them wrongly.
void Actor::arrangeLegs() {
  float middle = 0;
  for (const Leg& leg : legs) middle += at(leg.ankle()).x() / legs.size();
  for (Leg& leg : legs) {
    const float aside = at(leg.ankle()).x() - middle;
    if (std::abs(aside) > 0.1f * leg.length) leg.side = aside > 0 ? Side::Left : Side::Right;
  }
  const auto lead = [&](const Leg& leg) { return at(leg.hip()).z() + 0.1f * at(leg.ankle()).z(); };
  for (Leg& leg : legs) {
    leg.rank = static_cast<int>(std::ranges::count_if(
        legs, [&](const Leg& other) { return other.side == leg.side && lead(other) > lead(leg); }));
  }
  std::ranges::stable_sort(legs, {}, [](const Leg& leg) { return std::pair(leg.rank, leg.side); });
  // A quadruped's wrist folds its foot back, even where the straight foreleg leans a little the other way.
  for (Leg& leg : legs) {
    if (leg.rank > 0 || legs.back().rank != 1 || leg.chain.size() < 4) continue;
    const size_t wrist = leg.chain.size() - 2;
    const Vec3 forearm = at(leg.chain[wrist]) - at(leg.chain[wrist - 1]);
    if (degreesBetween(forearm, at(leg.ankle()) - at(leg.chain[wrist])) < 25 &&
        degreesBetween(forearm, -Vec3::UnitY()) < 35)
      leg.hinges[wrist] = (Vec3::UnitX() - forearm * forearm.x() / forearm.squaredNorm()).normalized();
  }
}

void Actor::standOnFloor(bool isReposed) {
  std::erase_if(legs, [&](const Leg& leg) { return std::isinf(hull.lowest(stand(), leg.sole)); });
  float floor = std::numeric_limits<float>::infinity();
  for (Leg& leg : legs) {
    const float lowest = hull.lowest(stand(), leg.sole);
    floor = std::min(floor, lowest);
    Box print;
    for (const Vec3& point : hull.pointsOf(stand(), leg.sole)) {
      if (point.y() < lowest + 0.03f * leg.length) print.extend(point);
    }
    leg.heel = Vec3(print.center().x(), lowest, print.min().z()) - at(leg.ankle());
    leg.ball = Vec3(print.center().x(), lowest, print.max().z()) - at(leg.ankle());
    // A toe that does not lie ahead of the ankle is only the last part of a hoof.
    if (leg.toe >= 0 && degreesBetween(at(leg.toe) - at(leg.ankle()), Vec3::UnitZ()) > 60) leg.toe = -1;
    if (leg.toe >= 0) leg.ball = at(leg.toe) - at(leg.ankle());
  }
  if (!isReposed || legs.empty()) return;
  for (Joint& joint : rest) joint.position.y() -= floor;
}

int Actor::role(std::string_view bone) const {
  return roles ? (*roles)[findStandardBone(bone)] : -1;
}

std::vector<const LimbChain*> Actor::limbs(LimbKind kind) const {
  std::vector<const LimbChain*> found;
  for (const LimbChain& limb : parts.limbs) {
    if (limb.kind == kind && limb.carrier < 0) found.push_back(&limb);
  }
  return found;
}

std::vector<int> Actor::below(int joint) const {
  std::vector<int> joints;
  for (int other = joint; std::cmp_less(other, bind.size()); ++other) {
    if (carries(bind, joint, other)) joints.push_back(other);
  }
  return joints;
}

float Actor::legLength() const {
  float sum = 0;
  for (const Leg& leg : legs) sum += leg.length;
  return legs.empty() ? 0.4f : sum / legs.size();
}

Clip Actor::record(std::span<const Posture> postures) const {
  Clip clip;
  std::vector<Rotations> keys;
  for (const Posture& posture : postures) {
    Rotations rotations = neutral;
    for (int joint = 0; std::cmp_less(joint, rest.size()); ++joint)
      rotations[joint] = posture.rotation(joint) * neutral[joint];
    keys.push_back(toLocalRotations(bind, rotations));
    clip.offsets.emplace_back(canonical.axes * (posture.at(0) - bind[0].position) * canonical.unit);
  }
  setRotationTracksWithTwists(clip, bind, keys);
  return clip;
}

}  // namespace marrow
