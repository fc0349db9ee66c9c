// Lengths are shares of a leg.
#include "animation/retarget/travel.h"

#include "pose/curves.h"

namespace marrow {
namespace {

constexpr float kFarFromHome = 0.75f;
constexpr float kLongestSway = 1;  // a body that stays within this has no path to follow
constexpr float kShortestStep = 0.15f;
constexpr float kLying = 0.45f;      // of the pelvis's standing height
constexpr float kPlanted = 0.05f;    // above the lowest that a foot comes
constexpr float kTravelTime = 0.6f;  // seconds: slower motion is travel, and faster is sway
constexpr float kStrideTime = 0.3f;  // seconds over which the ground's speed is averaged
constexpr float kSteady = 0.6f;      // the planted feet's net slide over all their sliding

// Whether every foot leaves its place. A body that ends lying down must take them far.
bool steps(const Actor& actor, const PoseSequence& sequence) {
  const auto heightIn = [&](const Posture& posture) {
    return pelvisOf(actor, [&](int joint) { return posture.at(joint); }).y();
  };
  const bool isDown =
      std::min(heightIn(sequence.keyframes.front().posture), heightIn(sequence.keyframes.back().posture)) <
      kLying * heightIn(actor.stand());
  return std::ranges::all_of(actor.legs, [&](const Leg& leg) {
    Box roamed;
    for (const Keyframe& keyframe : sequence.keyframes)
      roamed.extend(level(keyframe.posture.at(leg.ankle())));
    return roamed.sizes().norm() > (isDown ? kLongestSway : kShortestStep) * leg.length;
  });
}

// Between two frames: how the planted feet slide, times how firmly they are planted, and that firmness.
struct Slide {
  Vec3 way = Vec3::Zero();
  float seconds = 0;
};

std::vector<Slide> findSlides(const Actor& source, const Take& take) {
  // A swinging foot may skim the floor, so only the firmest counts.
  std::vector<Slide> slides(take.frames.size() - 1);
  for (const Leg& leg : source.legs) {
    for (const int joint : {leg.ankle(), leg.toe < 0 ? leg.ankle() : leg.toe}) {
      const auto height = [&](const Snapshot& frame) { return frame.positions[joint].y(); };
      const float floor = height(*std::ranges::min_element(take.frames, {}, height));
      for (size_t frame = 0; frame < slides.size(); ++frame) {
        const float rise = std::max(height(take.frames[frame]), height(take.frames[frame + 1])) - floor;
        const float firmness = ease(rise / leg.length, kPlanted, 0);
        const Slide own{
            firmness * level(take.frames[frame + 1].positions[joint] - take.frames[frame].positions[joint]),
            firmness * (take.times[frame + 1] - take.times[frame])};
        if (own.seconds > slides[frame].seconds) slides[frame] = own;
      }
    }
  }
  return slides;
}

Vec3 pelvisIn(const Actor& source, const Snapshot& frame) {
  return level(pelvisOf(source, [&](int joint) { return frame.positions[joint]; }));
}

}  // namespace

void startAtHome(const Actor& source, Take& take) {
  const Vec3 away =
      pelvisIn(source, take.frames[0]) - level(pelvisOf(source, [&](int joint) { return source.at(joint); }));
  if (away.norm() < kFarFromHome * source.legLength()) return;
  for (Snapshot& frame : take.frames) {
    for (Vec3& position : frame.positions) position -= away;
  }
}

void travelByFeet(const Actor& source, bool loops, Take& take) {
  const std::vector<Slide> slides = findSlides(source, take);
  Slide whole;
  float all = 0;
  for (const Slide& slide : slides) {
    whole = {whole.way + slide.way, whole.seconds + slide.seconds};
    all += slide.way.norm();
  }
  const float distance = whole.way.norm() / (whole.seconds + 1e-9f) * take.times.back();
  const float travelled =
      (pelvisIn(source, take.frames.back()) - pelvisIn(source, take.frames.front())).norm();
  if (whole.way.norm() < kSteady * all ||
      distance < std::max(kShortestStep * source.legLength(), 4 * travelled))
    return;
  Vec3 travel = Vec3::Zero();
  for (size_t frame = 0; frame < slides.size(); ++frame) {
    // A loop keeps one speed, as does a body that is long in the air.
    Slide near{1e-3f * whole.way, 1e-3f * whole.seconds};
    const auto first = static_cast<size_t>(
        std::ranges::lower_bound(take.times, take.times[frame] - kStrideTime) - take.times.begin());
    for (size_t other = first;
         !loops && other < slides.size() && take.times[other] < take.times[frame] + kStrideTime; ++other)
      near = {near.way + slides[other].way, near.seconds + slides[other].seconds};
    travel -= near.way / near.seconds * (take.times[frame + 1] - take.times[frame]);
    for (Vec3& position : take.frames[frame + 1].positions) position += travel;
  }
}

void separateTravel(const Actor& actor, PoseSequence& sequence) {
  const std::vector<float>& times = sequence.times;
  std::vector<Vec3> path;
  Box roamed;
  for (const Keyframe& keyframe : sequence.keyframes)
    roamed.extend(
        path.emplace_back(level(pelvisOf(actor, [&](int joint) { return keyframe.posture.at(joint); }))));
  const bool roams = roamed.sizes().norm() > kLongestSway * actor.legLength();
  if (times.back() <= 0 || !(sequence.loops || (actor.legs.empty() ? roams : steps(actor, sequence)))) return;
  const Vec3 start = path.front();
  const Vec3 speed = (path.back() - start) / times.back();
  for (size_t keyframe = 0; keyframe < path.size(); ++keyframe)
    path[keyframe] -= start + speed * times[keyframe];
  for (size_t keyframe = 0; keyframe < path.size(); ++keyframe) {
    // The window narrows towards the ends, where it has nothing to add, so a loop stays closed.
    const float reach =
        roams ? std::min({2 * kTravelTime, times[keyframe], times.back() - times[keyframe]}) : 0;
    Vec3 sum = Vec3::Zero();
    float total = 1e-9f;
    for (size_t other = std::ranges::upper_bound(times, times[keyframe] - reach) - times.begin();
         other < times.size() && times[other] < times[keyframe] + reach; ++other) {
      const float weight = ease(std::abs(times[other] - times[keyframe]), reach, 0);
      sum += weight * path[other];
      total += weight;
    }
    sequence.keyframes[keyframe].travel = speed * times[keyframe] + sum / total;
    sequence.keyframes[keyframe].posture.shift(-sequence.keyframes[keyframe].travel);
  }
}

}  // namespace marrow
