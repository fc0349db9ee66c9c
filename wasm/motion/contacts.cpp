// Lengths are shares of a leg.
#include "motion/contacts.h"

#include "motion/curves.h"

namespace marrow {
namespace {

constexpr float kPlantedHeight = 0.07f;
constexpr float kPlantedSpeed = 0.4f;  // a second
constexpr float kSpeedWindow = 0.03f;  // seconds either way, which hides a capture's jitter
constexpr float kMostPull = 0.3f;

int ballOf(const Leg& leg) {
  return leg.toe >= 0 ? leg.toe : leg.ankle();
}

// Of the heel or the ball, above where it is when standing.
float heightOf(const Actor& source, const Leg& leg, const Snapshot& frame) {
  const auto rise = [&](int joint) { return frame.positions[joint].y() - source.at(joint).y(); };
  return std::min(rise(leg.ankle()), rise(ballOf(leg)));
}

bool isPlanted(const Actor& source, const Leg& leg, const Take& take, size_t frame) {
  size_t before = frame;
  size_t after = frame;
  while (before > 0 && take.times[frame] - take.times[before] < kSpeedWindow) --before;
  while (after + 1 < take.times.size() && take.times[after] - take.times[frame] < kSpeedWindow) ++after;
  const auto isStill = [&](int joint) {
    return level(take.frames[after].positions[joint] - take.frames[before].positions[joint]).norm() <=
           kPlantedSpeed * leg.length * (take.times[after] - take.times[before]);
  };
  return heightOf(source, leg, take.frames[frame]) < kPlantedHeight * leg.length &&
         (isStill(leg.ankle()) || isStill(ballOf(leg)));
}

// The whole body moves until its lowest foot is as high as the source's. That bends no limb.
void matchHeight(const Actor& target, std::span<const float> heights, Posture& posture) {
  float wanted = std::numeric_limits<float>::infinity();
  float lowest = wanted;
  for (size_t leg = 0; leg < heights.size(); ++leg) {
    wanted = std::min(wanted, heights[leg]);
    lowest = std::min(lowest, target.hull.lowest(posture, target.legs[leg].sole));
  }
  posture.shift({0, (wanted - lowest) * ease(wanted / target.legLength(), 0.6f, 0.2f), 0});
}

}  // namespace

void setOnFloor(const Actor& source, Take& take) {
  const int hips = source.parts.trunk.hips;
  std::vector<float> heights;
  for (const Snapshot& frame : take.frames) {
    float& height = heights.emplace_back(source.legs.empty() ? frame.positions[hips].y() - source.at(hips).y()
                                                             : std::numeric_limits<float>::infinity());
    for (const Leg& leg : source.legs) height = std::min(height, heightOf(source, leg, frame));
  }
  const auto floor = heights.begin() + heights.size() / 4;
  std::ranges::nth_element(heights, floor);
  const Vec3 origin = level(take.frames[0].positions[hips] - source.at(hips)) + *floor * Vec3::UnitY();
  for (Snapshot& frame : take.frames) {
    for (Vec3& position : frame.positions) position -= origin;
  }
}

void copyContacts(const Actor& source, const Take& take, const Actor& target, std::span<const int> legs,
                  Performance& performance) {
  if (legs.empty() || std::ranges::count(legs, -1) > 0) return;
  const float scale = target.legLength() / source.legLength();
  const size_t count = take.frames.size();
  std::vector<std::vector<float>> heights(count);  // by frame, then by leg
  for (size_t frame = 0; frame < count; ++frame) {
    for (const int leg : legs) {
      // Just above or below the floor is on it, and far below it is no floor at all.
      const float height = heightOf(source, source.legs[leg], take.frames[frame]) / source.legLength();
      heights[frame].push_back(target.legLength() * height *
                               (height > 0 ? ease(height, 0, 0.05f) : ease(height, -0.15f, -0.4f)));
    }
    matchHeight(target, heights[frame], performance.beats[frame].posture);
  }
  for (size_t index = 0; index < legs.size(); ++index) {
    const Leg& leg = target.legs[index];
    const Leg& other = source.legs[legs[index]];
    const bool byToes = leg.toe >= 0 && other.toe >= 0;
    std::vector<Vec3> drifts;
    std::vector<bool> planted;
    for (size_t frame = 0; frame < count; ++frame) {
      drifts.push_back(level(performance.beats[frame].posture.at(byToes ? leg.toe : leg.ankle()) -
                             scale * take.frames[frame].positions[byToes ? other.toe : other.ankle()]));
      planted.push_back(isPlanted(source, other, take, frame));
    }
    const std::vector<Vec3> pulls = holdStill(drifts, planted, performance);
    for (size_t frame = 0; frame < count; ++frame) {
      const Posture& posture = performance.beats[frame].posture;
      const float lowest = target.hull.lowest(posture, leg.sole);
      const float wanted = heights[frame][index];
      const float nearness = ease(std::abs(wanted) / leg.length, 0.1f, 0);
      const float clearance = std::max(std::lerp(lowest, wanted, nearness), wanted < 0 ? lowest : 0);
      const Vec3 pull = pulls[frame] / std::max(1.0f, pulls[frame].norm() / (kMostPull * leg.length));
      performance.beats[frame].feet.push_back(
          {posture.at(leg.ankle()) + pull + (clearance - lowest) * Vec3::UnitY(),
           posture.rotation(leg.ankle()), posture.rotation(ballOf(leg)), clearance,
           std::max(0.995f * leg.length, (posture.at(leg.ankle()) - posture.at(leg.hip())).norm())});
    }
  }
  crouchToReach(target, performance);
  for (Beat& beat : performance.beats) plantFeet(target, beat);
}

}  // namespace marrow
