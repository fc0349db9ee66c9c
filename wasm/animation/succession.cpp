#include "animation/succession.h"

#include <map>

#include "anatomy/joint_names.h"
#include "anatomy/roles.h"
#include "pose/twist.h"
#include "skeleton/scenery.h"
#include "skin/vertex_weights.h"

namespace marrow {
namespace {

constexpr size_t kSampledVertices = 50'000;

// For each joint of `one` and each of `other`: the sum over vertices of `term` of their two weights.
std::map<std::pair<int, int>, float> sumOverVertices(const Weights& one, const Weights& other, auto term) {
  const size_t count = std::min(vertexCount(one), vertexCount(other));
  std::map<std::pair<int, int>, float> sums;
  for (size_t vertex = 0; vertex < count; vertex += count / kSampledVertices + 1) {
    for (size_t a = vertex * one.influences; a < (vertex + 1) * one.influences && one.amounts[a] > 0; ++a) {
      for (size_t b = vertex * other.influences; b < (vertex + 1) * other.influences && other.amounts[b] > 0;
           ++b)
        sums[{one.joints[a], other.joints[b]}] += term(one.amounts[a], other.amounts[b]);
    }
  }
  return sums;
}

// By joint of `one`: the joints of `other` that hold the same vertices. The chief among them counts for more.
std::vector<Influences> findOverlaps(const BoundSkeleton& one, const Weights& other) {
  std::vector<Influences> overlaps(one.skeleton.size());
  const auto term = [](float ours, float theirs) { return ours * ours * theirs; };
  for (const auto& [pair, sum] : sumOverVertices(one.weights, other, term))
    overlaps[pair.first].offer(pair.second, sum * sum * sum);
  for (Influences& each : overlaps) each.normalise();
  return overlaps;
}

// By joint of `one`: that of `other` whose weights have the greatest cosine with its own, or -1. A collarbone
// is then its own match, though the chest holds more of its vertices.
std::vector<int> findLikest(const BoundSkeleton& one, const Weights& other) {
  std::map<std::pair<int, int>, float> squares = sumOverVertices(other, other, std::multiplies());
  std::vector<int> likest(one.skeleton.size(), -1);
  std::vector<float> cosines(likest.size());
  for (const auto& [pair, sum] : sumOverVertices(one.weights, other, std::multiplies())) {
    const auto [ours, theirs] = pair;
    const float cosine = sum / std::sqrt(squares[{theirs, theirs}] + sum * 1e-6f);
    if (cosine <= cosines[ours]) continue;
    cosines[ours] = cosine;
    likest[ours] = theirs;
  }
  return likest;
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

Skeleton unmoved(Skeleton skeleton, const JointMotions& motions) {
  for (size_t joint = 0; joint < skeleton.size(); ++joint)
    moveJoint(skeleton[joint], motions.joints[joint].inverse());
  return skeleton;
}

// A creature's names are only numbers, which mean the same in another rig only if its joints are the same.
// Both are on the model's own mesh.
bool namesAgree(const Skeleton& before, const Skeleton& after) {
  Box box;
  for (const Joint& joint : after) box.extend(joint.position);
  const auto isInPlace = [&](const Joint& joint) {
    const auto found = std::ranges::find(after, joint.name, &Joint::name);
    return found != after.end() && (joint.position - found->position).norm() < 1e-3f * box.sizes().norm();
  };
  return findRoles(after) || 2 * std::ranges::count_if(before, isInPlace) > std::ssize(before);
}

int nearestJoint(const Skeleton& skeleton, const Vec3& position) {
  const auto gap = [&](const Joint& joint) { return (joint.position - position).squaredNorm(); };
  return static_cast<int>(std::ranges::min_element(skeleton, {}, gap) - skeleton.begin());
}

}  // namespace

JointMotions motionsOf(const BoundSkeleton& rig) {
  if (rig.move == nullptr) return {std::vector(rig.skeleton.size(), Eigen::Affine3d::Identity())};
  const Move& move = *rig.move;
  JointMotions motions = motionsOf({rig.skeleton, rig.weights, move.before.get()});
  const std::vector<int> movers = findLikest(rig, move.weights);
  std::vector<Eigen::Affine3d> own;
  for (const Joint& joint : rig.skeleton) {
    // A joint that holds nothing has moved with its parent.
    const Eigen::Affine3d above = joint.parent < 0 ? move.placement : own[joint.parent];
    own.push_back(movers[own.size()] < 0 ? above : move.ofJoint(movers[own.size()]));
    motions.joints[own.size() - 1] = own.back() * motions.joints[own.size() - 1];
  }
  motions.placement = move.placement * motions.placement;
  return motions;
}

Succession findSuccession(const BoundSkeleton& before, const BoundSkeleton& after) {
  const JointMotions was = motionsOf(before);
  const JointMotions now = motionsOf(after);
  const Skeleton old = unmoved(before.skeleton, was);
  const Skeleton skeleton = unmoved(after.skeleton, now);
  Succession succession{findOverlaps(after, before.weights), {}, now.placement * was.placement.inverse()};
  const std::vector<int> namesakes =
      findNamesakes(after.skeleton, before.skeleton, namesAgree(old, skeleton));
  for (size_t joint = 0; joint < skeleton.size(); ++joint) {
    if (namesakes[joint] >= 0) succession.sources[joint] = Influences::only(namesakes[joint]);
  }
  // A twist bone takes its turn from its limb, and a root on the floor only travels.
  for (const Twist& twist : findTwists(after.skeleton)) succession.sources[twist.joint] = {};
  if (const int scenery = findScenery(skeleton); scenery >= 0) succession.sources[scenery] = {};
  if (skeleton.size() > 1 && !skeleton[0].deforms && isFloorRootName(skeleton[0].name)) {
    succession.sources[0] = {};
    succession.hips = 1;
  }
  if (Influences& ofHips = succession.sources[succession.hips]; ofHips.all().empty())
    ofHips = Influences::only(nearestJoint(old, skeleton[succession.hips].position));
  for (const Influences& sources : succession.sources) {
    const Eigen::Affine3d& from =
        sources.all().empty() ? was.placement : was.joints[sources.strongest().joint];
    succession.motions.push_back(now.joints[succession.motions.size()] * from.inverse());
  }
  return succession;
}

std::vector<int> findHeirs(const BoundSkeleton& before, const BoundSkeleton& after) {
  const bool goesByName =
      namesAgree(unmoved(before.skeleton, motionsOf(before)), unmoved(after.skeleton, motionsOf(after)));
  std::vector<int> heirs = findNamesakes(before.skeleton, after.skeleton, goesByName);
  const std::vector<Influences> overlaps = findOverlaps(before, after.weights);
  for (size_t joint = 0; joint < heirs.size(); ++joint) {
    if (heirs[joint] >= 0) continue;
    const int parent = before.skeleton[joint].parent;
    heirs[joint] = parent < 0 ? 0 : heirs[parent];
    if (!overlaps[joint].all().empty()) heirs[joint] = overlaps[joint].strongest().joint;
  }
  return heirs;
}

}  // namespace marrow
