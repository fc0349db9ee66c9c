#include "volume/distance.h"

namespace marrow {

// Vector propagation (Danielsson 1980): each voxel offers its nearest source to its neighbours.
std::vector<float> distanceFrom(const Voxels& voxels, const std::function<bool(int)>& isSource) {
  std::vector<float> squared(voxels.count(), kFar);
  std::vector<int> nearest(voxels.count());
  std::vector<uint8_t> queued(voxels.count());
  std::vector<int> queue;
  for (int voxel = 0; voxel < voxels.count(); ++voxel) {
    if (!isSource(voxel)) continue;
    squared[voxel] = 0;
    nearest[voxel] = voxel;
    queue.push_back(voxel);
  }
  for (size_t next = 0; next < queue.size(); ++next) {
    const int voxel = queue[next];
    const Vec3& source = voxels.centre(nearest[voxel]);
    queued[voxel] = 0;
    std::array<int, 27> farther;  // sifted without a branch, which no processor could predict
    size_t count = 0;
    voxels.forEachNeighbour(voxel, [&, own = squared[voxel]](int neighbour, float /*step*/) {
      farther[count] = neighbour;
      count += static_cast<size_t>(squared[neighbour] > own);
    });
    for (const int neighbour : std::span(farther).first(count)) {
      const float offer = (voxels.centre(neighbour) - source).squaredNorm();
      if (offer >= squared[neighbour]) continue;
      squared[neighbour] = offer;
      nearest[neighbour] = nearest[voxel];
      if (std::exchange(queued[neighbour], 1) == 0) queue.push_back(neighbour);
    }
  }
  for (float& value : squared) value = std::sqrt(value);
  return squared;
}

}  // namespace marrow
