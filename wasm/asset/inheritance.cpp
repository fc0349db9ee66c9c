#include "asset/inheritance.h"

#include <map>

#include "anatomy/joint_names.h"
#include "anatomy/roles.h"
#include "asset/own_weights.h"
#include "pose/twist.h"
#include "skeleton/scenery.h"

namespace marrow {
namespace {

constexpr size_t kSampledVertices = 50'000;

// By joint of `one`: the joints of `other` that hold the same vertices. The chief among them counts for more.
std::vector<Influences> findOverlaps(const Weights& one, size_t joints, const Weights& other) {
  const size_t count = std::min(one.amounts.size() / one.influences, other.amounts.size() / other.influences);
  std::map<std::pair<int, int>, float> sums;
  for (size_t vertex = 0; vertex < count; vertex += count / kSampledVertices + 1) {
    for (size_t a = vertex * one.influences; a < (vertex + 1) * one.influences && one.amounts[a] > 0; ++a) {
      for (size_t b = vertex * other.influences; b < (vertex + 1) * other.influences && other.amounts[b] > 0;
           ++b)
        sums[{one.joints[a], other.joints[b]}] += one.amounts[a] * one.amounts[a] * other.amounts[b];
    }
  }
  std::vector<Influences> overlaps(joints);
  for (const auto& [pair, sum] : sums) overlaps[pair.first].offer(pair.second, sum * sum * sum);
  for (Influences& each : overlaps) each.normalise();
  return overlaps;
}

// By joint of `one`: that of `other` with its name or its part in a humanoid, or -1.
std::vector<int> findNamesakes(const Skeleton& one, const Skeleton& other, bool goesByName) {
  std::vector<int> matches(one.size(), -1);
  const std::optional<Roles> ours = findRoles(one);
  const std::optional<Roles> theirs = findRoles(other);
  for (size_t joint = 0; goesByName && joint < one.size(); ++joint) {
    const auto found = std::ranges::find(other, one[joint].name, &Joint::name);
    if (found != other.end()) matches[joint] = static_cast<int>(found - other.begin());
  }
  for (size_t role = 0; ours && theirs && role < ours->size(); ++role) {
    if ((*ours)[role] >= 0 && (*theirs)[role] >= 0) matches[(*ours)[role]] = (*theirs)[role];
  }
  return matches;
}

// A creature's names are only numbers, which mean the same in another rig only if its joints are the same.
bool namesAgree(const Skeleton& before, const Skeleton& after, const Eigen::Affine3d& placement) {
  Box box;
  for (const Joint& joint : after) box.extend(joint.position);
  const auto isInPlace = [&](const Joint& joint) {
    const auto found = std::ranges::find(after, joint.name, &Joint::name);
    return found != after.end() &&
           (placement.cast<float>() * joint.position - found->position).norm() < 1e-3f * box.sizes().norm();
  };
  return findRoles(after) || 2 * std::ranges::count_if(before, isInPlace) > std::ssize(before);
}

int nearestJoint(const Skeleton& skeleton, const Vec3& position) {
  const auto gap = [&](const Joint& joint) { return (joint.position - position).squaredNorm(); };
  return static_cast<int>(std::ranges::min_element(skeleton, {}, gap) - skeleton.begin());
}

// A joint that holds nothing has moved with its parent.
void addMotions(const Move& move, const Skeleton& skeleton, const Weights& weights, Succession& succession) {
  if (move.before) addMotions(*move.before, skeleton, weights, succession);
  const std::vector<Influences> movers = findOverlaps(weights, skeleton.size(), move.weights);
  std::vector<Eigen::Affine3d> own;
  for (const Joint& joint : skeleton) {
    const Influences& found = movers[own.size()];
    if (found.all().empty()) {
      own.push_back(joint.parent < 0 ? move.placement : Eigen::Affine3d(own[joint.parent]));
    } else {
      own.push_back(move.ofJoint(found.strongest().joint));
    }
    succession.motions[own.size() - 1] = own.back() * succession.motions[own.size() - 1];
  }
  succession.placement = move.placement * succession.placement;
}

}  // namespace

Inheritance findInheritance(const Asset& asset, OwnSkin old, const Skeleton& skeleton, const Weights& weights,
                            const Move* move) {
  const Skeleton& before = old.skeleton;
  const Weights oldWeights = readOwnWeights(asset, old).value_or(Weights());
  Succession succession;
  succession.sources = findOverlaps(weights, skeleton.size(), oldWeights);
  succession.motions.assign(skeleton.size(), Eigen::Affine3d::Identity());
  if (move != nullptr) addMotions(*move, skeleton, weights, succession);
  const bool goesByName = namesAgree(before, skeleton, succession.placement);

  const std::vector<int> namesakes = findNamesakes(skeleton, before, goesByName);
  for (size_t joint = 0; joint < skeleton.size(); ++joint) {
    if (namesakes[joint] >= 0) succession.sources[joint] = Influences::only(namesakes[joint]);
  }
  // A twist bone takes its turn from its limb, and a root on the floor only travels.
  for (const Twist& twist : findTwists(skeleton)) succession.sources[twist.joint] = {};
  if (const int scenery = findScenery(skeleton); scenery >= 0) succession.sources[scenery] = {};
  if (skeleton.size() > 1 && !skeleton[0].deforms && isFloorRootName(skeleton[0].name)) {
    succession.sources[0] = {};
    succession.hips = 1;
  }
  const auto unmoved = [&](size_t joint) -> Vec3 {
    return (succession.motions[joint].inverse() * skeleton[joint].position.cast<double>()).cast<float>();
  };
  if (Influences& ofHips = succession.sources[succession.hips]; ofHips.all().empty())
    ofHips = Influences::only(nearestJoint(before, unmoved(succession.hips)));

  std::vector<int> heirs = findNamesakes(before, skeleton, goesByName);
  const std::vector<Influences> overlaps = findOverlaps(oldWeights, before.size(), weights);
  for (size_t joint = 0; joint < before.size(); ++joint) {
    if (heirs[joint] >= 0) continue;
    heirs[joint] = before[joint].parent < 0 ? 0 : heirs[before[joint].parent];
    if (!overlaps[joint].all().empty()) heirs[joint] = overlaps[joint].strongest().joint;
  }
  return {std::move(old), std::move(heirs), std::move(succession)};
}

}  // namespace marrow
