#include "tokens/consensus.h"

#include "tokens/tidy.h"
#include "volume/distance.h"

namespace marrow {
namespace {

constexpr int kMedianSteps = 5;
constexpr float kMedianFloor = 0.01f;
constexpr float kMaxMove = 0.45f;  // of a joint's shortest bone

const Vec3& nearestJoint(const Skeleton& skeleton, const Vec3& position) {
  const auto gap = [&](const Joint& joint) {
    return joint.deforms ? (joint.position - position).squaredNorm() : kFar;
  };
  return std::ranges::min_element(skeleton, {}, gap)->position;
}

float meanWay(const Skeleton& from, const Skeleton& to) {
  float sum = 0;
  for (const Joint& joint : from) {
    if (joint.deforms) sum += (nearestJoint(to, joint.position) - joint.position).norm();
  }
  return sum / static_cast<float>(std::ranges::count(from, true, &Joint::deforms));
}

// Weiszfeld's iteration, whose first step gives the mean.
Vec3 medianOf(const std::vector<Vec3>& votes) {
  Vec3 median = Vec3::Zero();
  for (int step = 0; step <= kMedianSteps; ++step) {
    Eigen::Vector4f sum = Eigen::Vector4f::Zero();
    for (const Vec3& vote : votes)
      sum += vote.homogeneous() / (step == 0 ? 1 : (vote - median).norm() + kMedianFloor);
    median = sum.head<3>() / sum.w();
  }
  return median;
}

}  // namespace

float gapBetween(const Skeleton& one, const Skeleton& other) {
  return (meanWay(one, other) + meanWay(other, one)) / 2;
}

void drawTowards(const Solid& solid, const Candidates& candidates, std::span<const Skeleton> voters,
                 Draft& draft) {
  Skeleton& skeleton = draft.skeleton;
  std::vector<float> room(skeleton.size(), kFar);
  for (size_t index = 1; index < skeleton.size(); ++index) {
    const int parent = skeleton[index].parent;
    room[index] = (skeleton[index].position - skeleton[parent].position).norm();
    room[parent] = std::min(room[parent], room[index]);
  }
  for (int index = 0; index < std::ssize(skeleton); ++index) {
    Vec3& position = skeleton[index].position;
    const int twin = draft.twins[index];
    if (!skeleton[index].deforms || twin > index) continue;
    std::vector<Vec3> votes;
    for (const Skeleton& voter : voters) votes.push_back(nearestJoint(voter, position));
    Vec3 move = medianOf(votes) - position;
    if (candidates.mirrored &&
        (position.x() == 0 || (twin >= 0 && position.x() * (position.x() + 2 * move.x()) <= 0)))
      move.x() = 0;
    const Vec3 moved = position + move * std::min(1.0f, kMaxMove * room[index] / (move.norm() + 1e-9f));
    if (!isInside(solid, candidates.frame, moved) ||
        (twin >= 0 && !isInside(solid, candidates.frame, reflected(moved))))
      continue;
    position = moved;
    if (twin >= 0) skeleton[twin].position = reflected(moved);
  }
}

}  // namespace marrow
