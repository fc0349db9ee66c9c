// Lengths are shares of a leg.
#include "animation/retarget/contacts.h"

#include "pose/curves.h"

namespace marrow {
namespace {

constexpr float kPlantedHeight = 0.07f;
constexpr float kPlantedSpeed = 0.4f;  // a second
constexpr float kSpeedWindow = 0.03f;  // seconds either way, which hides a capture's jitter
constexpr float kStepHeight = 0.02f;
constexpr float kMaxPull = 0.3f;

int ballOf(const Leg& leg) {
  return leg.toe >= 0 ? leg.toe : leg.ankle();
}

// Of the heel or the ball, above where it is when standing.
float heightOf(const Actor& source, const Leg& leg, const Snapshot& frame) {
  const auto rise = [&](int joint) { return frame.positions[joint].y() - source.at(joint).y(); };
  return std::min(rise(leg.ankle()), rise(ballOf(leg)));
}

// From 1 for a foot whose heel or ball stays put, to 0 for one that moves freely.
float stillnessOf(const Leg& leg, const Take& take, size_t frame) {
  size_t before = frame;
  size_t after = frame;
  while (before > 0 && take.times[frame] - take.times[before] < kSpeedWindow) --before;
  while (after + 1 < take.times.size() && take.times[after] - take.times[frame] < kSpeedWindow) ++after;
  const auto moved = [&](int joint) {
    return level(take.frames[after].positions[joint] - take.frames[before].positions[joint]).norm();
  };
  const float allowed = kPlantedSpeed * leg.length * std::max(take.times[after] - take.times[before], 1e-4f);
  return ease(std::min(moved(leg.ankle()), moved(ballOf(leg))) / allowed, 2, 0.5f);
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
                  PoseSequence& sequence) {
  if (legs.empty() || std::ranges::count(legs, -1) > 0) return;
  const size_t count = take.frames.size();
  std::vector<std::vector<float>> heights(count);  // by frame, then by leg
  std::vector<std::vector<float>> bearing(count);  // 1 for a planted foot
  for (size_t frame = 0; frame < count; ++frame) {
    for (const int leg : legs) {
      // A still foot just above the floor is on it. So is one just below, but far below there is no floor at
      // all.
      const float height = heightOf(source, source.legs[leg], take.frames[frame]) / source.legLength();
      const float stillness = stillnessOf(source.legs[leg], take, frame);
      bearing[frame].push_back(stillness * ease(height, kPlantedHeight, 0.02f));
      const float kept = height > 0 ? 1 - bearing[frame].back() : ease(height, -0.15f, -0.4f);
      heights[frame].push_back(target.legLength() * height * kept);
    }
    matchHeight(target, heights[frame], sequence.keyframes[frame].posture);
  }
  for (size_t index = 0; index < legs.size(); ++index) {
    const Leg& leg = target.legs[index];
    const Leg& other = source.legs[legs[index]];
    std::vector<bool> planted(count);
    for (size_t frame = 0; frame < count; ++frame) planted[frame] = bearing[frame][index] > 0.5f;
    const std::vector<Vec3> pulls = holdStill(slipsOf(target, leg, sequence.keyframes), planted, sequence);
    for (size_t frame = 0; frame < count; ++frame) {
      const Posture& posture = sequence.keyframes[frame].posture;
      const float lowest = target.hull.lowest(posture, leg.sole);
      const float wanted = heights[frame][index];
      const float nearness = ease(std::abs(wanted) / leg.length, 0.1f, 0);
      // A foot that moves while another bears the body must not drag, however large it is for its leg.
      const float stepping = std::ranges::max(bearing[frame]) * (1 - stillnessOf(other, take, frame));
      const float least =
          wanted < 0 ? lowest
                     : std::max(std::min(wanted, 0.04f * leg.length), stepping * kStepHeight * leg.length);
      const float clearance = std::max(std::lerp(lowest, wanted, nearness), least);
      const Vec3 pull = pulls[frame] / std::max(1.0f, pulls[frame].norm() / (kMaxPull * leg.length));
      sequence.keyframes[frame].feet.push_back(
          {posture.at(leg.ankle()) + pull + (clearance - lowest) * Vec3::UnitY(),
           posture.rotation(leg.ankle()), posture.rotation(ballOf(leg)), clearance,
           std::max(0.995f * leg.length, (posture.at(leg.ankle()) - posture.at(leg.hip())).norm())});
    }
  }
  crouchToReach(target, sequence);
  for (Keyframe& keyframe : sequence.keyframes) plantFeet(target, keyframe);
}

}  // namespace marrow
