// Lengths are shares of the revision's longest side.
#include "rig/registration.h"

#include <Eigen/SparseCholesky>
#include <numbers>

#include "geometry/bounds.h"
#include "geometry/nearest.h"
#include "geometry/sampling.h"
#include "geometry/segment.h"
#include "skin/vertex_weights.h"

namespace marrow {
namespace {

constexpr size_t kSamples = 5000;
constexpr float kMostGap = 0.045f;      // of a whole body, once their boxes agree
constexpr float kLeastTravel = 0.012f;  // of the joint that moves most, for any to move
constexpr float kCloser = 0.75f;        // what moving must leave of the gap between the surfaces
constexpr int kRounds = 30;
constexpr float kSwell = 0.06f;       // in the first round
constexpr float kFirstStiffness = 6;  // of a bone of length one, beside one for each pair of points
constexpr float kLastStiffness = 1;
constexpr float kShortBone = 0.02f;
constexpr float kAlongSurface = 0.05f;  // how firmly a pair holds, beside one across the surface
constexpr float kUnlike = 0.3f;         // a cosine: points that face further apart are no pair

// Samples of a surface.
struct Cloud {
  SurfaceSamples samples;
  NearestPoints tree;

  explicit Cloud(SurfaceSamples given) : samples(std::move(given)), tree(samples.points) {}

  // From the tangent planes where those are near, so that the samples' spacing does not count.
  [[nodiscard]] float meanGapFrom(std::span<const Vec3> points, float spacing) const {
    float sum = 0;
    for (const Vec3& point : points) {
      const uint32_t near = tree.nearest(point);
      const Vec3 away = point - samples.points[near];
      sum += std::max(std::abs(away.dot(samples.normals[near])), away.norm() - spacing);
    }
    return sum / static_cast<float>(points.size());
  }
};

SurfaceSamples placed(SurfaceSamples samples, const Eigen::Affine3f& placement) {
  for (Vec3& point : samples.points) point = placement * point;
  for (Vec3& normal : samples.normals) normal = (placement.linear() * normal).normalized();
  return samples;
}

float gapBetween(const Cloud& one, const Cloud& other) {
  const float size = boundsOf(other.samples.points).sizes().maxCoeff();
  const float spacing = 0.015f * size;
  return (one.meanGapFrom(other.samples.points, spacing) + other.meanGapFrom(one.samples.points, spacing)) /
         2 / size;
}

// The old body scaled to the revision's height and stood in its place: as it is, turned about its up, or Z
// up.
std::pair<Eigen::Affine3f, float> fitBoxes(const SurfaceSamples& old, const Eigen::Matrix3f& bodyFrame,
                                           const Cloud& revision) {
  const Box wanted = boundsOf(revision.samples.points);
  std::pair<Eigen::Affine3f, float> best{Eigen::Affine3f::Identity(), std::numeric_limits<float>::infinity()};
  constexpr float quarter = std::numbers::pi_v<float> / 2;
  for (const float tilt : {0.0f, quarter, -quarter}) {
    for (const float turn : {0.0f, quarter, 2 * quarter, -quarter}) {
      const Eigen::Affine3f rotation(Eigen::AngleAxisf(tilt, Vec3::UnitX()) *
                                     Eigen::AngleAxisf(turn, bodyFrame.col(1)));
      const Box own = boundsOf(placed(old, rotation).points);
      int up = 0;
      (rotation * bodyFrame.col(1)).cwiseAbs().maxCoeff(&up);
      const float scale = wanted.sizes()[up] / own.sizes()[up];
      if (!std::isnormal(scale)) continue;
      const Eigen::Affine3f placement = Eigen::Translation3f(wanted.center()) * Eigen::Scaling(scale) *
                                        Eigen::Translation3f(-own.center()) * rotation;
      // A body looks much the same from behind, so a turn must be clearly better.
      const float gap = gapBetween(Cloud(placed(old, placement)), revision);
      if (gap < (std::isinf(best.second) ? best.second : kCloser * best.second)) best = {placement, gap};
    }
  }
  return best;
}

// How each joint's shift moves a point: a bone stretches evenly between its ends.
class Handles {
 public:
  explicit Handles(const Skeleton& skeleton) : skeleton_(skeleton), ends_(skeleton.size()) {
    for (int joint = 1; joint < std::ssize(skeleton); ++joint) {
      if (skeleton[joint].parent >= 0) ends_[skeleton[joint].parent].push_back(joint);
    }
  }

  [[nodiscard]] Influences of(const Vec3& point, const Influences& weights) {
    for (const auto& [joint, amount] : weights.all()) {
      const auto bone = [&](int end) { return Segment{skeleton_[joint].position, skeleton_[end].position}; };
      const auto gap = [&](int end) { return (bone(end).nearest(point) - point).norm(); };
      const int end = ends_[joint].empty() ? joint : std::ranges::min(ends_[joint], {}, gap);
      const float along = bone(end).length() > 0
                              ? (bone(end).nearest(point) - bone(end).from).norm() / bone(end).length()
                              : 0;
      mean_.add(joint, amount * (1 - along));
      mean_.add(end, amount * along);
    }
    return mean_.take();
  }

 private:
  const Skeleton& skeleton_;
  std::vector<std::vector<int>> ends_;
  InfluenceMean mean_;
};

Vec3 shiftOf(const Influences& handles, const Eigen::MatrixX3f& shifts) {
  Vec3 shift = Vec3::Zero();
  for (const auto& [joint, amount] : handles.all()) shift += amount * shifts.row(joint).transpose();
  return shift;
}

// The samples moved outward, whichever way the faces are wound. The top of a thin arm is then nearer to the
// top of another than to its underside.
std::vector<Vec3> swollen(const SurfaceSamples& samples, float distance) {
  std::vector<Vec3> points = samples.points;
  const Vec3 middle = boundsOf(points).center();
  float volume = 0;
  for (size_t sample = 0; sample < points.size(); ++sample)
    volume += (points[sample] - middle).dot(samples.normals[sample]);
  for (size_t sample = 0; sample < points.size(); ++sample)
    points[sample] += std::copysign(distance, volume) * samples.normals[sample];
  return points;
}

// Least squares for the joints' shifts, three unknowns each.
class ShiftSystem {
 public:
  explicit ShiftSystem(Eigen::Index joints)
      : matrix_(1e-3f * Eigen::MatrixXf::Identity(3 * joints, 3 * joints)),
        pulls_(Eigen::VectorXf::Zero(3 * joints)) {}

  // Asks that a blend of shifts be `wanted`, as firmly in each direction as `firmness` says.
  void add(std::span<const Influence> blend, const Vec3& wanted, const Eigen::Matrix3f& firmness) {
    for (const auto& [joint, amount] : blend) {
      const Eigen::Index row = Eigen::Index{3} * joint;
      pulls_.segment<3>(row) += amount * firmness * wanted;
      for (const Influence& with : blend)
        matrix_.block<3, 3>(row, Eigen::Index{3} * with.joint) += amount * with.amount * firmness;
    }
  }

  [[nodiscard]] Eigen::MatrixX3f solve() const {
    const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver(matrix_.cast<double>().sparseView());
    const Eigen::VectorXd shifts = solver.solve(pulls_.cast<double>());
    return shifts.cast<float>().reshaped(3, shifts.size() / 3).transpose();
  }

 private:
  Eigen::MatrixXf matrix_;
  Eigen::VectorXf pulls_;
};

// Iterated closest points, both ways, with bones that grow less stiff (Amberg et al. 2007). A point may slide
// along the other surface, so an even limb stretches evenly. Returns each joint's shift, and moves the
// samples.
Eigen::MatrixX3f drawTogether(SurfaceSamples& samples, std::span<const Influences> handles,
                              const Skeleton& skeleton, const Cloud& revision) {
  const std::vector<Vec3> start = samples.points;
  const float size = boundsOf(revision.samples.points).sizes().maxCoeff();
  Eigen::MatrixX3f shifts;
  for (int round = 0; round < kRounds; ++round) {
    const float done = static_cast<float>(round) / (kRounds - 1);
    const float swell = kSwell * size * std::max(0.0f, 1 - 2 * done);
    const std::vector<Vec3> ours = swollen(samples, swell);
    const std::vector<Vec3> theirs = swollen(revision.samples, swell);
    ShiftSystem system(std::ssize(skeleton));
    const auto pair = [&](size_t own, size_t other) {
      const Vec3& normal = revision.samples.normals[other];
      if (std::abs(samples.normals[own].dot(normal)) < kUnlike) return;
      system.add(handles[own].all(), theirs[other] - ours[own] + samples.points[own] - start[own],
                 normal * normal.transpose() + kAlongSurface * Eigen::Matrix3f::Identity());
    };
    const NearestPoints ourTree(ours);
    const NearestPoints theirTree(theirs);
    for (size_t own = 0; own < ours.size(); ++own) pair(own, theirTree.nearest(ours[own]));
    for (size_t other = 0; other < theirs.size(); ++other) pair(ourTree.nearest(theirs[other]), other);
    const float stiffness = kFirstStiffness * std::pow(kLastStiffness / kFirstStiffness, done);
    for (int joint = 1; joint < std::ssize(skeleton); ++joint) {
      const int parent = std::max(skeleton[joint].parent, 0);
      const float length = (skeleton[joint].position - skeleton[parent].position).norm() / size;
      system.add(std::array{Influence{joint, 1}, Influence{parent, -1}}, Vec3::Zero(),
                 stiffness / (length + kShortBone) * Eigen::Matrix3f::Identity());
    }
    shifts = system.solve();
    for (size_t own = 0; own < start.size(); ++own)
      samples.points[own] = start[own] + shiftOf(handles[own], shifts);
  }
  return shifts;
}

}  // namespace

std::optional<Registration> registerRevision(const Mesh& old, const Skeleton& skeleton,
                                             const Weights& weights, const Eigen::Matrix3f& bodyFrame,
                                             const Mesh& revision) {
  SurfaceSamples samples = sampleSurface(old, kSamples);
  SurfaceSamples wanted = sampleSurface(revision, kSamples);
  if (samples.points.empty() || wanted.points.empty()) return std::nullopt;
  const Cloud target(std::move(wanted));
  const float asItIs = gapBetween(Cloud(samples), target);
  const auto [placement, boxed] = fitBoxes(samples, bodyFrame, target);
  if (std::min(asItIs, boxed) > kMostGap) return std::nullopt;

  Registration found{old, skeleton};
  if (boxed < kCloser * asItIs) found.placement = placement;
  samples = placed(std::move(samples), found.placement);
  for (Vec3& position : found.mesh.positions) position = found.placement * position;
  for (Joint& joint : found.skeleton) {
    joint.position = found.placement * joint.position;
    joint.rotation = Eigen::Quaternionf(found.placement.rotation()) * joint.rotation;
  }
  Handles handles(found.skeleton);
  std::vector<Influences> ofSamples;
  for (size_t sample = 0; sample < samples.points.size(); ++sample) {
    const auto gap = [&](uint32_t corner) {
      return (found.mesh.positions[corner] - samples.points[sample]).squaredNorm();
    };
    ofSamples.push_back(
        handles.of(samples.points[sample],
                   influencesOf(weights, std::ranges::min(old.triangles[samples.faces[sample]], {}, gap))));
  }
  const Eigen::MatrixX3f shifts = drawTogether(samples, ofSamples, found.skeleton, target);
  for (size_t vertex = 0; vertex < old.positions.size(); ++vertex) {
    Vec3& position = found.mesh.positions[vertex];
    position += shiftOf(handles.of(position, influencesOf(weights, vertex)), shifts);
  }
  found.gap = gapBetween(Cloud(std::move(samples)), target);
  float travel = 0;
  for (size_t joint = 0; joint < skeleton.size(); ++joint) {
    found.skeleton[joint].position += shifts.row(static_cast<Eigen::Index>(joint));
    travel = std::max(travel, (found.skeleton[joint].position - skeleton[joint].position).norm());
  }
  // Armour lies around the old surface, and no moving of joints brings that closer.
  const bool hasChanged = travel > kLeastTravel * boundsOf(target.samples.points).sizes().maxCoeff() &&
                          found.gap < kCloser * asItIs;
  return hasChanged ? std::optional(std::move(found)) : std::nullopt;
}

}  // namespace marrow
