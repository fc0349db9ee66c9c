#include "recognition/orientation.h"

#include <algorithm>
#include <numbers>

namespace marrow {
namespace {

// Log-odds against a file's standing so, beside Y up and the usual front. A sure network gives about ten, so
// these settle only what it leaves open, and hold a figure that leans or twists to the model's axes.
constexpr float kZUp = -1.5f;
constexpr float kOtherUp = -4;
constexpr float kTiltedUp = -10;  // with any front
constexpr float kOtherFront = -1.5f;
constexpr float kTurnedFront = -3.5f;

constexpr int kYaws = 72;
constexpr int kSphereSteps = 2000;    // about five degrees apart, like the yaws
constexpr float kRivalCosine = 0.6f;  // nearer than this, two orientations are one
constexpr float kMinChance = 0.03f;
constexpr size_t kMaxOrientations = 3;
constexpr float kSkewed = 0.9f;  // a cosine between up and front
constexpr float kOnAxis = 0.9999f;

// Searched on a Fibonacci lattice.
Vec3 likeliest(const DirectionScore& score) {
  constexpr float goldenAngle = 2.3999632f;
  Vec3 best = Vec3::UnitY();
  for (int step = 0; step < kSphereSteps; ++step) {
    const float y = 1 - (2 * static_cast<float>(step) + 1) / kSphereSteps;
    const float angle = goldenAngle * static_cast<float>(step);
    const Vec3 direction(std::sqrt(1 - y * y) * std::cos(angle), y, std::sqrt(1 - y * y) * std::sin(angle));
    if (score(direction) > score(best)) best = direction;
  }
  return best;
}

bool isAxis(const Vec3& direction) {
  return direction.cwiseAbs().maxCoeff() > kOnAxis;
}

float upPrior(const Vec3& up) {
  if (!isAxis(up)) return kTiltedUp;
  if (up.y() > kOnAxis) return 0;
  return up.z() > kOnAxis ? kZUp : kOtherUp;
}

Vec3 usualFront(const Vec3& up) {
  return std::abs(up.z()) > 0.7f ? Vec3(-Vec3::UnitY()) : Vec3::UnitZ();
}

float frontPrior(const Vec3& up, const Vec3& front) {
  if (!isAxis(up)) return 0;
  if (!isAxis(front)) return kTurnedFront;
  return front.dot(usualFront(up)) > kOnAxis ? 0 : kOtherFront;
}

std::vector<Vec3> upsToTry(const DirectionScore& upScore, const DirectionScore& frontScore,
                           const KnownAxes& known) {
  if (known.up) return {*known.up};
  std::vector<Vec3> ups{Vec3::UnitX(),  Vec3::UnitY(),  Vec3::UnitZ(),
                        -Vec3::UnitX(), -Vec3::UnitY(), -Vec3::UnitZ()};
  if (known.front) {
    std::erase_if(ups, [&](const Vec3& up) { return std::abs(up.dot(*known.front)) > 0.5f; });
  } else {
    // The network may be surer of the front, which then sets the up right.
    const Vec3 up = ups.emplace_back(likeliest(upScore));
    const Vec3 front = likeliest(frontScore);
    if (std::abs(up.dot(front)) < kSkewed) ups.push_back((up - up.dot(front) * front).normalized());
  }
  return ups;
}

std::vector<Vec3> frontsToTry(const Vec3& up, const KnownAxes& known) {
  if (known.front) return {*known.front};
  const Vec3 left = up.cross(usualFront(up)).normalized();
  std::vector<Vec3> fronts;
  for (int yaw = 0; yaw < kYaws; ++yaw) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(yaw) / kYaws;
    const Vec3 front = std::cos(angle) * left.cross(up) + std::sin(angle) * left;
    fronts.push_back(isAxis(front) && isAxis(up) ? nearestAxis(front) : front);
  }
  return fronts;
}

}  // namespace

std::vector<Orientation> rankOrientations(const DirectionScore& upScore, const DirectionScore& frontScore,
                                          const KnownAxes& known) {
  std::vector<Orientation> tried;  // with log-odds for chances
  for (const Vec3& up : upsToTry(upScore, frontScore, known)) {
    for (const Vec3& front : frontsToTry(up, known)) {
      Orientation& one = tried.emplace_back();
      one.frame << up.cross(front), up, front;
      one.chance = upScore(up) + upPrior(up) + frontScore(front) + frontPrior(up, front);
    }
  }
  std::ranges::stable_sort(tried, std::greater(), &Orientation::chance);

  std::vector<Orientation> ranked;
  float total = 0;
  for (const Orientation& one : tried) {
    const auto isSame = [&](const Orientation& other) {
      return agreement(one.frame, other.frame) > kRivalCosine;
    };
    if (std::ranges::any_of(ranked, isSame)) continue;
    total += ranked.emplace_back(one.frame, std::exp(one.chance - tried[0].chance)).chance;
  }
  for (Orientation& one : ranked) one.chance /= total;
  const auto likely =
      std::ranges::count_if(ranked, [](const Orientation& one) { return one.chance > kMinChance; });
  ranked.resize(std::clamp<size_t>(likely, 1, kMaxOrientations));
  return ranked;
}

float agreement(const Eigen::Matrix3f& a, const Eigen::Matrix3f& b) {
  return std::min(a.col(1).dot(b.col(1)), a.col(2).dot(b.col(2)));
}

Vec3 nearestAxis(const Vec3& direction, const Vec3& across) {
  int blocked = 0;
  across.cwiseAbs().maxCoeff(&blocked);
  Vec3 sizes = direction.cwiseAbs();
  if (!across.isZero()) sizes[blocked] = -1;
  int axis = 0;
  sizes.maxCoeff(&axis);
  return (direction[axis] < 0 ? -1.0f : 1.0f) * Vec3::Unit(axis);
}

}  // namespace marrow
