#include "skeleton/medial/body_frame.h"

#include <algorithm>
#include <numbers>

namespace marrow {
namespace {

// Weights of the clues. The axes that glTF prescribes win unless the body says otherwise.
constexpr float kUsualUp = 0.2f;
constexpr float kUsualFront = 0.25f;
constexpr float kRiseLegless = 0.15f;
constexpr float kToesHead = 0.5f;
constexpr float kHeadFront = 0.1f;
constexpr float kLyingOnSide = 0.4f;
constexpr float kOuterHalf = 0.7f;
constexpr float kMinSupport = 0.04f;  // a fin gives less

Vec3 modelAxis(const Solid& solid, const Vec3& axis) {
  return solid.proxy.frame.axes.transpose() * axis;
}

// The best of the six model axes by `score`, among those at right angles to `across`.
template <class Score>
Vec3 bestAxis(const Solid& solid, const Vec3& across, Score score) {
  Vec3 best = Vec3::Zero();
  float most = std::numeric_limits<float>::lowest();
  for (int index = 0; index < 6; ++index) {
    const Vec3 axis = modelAxis(solid, (index < 3 ? 1.0f : -1.0f) * Vec3::Unit(index % 3));
    if (std::abs(axis.dot(across)) > 0.5f) continue;
    if (const float value = score(axis); value > most) {
      best = axis;
      most = value;
    }
  }
  return best;
}

float lowest(const std::vector<Vec3>& points, const Vec3& up) {
  return std::ranges::min_element(points, {}, [&](const Vec3& point) { return point.dot(up); })->dot(up);
}

// By limb: how well it would hold the body up, from zero for one that does not reach the floor.
std::vector<float> support(const Solid& solid, const MedialBody& anatomy, const Vec3& up) {
  const float floor = lowest(solid.proxy.mesh.positions, up);
  const float height = -lowest(solid.proxy.mesh.positions, -up) - floor;
  const float nearFloor = std::min(0.05f * solid.size, 0.15f * height);
  std::vector<float> held;
  for (const Limb& limb : anatomy.limbs) {
    const float radius = meanRadius(solid, limb.curve);
    const float lift = lowest(limb.curve.points(), up) - floor - radius;
    // An insect's leg first rises, so its outer half counts too.
    const float length = limb.curve.length();
    const float downward = std::max(limb.curve.direction(length, 0).dot(up),
                                    kOuterHalf * limb.curve.direction(length, length / 2).dot(up));
    const bool stands = limb.carrier < 0 && limb.twin >= 0 && lift < nearFloor;
    // The volume of a tube, not the limb's own, so that a wide wing or fin counts for little.
    const float tube =
        std::numbers::pi_v<float> * radius * radius * length / static_cast<float>(solid.voxels.count());
    held.push_back(stands ? std::max(0.0f, downward) * std::sqrt(tube) : 0);
  }
  return held;
}

// From the left limbs to the right, or the reverse; zero without a pair.
Vec3 sideAxis(const Solid& solid, const MedialBody& anatomy) {
  if (solid.mirrored) return Vec3::UnitX();
  Vec3 sum = Vec3::Zero();
  for (const Limb& limb : anatomy.limbs) {
    if (limb.twin < 0 || limb.carrier >= 0) continue;
    const Vec3 apart =
        limb.volume * (limb.curve.start() - anatomy.limbs[limb.twin].curve.start()).normalized();
    sum += apart.dot(sum) < 0 ? -apart : apart;
  }
  return 0.5f * sum.normalized();
}

// Positive when the trunk's start looks more like a head than its end: a tail tapers and a head does not.
float bluntness(const Solid& solid, const Curve& trunk) {
  const float start = meanRadius(solid, trunk.part(0, 0.25f * trunk.length()));
  const float end = meanRadius(solid, trunk.part(0.75f * trunk.length(), trunk.length()));
  return (start - end) / (start + end);
}

// Toes point forward.
Vec3 toeward(const MedialBody& anatomy, const std::vector<bool>& isLeg) {
  Vec3 sum = Vec3::Zero();
  for (size_t limb = 0; limb < isLeg.size(); ++limb) {
    const Curve& leg = anatomy.limbs[limb].curve;
    if (isLeg[limb]) sum += leg.direction(0.75f * leg.length(), leg.length());
  }
  return sum / std::max(1.0f, static_cast<float>(std::ranges::count(isLeg, true)));
}

}  // namespace

BodyFrameGuess guessBodyFrame(const Solid& solid, const MedialBody& anatomy, const FitHints& hints) {
  const Curve& trunk = anatomy.trunk;
  const Vec3 side = sideAxis(solid, anatomy);
  const Vec3 usualUp = modelAxis(solid, Vec3::UnitY());
  const Vec3 usualFront = modelAxis(solid, Vec3::UnitZ());
  BodyFrameGuess bodyFrame;

  const Vec3 givenFront = modelAxis(solid, hints.front.value_or(Vec3::Zero()));
  bodyFrame.up = hints.up ? modelAxis(solid, *hints.up) : bestAxis(solid, givenFront, [&](const Vec3& up) {
    float score = kUsualUp * std::max(0.0f, up.dot(usualUp)) + 0.03f * up.dot(usualFront) -
                  kLyingOnSide * std::abs(up.dot(side));
    for (const float held : support(solid, anatomy, up)) score += held;
    return score;
  });

  // A leg lifted in a stride is still one, like its twin.
  const std::vector<float> held = support(solid, anatomy, bodyFrame.up);
  const float most = held.empty() ? 0 : std::ranges::max(held);
  for (size_t limb = 0; limb < held.size(); ++limb) {
    const int twin = anatomy.limbs[limb].twin;
    bodyFrame.isLeg.push_back(twin >= 0 && most > kMinSupport &&
                              std::max(held[limb], held[twin]) > 0.2f * most);
  }

  const Vec3 toStart = trunk.direction(0.85f * trunk.length(), 0.15f * trunk.length());
  const Vec3 toes = toeward(anatomy, bodyFrame.isLeg);
  const float rise = toStart.dot(bodyFrame.up);
  const bool stands = std::ranges::count(bodyFrame.isLeg, true) > 0;
  bodyFrame.isUpright = std::abs(rise) > 0.75f && (stands || hints.up);
  // Without legs, up is only a convention, and says little about where the head is.
  const float startIsHead = bluntness(solid, trunk) + (stands || hints.up ? 1 : kRiseLegless) * rise +
                            toStart.dot(kToesHead * toes + kHeadFront * usualFront + 3 * givenFront);
  bodyFrame.headAtStart = startIsHead > 0;

  const Vec3 toHead = bodyFrame.headAtStart ? toStart : -toStart;
  bodyFrame.front = hints.front ? givenFront : bestAxis(solid, bodyFrame.up, [&](const Vec3& front) {
    const float lead = bodyFrame.isUpright ? 0.05f : 1.0f;
    return front.dot(lead * toHead + toes + kUsualFront * usualFront) - std::abs(front.dot(side));
  });
  return bodyFrame;
}

}  // namespace marrow
