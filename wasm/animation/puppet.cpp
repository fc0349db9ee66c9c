#include "animation/puppet.h"

#include "anatomy/joint_names.h"
#include "anatomy/roles.h"
#include "anatomy/standard_bones.h"
#include "anatomy/subskeleton.h"
#include "animation/transfer_clip.h"
#include "skeleton/scenery.h"
#include "skin/vertex_weights.h"

namespace marrow {
namespace {

constexpr float kSamePlace = 0.03f;  // of a limb's upper bone
constexpr float kLeastHeld = 1e-3f;  // of all the weight
constexpr float kMostStray = 0.2f;   // likewise
constexpr float kBoneReach = 1.6f;   // times the bone before: where a last bone of no known length may end

using Parents = std::vector<int>;

// A new parent must not hang from the joint itself.
void rehang(Parents& parents, int joint, int parent) {
  for (int above = parent; above >= 0; above = parents[above]) {
    if (above == joint) return;
  }
  parents[joint] = parent;
}

void rehangByRoles(const Skeleton& skeleton, const Roles& roles, std::span<const float> held,
                   Parents& parents) {
  for (const char* name : {"LeftArm", "RightArm", "LeftUpLeg", "RightUpLeg"}) {
    const int upper = findStandardBone(name);
    const int lower = roles[upper + 1];
    if (const int last = roles[upper + 2]; last >= 0 && !carries(skeleton, lower, last))
      rehang(parents, last, lower);
    const float near = kSamePlace * (skeleton[lower].position - skeleton[roles[upper]].position).norm();
    for (const int cast : std::span(roles).subspan(upper, 3)) {
      for (int twin = 0; cast >= 0 && twin < std::ssize(skeleton); ++twin) {
        if (held[twin] > 0 && held[cast] == 0 && !carries(skeleton, cast, twin) &&
            (skeleton[twin].position - skeleton[cast].position).norm() < near)
          rehang(parents, twin, cast);
      }
    }
  }
}

// The joint of the body that shares the most surface with a part, or else a limb's end beside it, or -1.
int findCarrier(const Skeleton& skeleton, const Weights& weights, int top,
                const std::vector<bool>& isOfBody) {
  const std::vector<bool> isOfPart = flagBelow(skeleton, top);
  std::vector<float> shared(skeleton.size());
  for (size_t vertex = 0; vertex < vertexCount(weights); ++vertex) {
    const Influences own = influencesOf(weights, vertex);
    const float share = shareOf(own, isOfPart);
    for (const auto& [joint, amount] : own.all())
      shared[joint] += isOfBody[joint] && !isOfPart[joint] ? share * amount : 0;
  }
  int nearest = -1;
  float least = kBoneReach;
  for (int joint = 0; joint < std::ssize(skeleton); ++joint) {
    const int parent = skeleton[joint].parent;
    if (!isOfBody[joint] || isOfPart[joint] || parent < 0 ||
        std::ranges::count(skeleton, joint, &Joint::parent) > 0)
      continue;
    const Vec3& position = skeleton[joint].position;
    const float gap =
        (skeleton[top].position - position).norm() / (position - skeleton[parent].position).norm();
    if (gap < least) std::tie(least, nearest) = std::pair(gap, skeleton[joint].deforms ? joint : parent);
  }
  const auto most = std::ranges::max_element(shared);
  const auto partner = static_cast<int>(most - shared.begin());
  return *most > 0 && !carries(skeleton, partner, nearest) ? partner : nearest;
}

// A stray holds weight under joints that hold none, beside the branch that is the body.
void rehangByWeights(const Skeleton& skeleton, const Weights& weights, std::span<const float> held,
                     Parents& parents) {
  std::vector<float> carried(held.begin(), held.end());
  for (size_t joint = skeleton.size(); joint-- > 0;) {
    if (skeleton[joint].parent >= 0) carried[skeleton[joint].parent] += carried[joint];
  }
  std::vector<bool> isUnderWeight(skeleton.size());
  std::vector<bool> isOfBody(skeleton.size());
  std::vector<int> strays;
  for (int joint = 0; joint < std::ssize(skeleton); ++joint) {
    const Joint& own = skeleton[joint];
    const bool isLoose = own.parent < 0 || !isUnderWeight[own.parent];
    const bool isHandle = own.parent >= 0 && carried[own.parent] > 0.5f && readPartName(own.name).isHandle;
    isUnderWeight[joint] = !isHandle && (!isLoose || held[joint] > kLeastHeld);
    const bool isLimb = std::ranges::count_if(flagBelow(skeleton, joint), std::identity()) > 4;
    const bool strayed =
        (isLoose || isHandle) && held[joint] > kLeastHeld && carried[joint] < kMostStray && !isLimb;
    if (strayed && joint != findScenery(skeleton) && parents[joint] == own.parent) strays.push_back(joint);
    isOfBody[joint] = !strayed && (isUnderWeight[joint] && (isLoose || isOfBody[own.parent]));
  }
  for (const int stray : strays) {
    const int carrier = findCarrier(skeleton, weights, stray, isOfBody);
    // What only continues the trunk, such as a tail from a weightless pelvis, is where it belongs.
    if (carrier >= 0 && carried[carrier] < kMostStray && !carries(skeleton, carrier, stray))
      rehang(parents, stray, carrier);
  }
}

}  // namespace

Puppet::Puppet(const Skeleton& real, const Weights& weights) : real_(real), slots_(real.size(), -1) {
  Parents parents;
  for (const Joint& joint : real) parents.push_back(joint.parent);
  std::vector<float> held(real.size());
  for (size_t slot = 0; slot < weights.joints.size(); ++slot)
    held[weights.joints[slot]] += weights.amounts[slot] / static_cast<float>(vertexCount(weights));
  if (const std::optional<Roles> roles = findRoles(real)) rehangByRoles(real, *roles, held, parents);
  if (!weights.joints.empty()) rehangByWeights(real, weights, held, parents);

  // A clip knows joints of one name by their order, which may change.
  const std::vector<std::string> names = trackNames(real);
  for (int joint = 0; joint < std::ssize(real); ++joint) {
    isStray_.push_back(parents[joint] != real[joint].parent);
    std::vector<int> waiting;
    for (int above = joint; above >= 0 && slots_[above] < 0; above = parents[above]) waiting.push_back(above);
    for (; !waiting.empty(); waiting.pop_back()) {
      const int next = sources_.emplace_back(waiting.back());
      slots_[next] = static_cast<int>(skeleton_.size());
      skeleton_.push_back(real[next]);
      skeleton_.back().name = names[next];
      skeleton_.back().parent = parents[next] < 0 ? -1 : slots_[parents[next]];
    }
  }
}

Weights Puppet::renumbered(Weights weights) const {
  for (uint16_t& joint : weights.joints) joint = static_cast<uint16_t>(slots_[joint]);
  return weights;
}

Clip Puppet::toReal(Clip clip) const {
  if (std::count(isStray_.begin(), isStray_.end(), true) == 0) return clip;
  const std::vector<std::string> names = trackNames(skeleton_);
  std::vector<Rotations> keys;
  for (size_t key = 0; key < clip.times.size(); ++key) {
    const Posture posture(skeleton_, {rotationsAt(clip, names, key), Vec3::Zero()});
    Rotations rotations;
    for (const int slot : slots_) rotations.push_back(posture.rotation(slot));
    keys.push_back(toLocalRotations(real_, rotations));
    for (size_t joint = 0; joint < real_.size(); ++joint) {
      if (!isStray_[joint]) continue;
      const Joint& own = real_[joint];
      Vec3 place = posture.at(slots_[joint]);
      if (own.parent >= 0)
        place = real_[own.parent].position +
                rotations[own.parent].conjugate() * (place - posture.at(slots_[own.parent]));
      clip.shifts[names[slots_[joint]]].emplace_back(own.rotation.conjugate() * (place - own.position));
    }
  }
  clip.rotations.clear();
  setRotationTracks(clip, real_, keys);
  return clip;
}

}  // namespace marrow
