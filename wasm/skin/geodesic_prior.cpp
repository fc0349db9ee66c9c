#include "skin/geodesic_prior.h"

#include <optional>

#include "geometry/nearest.h"
#include "volume/distance.h"

namespace marrow {
namespace {

constexpr int kFalloffSquarings = 4;  // a bone's share falls with the 16th power of distance
constexpr float kSearchMargin =
    0.05f;  // of the body's size: how far past its own region a bone is considered

// Adjustments to a bone's distance.
constexpr float kRadiusCredit = 0.48f;  // a thick bone owns a surface that a thin one is nearer to
constexpr float kMinDistance = 0.002f;  // of the body's size
constexpr float kFacingCost = 4;        // for a surface that faces the bone, as ribs face an arm
constexpr float kFacingOnset = 0.5f;    // cosine
constexpr float kBehindCost = 0.75f;    // for a point behind the bone's joint
constexpr float kBeyondCost = 0.5f;     // or past its end
constexpr float kDetourCost = 4;
constexpr float kDetourSlack = 1;  // voxels
// A bone stops short of its children: by a share of its length, and of the radius there.
constexpr float kTrim = 0.02f;
constexpr float kTrimAtFork = 0.08f;
constexpr float kTrimRadii = 0.1f;

class Locator {
 public:
  explicit Locator(const Voxels& voxels) : voxels_(voxels) {}

  int nearestVoxel(const Vec3& point) {
    if (const int voxel = voxels_.at(point); voxel >= 0) return voxel;
    if (!skin_) {
      std::vector<Vec3> centres;
      for (int voxel = 0; voxel < voxels_.count(); ++voxel) {
        if (voxels_.isExposed(voxel)) centres.push_back(voxels_.centre(exposed_.emplace_back(voxel)));
      }
      skin_.emplace(std::move(centres));
    }
    return exposed_[skin_->nearest(point)];
  }

 private:
  const Voxels& voxels_;
  std::vector<int> exposed_;
  std::optional<NearestPoints> skin_;
};

struct Seed {
  int voxel;
  float gap;
};

// Where a bone runs outside the solid, its paths start at the nearest voxel with the gap as their initial
// length.
std::vector<Seed> seedsOf(const Bone& bone, const Solid& solid, Locator& locator) {
  std::vector<Seed> seeds;
  for (const Segment& segment : bone.segments) {
    const int steps = 1 + static_cast<int>(std::min(segment.length(), 2 * solid.size));
    for (int step = 0; step <= steps; ++step) {
      const Vec3 point = segment.at(static_cast<float>(step) / static_cast<float>(steps));
      const int voxel = locator.nearestVoxel(point);
      seeds.push_back({voxel, (point - solid.voxels.centre(voxel)).norm()});
    }
  }
  return seeds;
}

// One of a bone's segments.
struct Shaft {
  Segment whole;
  Segment trimmed;
  Vec3 direction;
};

std::vector<Shaft> shaftsOf(const Bone& bone, const Solid& solid) {
  std::vector<Shaft> shafts;
  for (const Segment& whole : bone.segments) {
    const float trim = (bone.segments.size() > 1 ? kTrimAtFork : kTrim) +
                       kTrimRadii * solid.depthAt(whole.to) / (whole.length() + 1e-3f);
    const Segment trimmed{whole.from, whole.at(std::max(0.05f, 1 - trim))};
    shafts.push_back({whole, trimmed, (trimmed.to - trimmed.from).normalized()});
  }
  return shafts;
}

// Voxels are too coarse for fingers, so the straight distance is the base and the geodesic adds only its
// detour.
float boneDistance(const Solid& solid, std::span<const Shaft> bone, const Vec3& point, const Vec3& normal,
                   float geodesic) {
  float straight = kFar;
  float best = kFar;
  for (const auto& [whole, segment, direction] : bone) {
    straight = std::min(straight, (point - whole.nearest(point)).norm());
    const Vec3 foot = segment.nearest(point);
    const Vec3 away = (point - foot).normalized();
    const float length = (point - foot).norm();
    const float along = away.dot(direction);
    const float radius = solid.depthAt(foot);
    float distance = length - kRadiusCredit * std::min(radius, length) + kMinDistance * solid.size;
    distance *= 1 + kFacingCost * std::max(0.0f, kFacingOnset * normal.norm() - normal.dot(away));
    distance *= 1 + (along > 0 ? kBeyondCost : kBehindCost) * along * along;

    best = std::min(best, distance);
  }
  return best + kDetourCost * std::max(0.0f, geodesic - 1.1f * straight - kDetourSlack);
}

}  // namespace

std::vector<Prior> geodesicPrior(const Solid& solid, const Topology& topology,
                                 const std::vector<Bone>& bones) {
  const Mesh& mesh = solid.proxy.mesh;
  const std::vector<Vec3>& normals = topology.normals;
  Locator locator(solid.voxels);
  std::vector<int> homes;  // a voxel inward, on the right side of any surface that touches this one
  for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const int beneath = solid.voxels.at(mesh.positions[vertex] - normals[vertex]);
    homes.push_back(beneath >= 0 ? beneath : locator.nearestVoxel(mesh.positions[vertex]));
  }

  std::vector<std::vector<Seed>> seeds;
  Geodesics nearest(solid.voxels);
  for (const Bone& bone : bones) {
    for (const Seed& seed : seeds.emplace_back(seedsOf(bone, solid, locator)))
      nearest.addSource(seed.voxel, seed.gap, 0);
  }
  nearest.spread();

  std::vector<Prior> priors(mesh.positions.size());
  Geodesics own(solid.voxels);
  const float margin = kSearchMargin * solid.size;
  for (size_t index = 0; index < bones.size(); ++index) {
    for (const Seed& seed : seeds[index]) own.addSource(seed.voxel, seed.gap, 0);
    own.spread([&](int voxel, float distance) { return distance < 1.3f * nearest.distance(voxel) + margin; });
    const std::vector<Shaft> shafts = shaftsOf(bones[index], solid);
    for (size_t vertex = 0; vertex < priors.size(); ++vertex) {
      const float geodesic = own.distance(homes[vertex]);
      if (geodesic == kFar) continue;
      const float distance = boneDistance(solid, shafts, mesh.positions[vertex], normals[vertex], geodesic);
      priors[vertex].nearness.offer(bones[index].joint, 1 / distance);
      priors[vertex].nearnessWithin.offer(bones[index].joint, 1 / (1 + geodesic));
    }
    own.clear();
  }
  for (Prior& prior : priors) {
    prior.distance = 1 / prior.nearness.strongest().amount;
    prior.influences = prior.nearness;
    prior.influences.reshape([&](float nearness) {
      float share = nearness * prior.distance;
      for (int squaring = 0; squaring < kFalloffSquarings; ++squaring) share *= share;
      return share;
    });
  }
  return priors;
}

}  // namespace marrow
