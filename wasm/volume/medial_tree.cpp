#include "volume/medial_tree.h"

#include <ranges>

#include "volume/distance.h"
#include "volume/ridges.h"

// TEASAR: Sato, Bitter, Bender, Kaufman and Nakajima 2000. The paper branches to whatever is far from the
// tree, which fills a wing with veins; here a part must also be shaped like a limb.
namespace marrow {
namespace {

constexpr size_t kMaxBranches = 64;

// How far a part must reach beyond the tree's balls. Lengths are shares of the body's size.
constexpr float kBulkReach = 0.22f;  // whatever its shape, if thick; twice as far if thin
constexpr float kBulkDepth = 0.025f;
constexpr float kSlenderReach = 0.05f;   // if slender, and that much more
constexpr float kReachPerRadius = 0.6f;  // for each radius of the ball it sticks out of
constexpr float kHuggingRun = 0.15f;  // or how far it must run beside the tree, like an arm against the ribs
constexpr float kHuggingClearance = 0.012f;
constexpr float kWidest = 1.2f;  // a slender part's outer half, measured from its tip, over its reach
constexpr float kMerge = 0.6f;   // radii from a node, within which a new branch joins it

class Tracer {
 public:
  explicit Tracer(const Solid& solid) : solid_(solid), ridges_(followRidges(solid)), reach_(solid.voxels) {
    addNode(ridges_.centre, -1);
    reach_.spread();
    for (int voxel = 0; voxel < solid.voxels.count(); ++voxel) {
      if (solid.depth[voxel] < 1) farthestFirst_.push_back(voxel);
    }
    std::ranges::stable_sort(farthestFirst_, std::greater(),
                             [&](int voxel) { return ridges_.length[voxel]; });
  }

  MedialTree trace() {
    branchWhere([&](int tip) { return isBulky(tip); });
    // What looked wide while its neighbour had no branch may be slender on a second look.
    for (int look = 0; look < 2; ++look) {
      dismissed_.assign(solid_.voxels.count(), false);
      branchWhere([&](int tip) { return sticksOut(tip, 1) && !dismissed_[tip] && isSlender(tip); });
    }
    branchWhere([&](int tip) { return runBeside(tip) > kHuggingRun * solid_.size; });
    for (const int voxel : reach_.reached()) tree_[reach_.source(voxel)].volume += 1;
    return tree_;
  }

 private:
  template <class Test>
  void branchWhere(Test test) {
    for (const int tip : farthestFirst_) {
      if (branches_ >= kMaxBranches) return;
      if (!test(tip)) continue;
      addBranch(tip);
      // A borderline part is kept on both sides or on neither.
      const int twin = solid_.mirrored ? voxelNear(reflected(solid_.voxels.centre(tip))) : -1;
      if (twin >= 0 && sticksOut(twin, 0.6f)) addBranch(twin);
    }
  }

  [[nodiscard]] bool isBulky(int tip) const {
    const float reach = reach_.distance(tip);
    if (reach < kBulkReach * solid_.size) return false;
    int halfway = tip;
    while (reach_.distance(halfway) > reach / 2) halfway = ridges_.previous[halfway];
    return reach > 2 * kBulkReach * solid_.size || solid_.depth[halfway] > kBulkDepth * solid_.size;
  }

  // Steps of the ridge from a voxel that pass through solid flesh outside the tree's balls.
  [[nodiscard]] float runBeside(int tip) const {
    float run = 0;
    for (int voxel = tip; reach_.distance(voxel) > 0; voxel = ridges_.previous[voxel]) {
      const float clearance = solid_.clearance[voxel];
      if (clearance > std::max(1.0f, kHuggingClearance * solid_.size) &&
          reach_.distance(voxel) > 0.5f * clearance)
        ++run;
    }
    return run;
  }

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
           strictness * (kSlenderReach * solid_.size + kReachPerRadius * tree_[reach_.source(voxel)].radius);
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
    for (const int voxel : std::views::reverse(path)) node = addNode(voxel, node);
    ++branches_;
    reach_.spread();
  }

  const Solid& solid_;
  Ridges ridges_;
  Geodesics reach_;  // beyond the balls of the nodes so far
  std::vector<int> nodeIn_ = std::vector<int>(solid_.voxels.count(), -1);
  std::vector<int> seenFrom_ = std::vector<int>(solid_.voxels.count(), -1);
  std::vector<bool> dismissed_;
  std::vector<int> farthestFirst_;  // the voxels on the outside
  size_t branches_ = 0;
  MedialTree tree_;
};

}  // namespace

MedialTree traceMedialTree(const Solid& solid) {
  return Tracer(solid).trace();
}

}  // namespace marrow
