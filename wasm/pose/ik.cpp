#include "pose/ik.h"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>

#include "geometry/shortest_arc.h"

namespace marrow {
namespace {

using Eigen::AngleAxisf;
using Eigen::Matrix3f;
using Eigen::Quaternionf;

constexpr float kSearchStep = 0.06f;  // radians
constexpr int kSearchSteps = 53;      // half a rotation
constexpr int kHalvings = 18;

constexpr int kMaxRounds = 120;
// Shares of a chain's length.
constexpr float kNearEnough = 1e-4f;
constexpr float kLongestStep = 0.1f;
constexpr float kDamping = 0.04f;

// By bisection, the value between `failing` and `passing` where a test starts to pass.
template <class Test>
float bisect(float failing, float passing, Test passes) {
  for (int halving = 0; halving < kHalvings; ++halving) {
    const float middle = (failing + passing) / 2;
    (passes(middle) ? passing : failing) = middle;
  }
  return passing;
}

// Every hinge bends by the same angle, which keeps the shape of a leg that zigzags.
void foldTo(Posture& posture, const JointLimits& limits, const LimbChain& limb, float length) {
  std::vector<Quaternionf> bends;
  bends.reserve(limb.joints.size());
  for (const int joint : limb.joints) bends.push_back(posture.bend(joint));
  const auto excessAt = [&](float fold) {
    for (int index = limb.upper + 1; index < limb.end; ++index) {
      const JointLimit& limit = limits[limb.joints[index]];
      if (!limit.isHinge()) continue;
      const float flex = limit.flexOf(bends[index] * limit.along);
      const float change = std::clamp(std::max(flex, 0.0f) + fold, 0.0f, limit.maxFlex) - flex;
      posture.setBend(limb.joints[index], AngleAxisf(change, limit.hinge) * bends[index]);
    }
    return (posture.at(limb.joints[limb.end]) - posture.at(limb.joints[limb.upper])).norm() - length;
  };
  const float excess = excessAt(0);
  if (std::abs(excess) <= 1e-6f * length) return;
  const float sign = excess > 0 ? 1 : -1;
  float best = 0;
  float least = sign * excess;
  for (int step = 1; step <= kSearchSteps; ++step) {
    const float fold = sign * kSearchStep * static_cast<float>(step);
    const float left = sign * excessAt(fold);
    if (left <= 0) {
      best = bisect(fold - sign * kSearchStep, fold, [&](float at) { return sign * excessAt(at) <= 0; });
      break;
    }
    if (left >= least) continue;
    best = fold;
    least = left;
  }
  excessAt(best);
}

// The rotation about the limb's line that points its first hinge at the pole.
float swivelTowards(const Posture& posture, const LimbChain& limb, const Vec3& line, const Vec3& pole) {
  const int middle = limb.joints[limb.upper + 1];
  const Vec3& root = posture.at(limb.joints[limb.upper]);
  const Vec3 bone = posture.at(middle) - root;
  // A straight limb faces the way it is about to bend.
  const Vec3 facing = bone - bone.dot(line) * line +
                      0.02f * bone.norm() * line.cross(posture.carried(middle) * limb.hinges[limb.upper + 1]);
  const Vec3 wanted = pole - root;
  return std::atan2(line.dot(facing.cross(wanted)), facing.dot(wanted - wanted.dot(line) * line));
}

// The allowed swivel nearest to the one wanted, or else the one that oversteps least.
float allowedSwivel(const Posture& posture, const JointLimit& limit, int joint, const Vec3& line,
                    float wanted) {
  const auto excessAt = [&](float swivel) {
    const Quaternionf bend =
        posture.carried(joint).conjugate() * AngleAxisf(swivel, line) * posture.rotation(joint);
    return limit.clamp(bend).angularDistance(bend);
  };
  const auto isAllowed = [&](float swivel) { return excessAt(swivel) < 1e-4f; };
  if (isAllowed(wanted)) return wanted;
  float best = wanted;
  float least = excessAt(wanted);
  for (int step = 1; step <= kSearchSteps; ++step) {
    for (const float sign : {1.0f, -1.0f}) {
      const float swivel = wanted + sign * kSearchStep * static_cast<float>(step);
      if (isAllowed(swivel)) return bisect(swivel - sign * kSearchStep, swivel, isAllowed);
      if (const float excess = excessAt(swivel); excess < least) {
        best = swivel;
        least = excess;
      }
    }
  }
  return best;
}

class ChainSolver {
 public:
  ChainSolver(Posture& posture, const JointLimits& limits, std::span<const int> chain, int effector)
      : posture_(posture), limits_(limits), chain_(chain), effector_(effector) {
    for (size_t index = 0; index < chain.size(); ++index) {
      gives_.push_back(limits[chain[index]].give);
      length_ +=
          (posture.at(index + 1 < chain.size() ? chain[index + 1] : effector) - posture.at(chain[index]))
              .norm();
    }
  }

  void solve(const Vec3& target) {
    if (!(length_ > 0)) return;
    const auto miss = [&] { return (target - posture_.at(effector_)).norm() / length_; };
    Posture best = posture_;
    float least = miss();
    float pace = kLongestStep;
    bool isBuckled = (target - posture_.at(chain_[0])).norm() >= length_;
    for (int round = 0; round < kMaxRounds && least > kNearEnough && pace > kNearEnough; ++round) {
      const float before = miss();
      step((target - posture_.at(effector_)) / length_ * std::min(1.0f, pace / before));
      const float after = miss();
      if (after < least) {
        best = posture_;
        least = after;
      }
      if (after > before) pace /= 2;
      if (!isBuckled && std::abs(before - after) < 1e-3f * before) {
        buckle();
        isBuckled = true;
      }
    }
    posture_ = std::move(best);
  }

 private:
  [[nodiscard]] Vec3 leverOf(int joint) const {
    return (posture_.at(effector_) - posture_.at(joint)) / length_;
  }

  // Projects a rotation onto the joint's degrees of freedom.
  [[nodiscard]] Matrix3f freedomOf(int joint) const {
    if (!limits_[joint].isHinge()) return Matrix3f::Identity();
    const Vec3 axis = posture_.carried(joint) * limits_[joint].hinge;
    return axis * axis.transpose();
  }

  // Returns whether a limit stopped it.
  bool rotate(int joint, const Vec3& by) {
    const Quaternionf bend = posture_.carried(joint).conjugate() *
                             AngleAxisf(by.norm(), by.stableNormalized()) * posture_.rotation(joint);
    const Quaternionf allowed = limits_[joint].clamp(bend);
    posture_.setBend(joint, allowed);
    return allowed.angularDistance(bend) > 0.3f * by.norm();
  }

  void step(const Vec3& shift) {
    const float most = std::ranges::max(gives_);
    Matrix3f response = most * kDamping * kDamping * Matrix3f::Identity();
    std::vector<Matrix3f> turnsByPull;
    for (size_t index = 0; index < chain_.size(); ++index) {
      const Matrix3f cross = leverOf(chain_[index]).asSkewSymmetric();
      turnsByPull.emplace_back(gives_[index] * freedomOf(chain_[index]) * cross);
      response += cross.transpose() * turnsByPull.back();
    }
    const Vec3 pull = response.inverse() * shift;
    // From the end inward, so that each joint rotates about the axis that was computed for it.
    for (size_t index = chain_.size(); index-- > 0;) {
      const float give = limits_[chain_[index]].give;
      const bool isStopped = rotate(chain_[index], turnsByPull[index] * pull);
      gives_[index] = std::clamp(gives_[index] * (isStopped ? 0.3f : 1.5f), 1e-3f * give, give);
    }
  }

  // A straight chain is singular for a target along its length, so it gets a small initial bend.
  void buckle() {
    const Vec3 axis = leverOf(chain_[0]).isZero(0) ? Vec3::UnitX() : leverOf(chain_[0]).unitOrthogonal();
    for (const int joint : chain_.subspan(1)) {
      const JointLimit& limit = limits_[joint];
      rotate(joint, 0.15f * (limit.isHinge() ? Vec3(posture_.carried(joint) * limit.hinge) : axis));
    }
  }

  Posture& posture_;
  const JointLimits& limits_;
  std::span<const int> chain_;
  int effector_;
  std::vector<float> gives_;  // lowered while a joint is at its limit, so that the others make up for it
  float length_ = 0;
};

}  // namespace

void reachWithHinges(Posture& posture, const JointLimits& limits, const LimbChain& limb, const Vec3& target,
                     const std::optional<Vec3>& pole) {
  const int upper = limb.joints[limb.upper];
  const int end = limb.joints[limb.end];
  const std::span chain = std::span(limb.joints).subspan(limb.upper, limb.end - limb.upper);
  for (const int joint : chain.subspan(1)) posture.setBend(joint, limits[joint].clamp(posture.bend(joint)));
  const Vec3 span = target - posture.at(upper);
  foldTo(posture, limits, limb, span.norm());
  posture.rotate(upper, shortestArc(posture.at(end) - posture.at(upper), span));

  const Vec3 line = (posture.at(end) - posture.at(upper)).stableNormalized();
  const float wanted = pole ? swivelTowards(posture, limb, line, *pole) : 0;
  posture.rotate(upper,
                 Quaternionf(AngleAxisf(allowedSwivel(posture, limits[upper], upper, line, wanted), line)));

  const Quaternionf bend = posture.bend(upper);
  const Quaternionf allowed = limits[upper].clamp(bend);
  posture.setBend(upper, allowed);
  if (allowed.angularDistance(bend) > 1e-3f) reachWithChain(posture, limits, chain, end, target);
}

void reachWithChain(Posture& posture, const JointLimits& limits, std::span<const int> chain, int effector,
                    const Vec3& target) {
  ChainSolver(posture, limits, chain, effector).solve(target);
}

}  // namespace marrow
