#include "separation/limb_shares.h"

#include <optional>
#include <queue>

#include "geometry/nearest.h"
#include "pose/curves.h"
#include "separation/sides.h"
#include "skin/vertex_weights.h"

namespace marrow {
namespace {

constexpr size_t kSamples = 8000;
constexpr float kFarthest = 0.4f;   // of the body's size, over the surface
constexpr float kDetour = 2;        // a way over the surface this many times that through the air is no gap
constexpr float kBlend = 1.2f;      // girths from the end of a cut, over which its sides part
constexpr float kSure = 0.6f;       // a share of a point's weight
constexpr float kSmoothing = 0.5f;  // girths
constexpr float kMostPasses = 20;
constexpr size_t kLenders = 6;
constexpr float kSame = 1e-4f;

// Some of the points that pass a test.
class Sample {
 public:
  template <class Test>
  Sample(const Mesh& surface, Test test) {
    std::vector<uint32_t> all;
    for (uint32_t point = 0; point < surface.positions.size(); ++point) {
      if (test(point)) all.push_back(point);
    }
    std::vector<Vec3> positions;
    for (size_t at = 0; at < all.size(); at += all.size() / kSamples + 1)
      positions.push_back(surface.positions[points_.emplace_back(all[at])]);
    if (!all.empty()) tree_.emplace(std::move(positions));
  }

  [[nodiscard]] std::vector<uint32_t> nearest(const Vec3& position, size_t count) const {
    std::vector<uint32_t> found = tree_ ? tree_->nearest(position, count) : std::vector<uint32_t>();
    for (uint32_t& index : found) index = points_[index];
    return found;
  }

 private:
  std::vector<uint32_t> points_;
  std::optional<NearestPoints> tree_;
};

// The weights around a point, on the limb's joints alone or on the others alone.
Influences borrow(const CutMesh& cut, const Separable& limb, uint32_t point, const Sample& lenders,
                  bool ofLimb) {
  const std::vector<Vec3>& positions = cut.surface.positions;
  InfluenceMean mean;
  for (const uint32_t other : lenders.nearest(positions[point], kLenders)) {
    const Influences lent = influencesOf(cut.weights, other);
    const float distance = (positions[other] - positions[point]).norm() + 0.5f;
    for (const auto& [joint, amount] : lent.all()) {
      if (limb.isBelow[joint] == ofLimb && !limb.isBarred[joint]) mean.add(joint, amount / distance);
    }
  }
  return mean.take();
}

}  // namespace

LimbShares::LimbShares(CutMesh& cut, const Separable& limb) : cut_(cut), limb_(limb) {
  before_.reserve(cut.surface.positions.size());
  for (size_t point = 0; point < cut.surface.positions.size(); ++point)
    before_.push_back(cut.shareAt(point, limb.isBelow));
  shares_ = before_;
}

void LimbShares::keepApart(const std::vector<bool>& isInside, float size) {
  const std::vector<Vec3>& positions = cut_.surface.positions;
  const std::vector<uint8_t> sides = sidesOf(cut_.surface, isInside);
  const std::vector<float> detours = cut_.distancesFrom(pointsOnBothSides(sides), kFarthest * size);
  for (const uint8_t side : {kOutside, kInside}) {
    const float pure = side == kInside ? 1 : 0;
    const Sample others(cut_.surface, [&](uint32_t point) { return sides[point] == kBothSides - side; });
    for (uint32_t point = 0; point < sides.size(); ++point) {
      if (sides[point] != side || std::abs(shares_[point] - pure) < kSame) continue;
      float detour = detours[point];
      for (const uint32_t other : others.nearest(positions[point], 1))
        detour -= kDetour * (positions[other] - positions[point]).norm();
      const float purity = ease(detour, 0, kBlend * limb_.girth) *
                           ease((positions[point] - limb_.axis[0]).norm(), limb_.girth, 2 * limb_.girth);
      shares_[point] = std::lerp(shares_[point], pure, limb_.isUnderHem ? 1 : purity);
    }
  }
}

// The least function above `sign` times the shares that is nowhere steeper than `slope` (McShane 1934).
std::vector<float> LimbShares::envelope(float slope, float sign, const std::vector<bool>& isFixed) const {
  const std::vector<Vec3>& positions = cut_.surface.positions;
  std::vector<float> values = shares_;
  for (float& value : values) value *= sign;
  std::priority_queue<std::pair<float, uint32_t>> highestFirst;
  const auto spread = [&](uint32_t point) {
    for (const uint32_t other : cut_.neighboursOf(point)) {
      if (isFixed[point] || isFixed[other] || values[other] >= values[point]) continue;
      const float reached = values[point] - slope * limb_.stepOver(positions[point], positions[other]);
      if (reached > values[other] + kSame) highestFirst.emplace(values[other] = reached, other);
    }
  };
  // Most of a body has no share, and is flat.
  std::vector<uint8_t> maySlope(values.size());
  for (uint32_t point = 0; point < values.size(); ++point) {
    if (values[point] == 0) continue;
    maySlope[point] = 1;
    for (const uint32_t other : cut_.neighboursOf(point)) maySlope[other] = 1;
  }
  for (uint32_t point = 0; point < values.size(); ++point) {
    if (maySlope[point] != 0) spread(point);
  }
  while (!highestFirst.empty()) {
    const auto [value, point] = highestFirst.top();
    highestFirst.pop();
    if (value == values[point]) spread(point);
  }
  return values;
}

// The mean of the two envelopes turns a step into a ramp of half their slope, so steps are taken first.
void LimbShares::limitStrain(const std::vector<bool>& isFixed) {
  for (const float slope : {2.0f, 1.0f}) {
    const std::vector<float> above = envelope(slope, 1, isFixed);
    const std::vector<float> below = envelope(slope, -1, isFixed);
    for (size_t point = 0; point < shares_.size(); ++point)
      shares_[point] = (above[point] - below[point]) / 2;
  }
  smooth(isFixed);
}

// An envelope follows the edges, which shows as streaks on a dense mesh.
void LimbShares::smooth(const std::vector<bool>& isFixed) {
  const std::vector<Vec3>& positions = cut_.surface.positions;
  std::vector<uint32_t> changed;
  float spacing = 0;
  for (uint32_t point = 0; point < shares_.size(); ++point) {
    const std::span<const uint32_t> around = cut_.neighboursOf(point);
    const bool isBlend = std::min(shares_[point], 1 - shares_[point]) > kSame;
    if (!isBlend || isFixed[point] || around.empty() || std::abs(shares_[point] - before_[point]) < kSame)
      continue;
    changed.push_back(point);
    spacing += (positions[around[0]] - positions[point]).norm();
  }
  const float edges = kSmoothing * limb_.girth * static_cast<float>(changed.size()) / (spacing + kSame);
  for (int pass = 0; pass < static_cast<int>(std::min(edges * edges, kMostPasses)); ++pass) {
    for (const uint32_t point : changed) {
      float sum = 0;
      float total = 0;
      for (const uint32_t other : cut_.neighboursOf(point)) {
        const float nearness = 1 / ((positions[other] - positions[point]).norm() + kSame);
        sum += nearness * shares_[isFixed[other] ? point : other];
        total += nearness;
      }
      shares_[point] = sum / total;
    }
  }
}

void LimbShares::apply() const {
  const std::vector<Vec3>& positions = cut_.surface.positions;
  const auto lendersOf = [&](float pure) {
    return Sample(cut_.surface, [&](uint32_t point) {
      return std::max(std::abs(before_[point] - pure), std::abs(shares_[point] - pure)) < 1 - kSure &&
             cut_.shareAt(point, limb_.isBarred) < 1 - kSure;
    });
  };
  const std::array lenders{lendersOf(0), lendersOf(1)};
  const float firstBone = (limb_.axis[1] - limb_.axis[0]).norm();
  Weights result = cut_.weights;
  InfluenceMean mean;
  for (uint32_t point = 0; point < shares_.size(); ++point) {
    const float gain = shares_[point] - before_[point];
    if (std::abs(gain) < kSame) continue;
    // The side that gains takes the joints of the points around, but a flank takes none of a forearm beside
    // it.
    const bool isGainOfLimb = gain > 0;
    Influences gained = borrow(cut_, limb_, point, lenders.at(isGainOfLimb ? 1 : 0), isGainOfLimb);
    if (isGainOfLimb &&
        (gained.all().empty() || (shares_[point] < kSure && limb_.along(positions[point]) < firstBone)))
      gained = Influences::only(limb_.joint);
    if (gained.all().empty()) continue;
    mean.add(gained, std::abs(gain));
    const float left =
        isGainOfLimb ? (1 - shares_[point]) / (1 - before_[point]) : shares_[point] / before_[point];
    const Influences old = influencesOf(cut_.weights, point);
    for (const auto& [joint, amount] : old.all())
      mean.add(joint, limb_.isBelow[joint] == isGainOfLimb ? amount : amount * left);
    setInfluences(result, point, mean.take());
  }
  cut_.weights = std::move(result);
}

}  // namespace marrow
