#include "discovery/merge.h"

#include "solver/image.h"

namespace marrow {
namespace {

constexpr float kMinLikeness = 0.8f;   // the cosine between two joints' rotations, over all frames
constexpr float kLongestBone = 0.12f;  // of the body's size

// Joints that rotate as their parent does and are its only child. No two are neighbours.
std::vector<int> findEchoes(const GatedRig& rig) {
  const Skeleton& skeleton = rig.skeleton;
  std::vector<int> echoes;
  for (int joint = static_cast<int>(skeleton.size()) - 1; joint > 0; --joint) {
    const int parent = skeleton[joint].parent;
    const bool isTaken =
        std::ranges::any_of(echoes, [&](int echo) { return skeleton[echo].parent == joint; });
    if (parent == 0 || isTaken || std::ranges::count(skeleton, parent, &Joint::parent) > 1 ||
        (skeleton[joint].position - skeleton[parent].position).norm() > kLongestBone)
      continue;
    Vec3 sums = Vec3::Zero();
    for (const Pose& pose : rig.poses) {
      const Vec3 own = vectorOf(pose.rotations[joint]);
      const Vec3 above = vectorOf(pose.rotations[parent]);
      sums += Vec3(own.dot(above), own.squaredNorm(), above.squaredNorm());
    }
    if (sums.x() > kMinLikeness * std::sqrt(sums.y() * sums.z())) echoes.push_back(joint);
  }
  return echoes;
}

GatedRig merged(const Observations& observations, GatedRig rig, std::span<const int> echoes) {
  std::vector<bool> isGone(rig.skeleton.size());
  InfluenceMean mean;
  for (const int joint : echoes) {
    const int parent = rig.skeleton[joint].parent;
    Vec2 angles = Vec2::Zero();
    for (Pose& pose : rig.poses) {
      angles += Vec2(vectorOf(pose.rotations[parent]).norm(), vectorOf(pose.rotations[joint]).norm());
      pose.rotations[parent] *= std::exchange(pose.rotations[joint], Eigen::Quaternionf::Identity());
    }
    const float share = angles.y() / angles.sum();
    rig.skeleton[parent].position += share * (rig.skeleton[joint].position - rig.skeleton[parent].position);
    rig.candidates[parent].home += share * (rig.candidates[joint].home - rig.candidates[parent].home);
    for (SkinnedPoint& point : rig.points) {
      for (const auto& [owner, amount] : point.influences) {
        mean.add(owner, owner == parent ? (1 - share) * amount : amount);
        if (owner == parent) mean.add(rig.skeleton[parent].parent, share * amount);
      }
      point = skinnedPointAt(point.rest, mean.take());
    }
    isGone[joint] = true;
  }
  rig.remove(isGone);
  for (int round = 0; round < 2; ++round) {
    stepJoints(observations, rig);
    stepWeights(observations, rig);
  }
  return rig;
}

// By vertex, over all frames.
Eigen::ArrayXf costsOf(const Observations& observations, const GatedRig& rig) {
  Eigen::ArrayXf costs = Eigen::ArrayXf::Zero(static_cast<Eigen::Index>(rig.vertexCount()));
  for (size_t frame = 0; frame < observations.frames.size(); ++frame) {
    const std::vector<Loss> losses =
        observations.frames[frame]->losses(posePoints(rig.points, bonesOf(rig.skeleton, rig.poses[frame])));
    for (Eigen::Index vertex = 0; vertex < costs.size(); ++vertex) costs[vertex] += losses[vertex].cost;
  }
  return costs;
}

}  // namespace

// All are tried at once, and each is judged by the skin around it.
void mergeJoints(const Observations& observations, GatedRig& rig) {
  std::vector<int> echoes = findEchoes(rig);
  if (echoes.empty()) return;
  GatedRig trial = merged(observations, rig, echoes);
  const Eigen::ArrayXf rises = costsOf(observations, trial) - costsOf(observations, rig);
  const size_t refused = std::erase_if(echoes, [&](int joint) {
    float rise = 0;
    for (Eigen::Index vertex = 0; vertex < rises.size(); ++vertex) {
      const Influences around = rig.points[vertex].all();
      if (around.on(joint) + around.on(rig.skeleton[joint].parent) > 0.05f) rise += rises[vertex];
    }
    return rise > observations.price / 2;
  });
  if (!echoes.empty()) rig = refused == 0 ? std::move(trial) : merged(observations, rig, echoes);
}

}  // namespace marrow
