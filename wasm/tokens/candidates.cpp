#include "tokens/candidates.h"

#include "geometry/segment.h"
#include "volume/distance.h"
#include "volume/medial_tree.h"
#include "volume/paths.h"

namespace marrow {
namespace {

constexpr size_t kMaxGuessed = 90;
constexpr size_t kMaxRidgeVoxels = 4000;
constexpr float kRidgeSlack = 0.6f;  // voxels by which a neighbour may be deeper
constexpr float kSheetWorth = 0.5f;  // sheets get candidates at twice the spacing of centre lines
constexpr float kAcrossMirror = 0.8f;
constexpr std::array<std::string_view, 7> kGuessedParts{"root", "spine", "neck", "head",
                                                        "tail", "leg",   "limb"};

// A length in body space, as a number near one.
float scaled(float length) {
  return std::log(length + 0.01f) + 3;
}

Box boundsIn(const Frame& frame, const Solid& solid) {
  Box bounds;
  for (const Vec3& position : solid.proxy.mesh.positions) bounds.extend(frame.enter(position));
  return bounds;
}

void placeFrame(const Solid& solid, const FittedSkeleton& guess, Candidates& found) {
  Frame& frame = found.frame;
  frame.axes = solid.proxy.frame.axes.transpose() * guess.bodyFrame;
  frame.unit = solid.size;
  found.mirrored = solid.mirrored && std::abs(frame.axes(0, 0)) > kAcrossMirror;
  if (found.mirrored) {
    const Vec3 left(std::copysign(1.0f, frame.axes(0, 0)), 0, 0);
    const Vec3 front = left.cross(frame.axes.col(1)).normalized();
    frame.axes << left, front.cross(left), front;
  }
  Vec3 middle = boundsIn(frame, solid).center();
  if (found.mirrored) middle.x() = 0;
  frame.origin = frame.leave(middle);
}

std::vector<Vec3> ridgeVoxels(const Solid& solid) {
  std::vector<Vec3> ridges;
  for (int voxel = 0; voxel < solid.voxels.count(); ++voxel) {
    float deepest = 0;
    solid.voxels.forEachNeighbour(
        voxel, [&](int neighbour, float /*step*/) { deepest = std::max(deepest, solid.depth[neighbour]); });
    if (deepest < solid.depth[voxel] + kRidgeSlack) ridges.push_back(solid.voxels.centre(voxel));
  }
  std::vector<Vec3> some;
  for (size_t index = 0; index < ridges.size(); index += 1 + ridges.size() / kMaxRidgeVoxels)
    some.push_back(ridges[index]);
  return some;
}

// Farthest-point sampling that goes on from `chosen`.
void fillUp(const Solid& solid, const MedialTree& tree, std::vector<Vec3>& chosen) {
  std::vector<Vec3> pool = ridgeVoxels(solid);
  const size_t sheets = pool.size();
  for (const MedialNode& node : tree) pool.push_back(node.position);
  std::vector<float> gaps(pool.size(), kFar);
  for (size_t next = 0; next < kJointCandidates; ++next) {
    if (next == chosen.size()) chosen.push_back(pool[std::ranges::max_element(gaps) - gaps.begin()]);
    for (size_t index = 0; index < pool.size(); ++index) {
      const float worth = index < sheets ? kSheetWorth : 1;
      gaps[index] = std::min(gaps[index], worth * (pool[index] - chosen[next]).norm());
    }
  }
}

// What lies beyond each node of a medial tree, in voxels.
struct Subtrees {
  std::vector<float> length;
  std::vector<float> volume;

  explicit Subtrees(const MedialTree& tree) : length(tree.size()), volume(tree.size()) {
    for (size_t node = tree.size(); node-- > 0;) {
      volume[node] += tree[node].volume;
      if (const int parent = tree[node].parent; parent >= 0) {
        volume[parent] += volume[node];
        length[parent] =
            std::max(length[parent], length[node] + (tree[node].position - tree[parent].position).norm());
      }
    }
  }
};

class FeatureWriter {
 public:
  FeatureWriter(const Solid& solid, const MedialTree& tree, const Skeleton& guess, Candidates& found)
      : solid_(solid), tree_(tree), guess_(guess), found_(found), bounds_(boundsIn(found.frame, solid)) {}

  void describe(const Vec3& point) {
    const Vec3 position = found_.frame.enter(point);
    add(4 * position);
    add(2 * (position - bounds_.center()).cwiseQuotient(bounds_.sizes().cwiseMax(0.01f)));
    add(2 * bounds_.sizes() - Vec3::Ones());
    add({scaled(position.y() - std::min(position.y(), bounds_.min().y())), scaled(std::abs(position.x()))});
    addSurroundings(point, position);
    addMedialTree(point);
    addGuess(point);
    for (const float chance : found_.surface.labelsAround(position)) add({chance});
  }

 private:
  void add(std::initializer_list<float> values) {
    found_.features.values.insert(found_.features.values.end(), values);
  }
  void add(const Vec3& vector) { add({vector.x(), vector.y(), vector.z()}); }
  [[nodiscard]] float length(float voxels) const { return scaled(voxels / solid_.size); }
  // Of unit length once it is long.
  [[nodiscard]] Vec3 heading(const Vec3& voxels) const {
    return found_.frame.axes.transpose() * voxels / (voxels.norm() + 0.02f * solid_.size);
  }

  // The distance to the outside along each axis and each long diagonal.
  void addSurroundings(const Vec3& point, const Vec3& position) {
    const float depth = solid_.depthAt(point);
    const float opposite = solid_.depthAt(found_.frame.leave(reflected(position)));
    add({length(depth), found_.mirrored ? 1.0f : -1.0f, std::abs(depth - opposite) / (depth + opposite + 1)});
    for (int around = 0; around < 27; ++around) {
      const Eigen::Vector3i step(around % 3 - 1, around / 3 % 3 - 1, around / 9 - 1);
      if (step.squaredNorm() % 2 == 1)
        add({length((solid_.exitPoint(point, found_.frame.axes * step.cast<float>()) - point).norm())});
    }
  }

  void addMedialTree(const Vec3& point) {
    const auto gap = [&](const MedialNode& node) { return (node.position - point).norm(); };
    const size_t node = std::ranges::min_element(tree_, {}, gap) - tree_.begin();
    size_t inward = node;
    for (int step = 0; step < 6 && tree_[inward].parent >= 0; ++step) inward = tree_[inward].parent;
    add({length(gap(tree_[node])), length(tree_[node].radius), length(beyond_.length[node]),
         0.5f * std::log(beyond_.volume[node] / beyond_.volume[0] + 1e-4f) + 2});
    add(heading(tree_[node].position - tree_[inward].position));
  }

  void addGuess(const Vec3& point) {
    const auto gap = [&](const Joint& joint) { return (joint.position - point).norm(); };
    const auto boneGap = [&](const Joint& joint) {
      const Segment bone{joint.position, joint.parent < 0 ? joint.position : guess_[joint.parent].position};
      return (bone.nearest(point) - point).norm();
    };
    const Joint& joint = *std::ranges::min_element(guess_, {}, gap);
    const Joint& boneEnd = *std::ranges::min_element(guess_, {}, boneGap);
    const float isOn = gap(joint) < 0.5f ? 1 : 0;
    add({isOn, joint.deforms ? 0 : isOn, length(gap(joint)), length(boneGap(boneEnd))});
    add(heading(joint.position - point));
    const Joint& boneStart = boneEnd.parent < 0 ? boneEnd : guess_[boneEnd.parent];
    add(heading(boneEnd.position - boneStart.position));
    for (const std::string_view part : kGuessedParts) add({joint.name.starts_with(part) ? 1.0f : 0.0f});
  }

  const Solid& solid_;
  const MedialTree& tree_;
  const Skeleton& guess_;  // in voxels
  Candidates& found_;
  Box bounds_;
  Subtrees beyond_{tree_};
};

Tensor describeProbes(const SurfaceProbes& surface) {
  Tensor patches{{1, kSurfaceProbes, 7 + kSurfaceLabels}, {}};
  for (const SurfaceProbe& probe : surface.all) {
    Eigen::Vector<float, 7 + kSurfaceLabels> row;
    row << 4 * probe.position, probe.normal, scaled(probe.radius), probe.labels;
    patches.values.insert(patches.values.end(), row.begin(), row.end());
  }
  return patches;
}

}  // namespace

Candidates findCandidates(const Solid& solid, const FittedSkeleton& guess, const Cloud& cloud,
                          const LabelTable& labels) {
  Candidates found;
  placeFrame(solid, guess, found);
  found.anatomy = guess.anatomy;
  found.surface = probeSurface(cloud, labels, found.frame);
  found.patches = describeProbes(found.surface);
  Skeleton guessed = guess.skeleton;
  std::vector<Vec3> points;
  for (Joint& joint : guessed) {
    joint.position = solid.proxy.frame.enter(joint.position);
    if (points.size() < kMaxGuessed && solid.depthAt(joint.position) > 0) points.push_back(joint.position);
  }
  for (const Vec3& point : points) found.guessedGirths.push_back(solid.depthAt(point) / solid.size);
  const MedialTree tree = traceMedialTree(solid);
  fillUp(solid, tree, points);

  FeatureWriter describer(solid, tree, guessed, found);
  for (const Vec3& point : points) {
    describer.describe(point);
    found.positions.push_back(found.frame.enter(point));
  }
  found.features.shape = {1, kJointCandidates,
                          static_cast<int>(found.features.values.size()) / kJointCandidates};
  found.paths = pathsThrough(solid, points) / solid.size;
  found.guessedJoints = static_cast<int>(std::ranges::count(guessed, true, &Joint::deforms));
  return found;
}

}  // namespace marrow
