#include "volume/ridges.h"

#include <queue>

#include "volume/distance.h"

namespace marrow {
namespace {

// A step costs depth and clearance to these negative powers. Clearance makes a buried surface dear to
// cross, so that a hand resting on a thigh is reached along its arm.
constexpr float kDepthPower = 2.25f;
constexpr float kClearancePower = 2.25f;
constexpr float kCentrality = 0.25f;  // voxels of depth given up to be one nearer the centre of mass

int findCentre(const Solid& solid) {
  const Voxels& voxels = solid.voxels;
  Eigen::Vector3d sum = Eigen::Vector3d::Zero();
  for (int voxel = 0; voxel < voxels.count(); ++voxel) sum += voxels.centre(voxel).cast<double>();
  const Vec3 centroid = (sum / voxels.count()).cast<float>();
  int best = 0;
  float bestScore = -kFar;
  for (int voxel = 0; voxel < voxels.count(); ++voxel) {
    const float score = solid.depth[voxel] - kCentrality * (voxels.centre(voxel) - centroid).norm();
    if (score > bestScore) {
      best = voxel;
      bestScore = score;
    }
  }
  return best;
}

}  // namespace

Ridges followRidges(const Solid& solid) {
  const Voxels& voxels = solid.voxels;
  std::vector<double> toll(voxels.count());
  for (int voxel = 0; voxel < voxels.count(); ++voxel) {
    toll[voxel] =
        std::pow(solid.depth[voxel], -kDepthPower) * std::pow(solid.clearance[voxel], -kClearancePower);
  }
  Ridges ridges{findCentre(solid), std::vector<int>(voxels.count(), -1), std::vector<float>(voxels.count())};
  std::vector<double> cost(voxels.count(), kFar);
  using Entry = std::pair<double, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  queue.emplace(cost[ridges.centre] = 0, ridges.centre);
  while (!queue.empty()) {
    const double paid = queue.top().first;
    const int voxel = queue.top().second;
    queue.pop();
    if (paid > cost[voxel]) continue;
    voxels.forEachNeighbour(voxel, [&](int next, float step) {
      const double offer = paid + step * (toll[voxel] + toll[next]);
      if (offer >= cost[next]) return;
      ridges.previous[next] = voxel;
      ridges.length[next] = ridges.length[voxel] + step;
      queue.emplace(cost[next] = offer, next);
    });
  }
  return ridges;
}

}  // namespace marrow
