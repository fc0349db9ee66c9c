#include "volume/medial_tree.h"

#include <numeric>
#include <queue>

#include "volume/distance.h"

// TEASAR: Sato, Bitter, Bender, Kaufman and Nakajima 2000. Unlike the paper, paths also avoid buried
// surfaces, so that a hand resting on a thigh is reached along its arm.
namespace marrow {
namespace {

constexpr float kTollDepth = 1.5f;
constexpr float kTollClear = 1.5f;
constexpr float kWidest = 1.2f;
constexpr float kMerge = 0.6f;
constexpr float kStickSize = 0.05f;
constexpr float kStickRadius = 0.6f;

constexpr size_t kMostBranches = 64;

// Deep, and near the centre of mass.
int findCentre(const Solid& solid) {
  const Voxels& voxels = solid.voxels;
  Eigen::Vector3d sum = Eigen::Vector3d::Zero();
  for (int voxel = 0; voxel < voxels.count(); ++voxel) sum += voxels.centre(voxel).cast<double>();
  const Vec3 centroid = (sum / voxels.count()).cast<float>();
  int best = 0;
  float bestScore = -kFar;
  for (int voxel = 0; voxel < voxels.count(); ++voxel) {
    const float score = solid.depth[voxel] - 0.25f * (voxels.centre(voxel) - centroid).norm();
    if (score > bestScore) {
      best = voxel;
      bestScore = score;
    }
  }
  return best;
}

// For every voxel, the way back to the centre that keeps deepest inside.
struct Ridges {
  std::vector<int> previous;
  std::vector<float> length;
};

Ridges followRidges(const Solid& solid, int centre) {
  const Voxels& voxels = solid.voxels;
  std::vector<double> toll(voxels.count());
  const float a = kTollDepth, b = kTollClear;
  for (int voxel = 0; voxel < voxels.count(); ++voxel) {
    toll[voxel] = std::pow(solid.depth[voxel], -a) * std::pow(solid.clearance[voxel], -b);
  }
  Ridges ridges{std::vector<int>(voxels.count(), -1), std::vector<float>(voxels.count())};
  std::vector<double> cost(voxels.count(), kFar);
  using Entry = std::pair<double, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  queue.emplace(cost[centre] = 0, centre);
  while (!queue.empty()) {
    const auto [paid, voxel] = queue.top();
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

class Tracer {
 public:
  explicit Tracer(const Solid& solid) : solid_(solid), reach_(solid.voxels) {
    const int centre = findCentre(solid);
    ridges_ = followRidges(solid, centre);
    addNode(centre, -1);
    reach_.spread();
  }

  MedialTree trace() {
    std::vector<int> farthestFirst(solid_.voxels.count());
    std::iota(farthestFirst.begin(), farthestFirst.end(), 0);
    std::erase_if(farthestFirst, [&](int voxel) { return solid_.depth[voxel] >= 1; });
    std::ranges::stable_sort(farthestFirst, std::greater(), [&](int voxel) { return ridges_.length[voxel]; });
    size_t branches = 0;
    for (const int tip : farthestFirst) {
      if (branches >= kMostBranches) break;
      if (dismissed_[tip] || !sticksOut(tip, 1) || !isSlender(tip)) continue;
      addBranch(tip);
      ++branches;
      // A borderline part is kept on both sides or on neither.
      const int twin = solid_.mirrored ? voxelNear(reflected(solid_.voxels.centre(tip))) : -1;
      if (twin >= 0 && sticksOut(twin, 0.6f)) addBranch(twin);
    }
    for (const int voxel : reach_.reached()) tree_[reach_.source(voxel)].volume += 1;
    return tree_;
  }

 private:
  [[nodiscard]] int voxelNear(const Vec3& point) const {
    int found = solid_.voxels.at(point);
    for (int around = 0; around < 27 && found < 0; ++around) {
      found = solid_.voxels.at(
          point + Eigen::Vector3i(around % 3 - 1, around / 3 % 3 - 1, around / 9 - 1).cast<float>());
    }
    return found;
  }

  [[nodiscard]] bool sticksOut(int voxel, float strictness) const {
    return reach_.distance(voxel) >
           strictness * (stickA * solid_.size + stickB * tree_[reach_.source(voxel)].radius);
  }

  // The edge of a wing or a cape also lies far from the tree, but is much wider than it is long.
  bool isSlender(int tip) {
    const Voxels& voxels = solid_.voxels;
    const float reach = reach_.distance(tip);
    const auto away = [&](int voxel) { return (voxels.centre(voxel) - voxels.centre(tip)).norm(); };
    const float widest = reach * kWidest + 2;
    std::vector<int> outerHalf{tip};
    seenFrom_[tip] = tip;
    bool slender = true;
    for (size_t next = 0; slender && next < outerHalf.size(); ++next) {
      slender = away(outerHalf[next]) < widest;
      voxels.forEachNeighbour(outerHalf[next], [&](int voxel, float /*step*/) {
        if (reach_.distance(voxel) > reach / 2 && std::exchange(seenFrom_[voxel], tip) != tip)
          outerHalf.push_back(voxel);
      });
    }
    if (slender) return true;
    for (const int voxel : outerHalf) dismissed_[voxel] = dismissed_[voxel] || away(voxel) < reach / 2;
    return false;
  }

  int addNode(int voxel, int parent) {
    const int node = static_cast<int>(tree_.size());
    tree_.push_back({solid_.voxels.centre(voxel), solid_.depth[voxel], 0, parent});
    reach_.addSource(voxel, -solid_.depth[voxel], node);
    nodeIn_[voxel] = node;
    return node;
  }

  // The node that a path at this voxel has run into, or -1.
  [[nodiscard]] int nodeMet(int voxel) const {
    if (nodeIn_[voxel] >= 0) return nodeIn_[voxel];
    if (reach_.distance(voxel) > 0) return -1;
    const Vec3& point = solid_.voxels.centre(voxel);
    const auto nearest = std::ranges::min_element(
        tree_, {}, [&](const MedialNode& node) { return (node.position - point).squaredNorm(); });
    const bool close = (nearest->position - point).norm() < kMerge * nearest->radius;
    return close ? static_cast<int>(nearest - tree_.begin()) : -1;
  }

  void addBranch(int tip) {
    std::vector<int> path;
    int node = -1;
    for (int voxel = tip; (node = nodeMet(voxel)) < 0; voxel = ridges_.previous[voxel]) path.push_back(voxel);
    for (auto voxel = path.rbegin(); voxel != path.rend(); ++voxel) node = addNode(*voxel, node);
    reach_.spread();
  }

  float stickA = kStickSize, stickB = kStickRadius;
  const Solid& solid_;
  Ridges ridges_;
  Geodesics reach_;  // beyond the balls of the nodes so far
  std::vector<int> nodeIn_ = std::vector<int>(solid_.voxels.count(), -1);
  std::vector<int> seenFrom_ = std::vector<int>(solid_.voxels.count(), -1);
  std::vector<bool> dismissed_ = std::vector<bool>(solid_.voxels.count());
  MedialTree tree_;
};

}  // namespace

MedialTree traceMedialTree(const Solid& solid) {
  return Tracer(solid).trace();
}

}  // namespace marrow
