#include "animation/hull.h"

#include <limits>
#include <map>
#include <set>
#include <utility>

#include "pose/curves.h"

namespace marrow {
namespace {

// Spread evenly over the sphere, along a golden spiral.
Eigen::Matrix3Xf directions(int count) {
  Eigen::Matrix3Xf all(3, count);
  for (int index = 0; index < count; ++index) {
    const float height = 1 - 2.0f * index / (count - 1);
    const float radius = std::sqrt(1 - height * height);
    const float phase = index / std::numbers::phi_v<float>;
    all.col(index) << radius * cosine(phase), height, radius * sine(phase);
  }
  return all;
}

struct Extremes {
  Eigen::VectorXf reaches;  // one a direction
  std::vector<size_t> vertices;

  void offer(size_t vertex, const Eigen::VectorXf& own) {
    if (vertices.empty()) *this = {own, std::vector(own.size(), vertex)};
    for (int direction = 0; direction < own.size(); ++direction) {
      if (own[direction] <= reaches[direction]) continue;
      reaches[direction] = own[direction];
      vertices[direction] = vertex;
    }
  }
};

}  // namespace

Hull::Hull(const Skeleton& bind, const Posture& neutral, std::span<const Vec3> positions,
           const Weights& weights, const std::vector<bool>& isSole)
    : held_(bind.size()) {
  const Eigen::Matrix3Xf coarse = directions(40);
  const Eigen::Matrix3Xf fine = directions(320);
  // Vertices with like weights move almost rigidly, so the outermost of each such group stay outermost.
  std::map<std::array<int, 3>, Extremes> groups;
  Eigen::VectorXf reaches;
  for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
    const size_t slot = vertex * weights.influences;
    const int joint = weights.joints[slot];
    const auto grade = static_cast<int>(weights.amounts[slot + 1] * (isSole[joint] ? 16 : 4));
    Extremes& group = groups[{joint, grade > 0 ? weights.joints[slot + 1] : 0, grade}];
    reaches.noalias() = (isSole[joint] ? fine : coarse).transpose().lazyProduct(positions[vertex]);
    group.offer(vertex, reaches);
  }
  for (const auto& [key, group] : groups) {
    for (const size_t vertex : std::set(group.vertices.begin(), group.vertices.end())) {
      std::vector<Pull>& pulls = held_[key[0]].emplace_back();
      for (size_t slot = vertex * weights.influences; slot < (vertex + 1) * weights.influences; ++slot) {
        const int joint = weights.joints[slot];
        if (weights.amounts[slot] > 0)
          pulls.push_back({joint, weights.amounts[slot],
                           neutral.rotation(joint) * (positions[vertex] - bind[joint].position)});
      }
    }
  }
  for (int joint = 0; positions.empty() && std::cmp_less(joint, bind.size()); ++joint)
    held_[joint].push_back({{joint, 1, Vec3::Zero()}});
}

std::vector<Vec3> Hull::pointsOf(const Posture& posture, std::span<const int> joints) const {
  std::vector<Vec3> points;
  for (const int holder : joints) {
    for (const std::vector<Pull>& pulls : held_[holder]) {
      Vec3& point = points.emplace_back(Vec3::Zero());
      for (const auto& [joint, weight, offset] : pulls)
        point += weight * (posture.at(joint) + posture.rotation(joint) * offset);
    }
  }
  return points;
}

float Hull::lowest(const Posture& posture, std::span<const int> joints) const {
  std::vector<Vec3> ups(held_.size());
  for (int joint = 0; std::cmp_less(joint, ups.size()); ++joint)
    ups[joint] = posture.rotation(joint).conjugate() * Vec3::UnitY();
  float least = std::numeric_limits<float>::infinity();
  for (const int holder : joints) {
    for (const std::vector<Pull>& pulls : held_[holder]) {
      float height = 0;
      for (const auto& [joint, weight, offset] : pulls)
        height += weight * (posture.at(joint).y() + ups[joint].dot(offset));
      least = std::min(least, height);
    }
  }
  return least;
}

}  // namespace marrow
