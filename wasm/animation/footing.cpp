#include "animation/footing.h"

#include <utility>

#include "animation/gestures.h"
#include "geometry/shortest_arc.h"
#include "pose/curves.h"

namespace marrow {
namespace {

using Eigen::Quaternionf;

constexpr float kMaxReach = 0.992f;   // of a leg's length: a knee that locks would snap
constexpr float kTouching = 0.012f;   // likewise: a sole that is lower counts as down
constexpr float kTightestBend = 155;  // degrees
constexpr float kSmoothing = 0.07f;   // seconds
constexpr float kRelease = 0.25f;     // seconds over which a lifted foot's correction fades

// A leg's bones with one bend parameter: -1 straightens every joint, and 1 bends each as far as it goes. All
// bend together, so a hock or a spider's knee keeps its shape.
class LegChain {
 public:
  LegChain(const Posture& posture, const Leg& leg) {
    for (size_t index = 0; index + 1 < leg.chain.size(); ++index) {
      const Vec3 bone = posture.at(leg.chain[index + 1]) - posture.at(leg.chain[index]);
      Link link{bone, posture.carried(leg.chain[index]) * leg.hinges[index], 0};
      if (index > 0) {
        const Vec3& above = links_.back().bone;
        const Vec3 normal = above.cross(bone);
        if (degreesBetween(above, bone) > 15 && normal.dot(link.axis) > 0) link.axis = normal.normalized();
        link.bend = std::atan2(normal.dot(link.axis), above.dot(bone)) / toRadians(1);
      }
      links_.push_back(link);
    }
  }

  // Of each bone.
  [[nodiscard]] Rotations rotationsAt(float fold) const {
    Rotations rotations{Quaternionf::Identity()};
    for (const Link& link : std::span(links_).subspan(1)) {
      // A joint that is bent the wrong way starts from straight.
      const float from = std::max(link.bend, 0.0f);
      // A quadruped's straight wrist stays locked under its weight, and folds only in the air.
      const bool locks = links_.size() > 2 && &link == &links_.back() && from < 15;
      const float share = locks ? fold * ease(fold, 0.1f, 0.4f) : fold;
      const float bend = from + (fold < 0 ? fold * from : share * std::max(kTightestBend - from, 0.0f));
      rotations.push_back(rotations.back() * rotationAbout(link.axis, bend - link.bend));
    }
    return rotations;
  }

  [[nodiscard]] Vec3 spanAt(float fold) const {
    const Rotations rotations = rotationsAt(fold);
    Vec3 span = Vec3::Zero();
    for (size_t index = 0; index < links_.size(); ++index) span += rotations[index] * links_[index].bone;
    return span;
  }

  // The smallest bend that gives this length. Joints that all bend one way would curl past it.
  [[nodiscard]] float foldFor(float distance) const {
    constexpr float step = 0.1f;
    float open = -1;
    while (open < 1 - 1.5f * step && spanAt(open + step).norm() > distance) {
      if (open > 0 && spanAt(open + step).norm() > spanAt(open).norm()) return open;
      open += step;
    }
    float shut = open + step;
    for (int halving = 0; halving < 14; ++halving) {
      const float middle = (open + shut) / 2;
      (spanAt(middle).norm() > distance ? open : shut) = middle;
    }
    return (open + shut) / 2;
  }

 private:
  struct Link {
    Vec3 bone;
    Vec3 axis;   // of the joint above it
    float bend;  // degrees about the axis
  };

  std::vector<Link> links_;
};

std::vector<float> smoothed(const PoseSequence& sequence, std::span<const float> values) {
  const float duration = sequence.times.back();
  const float radius = duration > 0 ? kSmoothing / duration * (sequence.times.size() - 1) : 0;
  return envelope(values, static_cast<int>(std::round(std::min(radius, 30.0f))), sequence.loops);
}

}  // namespace

Foothold footOver(const Leg& leg, const Vec3& spot, float heelRise, float clearance, float slack) {
  if (!leg.hasFoot) heelRise = 0;
  const Vec3& pivot = heelRise > 0 ? leg.ball : leg.heel;
  const Quaternionf tilt = pitch(heelRise);
  return {level(spot) + Vec3(0, clearance - leg.heel.y(), 0) + pivot - tilt * pivot, tilt,
          heelRise > 0 ? pitch(slack * heelRise) : tilt, clearance, kMaxReach * leg.length};
}

Vec3 pivotOf(const Actor& actor) {
  Box box;
  for (const Leg& leg : actor.legs) box.extend(actor.at(leg.hip()));
  for (size_t joint = 0; actor.legs.empty() && joint < actor.rest.size(); ++joint)
    box.extend(actor.rest[joint].position);
  return level(box.center());
}

void turnBody(const Actor& actor, Posture& posture, float degrees) {
  if (degrees == 0) return;
  const Vec3 fromPivot = posture.at(actor.parts.trunk.hips) - pivotOf(actor);
  posture.rotate(actor.parts.trunk.hips, yaw(degrees));
  posture.shift(yaw(degrees) * fromPivot - fromPivot);
}

void reachWithLeg(Posture& posture, const Leg& leg, const Vec3& target) {
  const Vec3 wanted = target - posture.at(leg.hip());
  const LegChain bones(posture, leg);
  const float fold = bones.foldFor(wanted.norm());
  const Rotations rotations = bones.rotationsAt(fold);
  const Vec3 span = bones.spanAt(fold);
  // A leg that sticks out sideways swings about the vertical, which keeps its knee up.
  const Vec3 left = posture.carried(leg.hip()) * Vec3::UnitX();
  const float sprawl =
      ease(std::min(std::abs(span.dot(left)), std::abs(wanted.dot(left))) / leg.length, 0.2f, 0.5f);
  const Quaternionf row = Quaternionf::Identity().slerp(sprawl, shortestArc(level(span), level(wanted)));
  const Quaternionf swing = shortestArc(row * span, wanted) * row;
  Rotations before;
  for (const int joint : leg.chain) before.push_back(posture.rotation(joint));
  for (size_t index = 0; index < rotations.size(); ++index)
    posture.setRotation(leg.chain[index], swing * rotations[index] * before[index]);
}

void crouchToReach(const Actor& actor, PoseSequence& sequence) {
  // On four legs, the shoulders and the hips come down separately.
  const bool tilts = actor.legs.size() == 4 && actor.legs[2].rank == 1;
  std::array<std::vector<float>, 2> drops;
  for (const auto& [posture, feet, travel, turn] : sequence.keyframes) {
    for (std::vector<float>& girdle : drops) girdle.push_back(0);
    for (size_t leg = 0; leg < feet.size(); ++leg) {
      const Vec3 span = posture.at(actor.legs[leg].hip()) - feet[leg].ankle;
      const float squared = feet[leg].reach * feet[leg].reach;
      const float highest = std::sqrt(std::max(squared - level(span).squaredNorm(), 0.05f * squared));
      float& drop = drops.at(tilts ? leg / 2 : 0).back();
      drop = std::max(drop, span.y() - highest - std::abs(feet[leg].clearance));
    }
  }
  for (std::vector<float>& girdle : drops) girdle = smoothed(sequence, girdle);
  for (size_t keyframe = 0; keyframe < sequence.keyframes.size(); ++keyframe) {
    Posture& posture = sequence.keyframes[keyframe].posture;
    if (!tilts) {
      posture.shift({0, -drops[0][keyframe], 0});
      continue;
    }
    const auto girdle = [&](size_t pair) {
      return Vec3((posture.at(actor.legs[2 * pair].hip()) + posture.at(actor.legs[2 * pair + 1].hip())) / 2);
    };
    const Vec3 front = girdle(0) - drops[0][keyframe] * Vec3::UnitY();
    const Vec3 back = girdle(1) - drops[1][keyframe] * Vec3::UnitY();
    posture.rotate(actor.parts.trunk.hips, shortestArc(girdle(0) - girdle(1), front - back));
    posture.shift({0, std::min(front.y() - girdle(0).y(), back.y() - girdle(1).y()), 0});
  }
}

void softenSwings(const Actor& actor, Keyframe& keyframe) {
  for (size_t index = 0; index < keyframe.feet.size(); ++index) {
    Foothold& hold = keyframe.feet[index];
    const Vec3 span = hold.ankle - keyframe.posture.at(actor.legs[index].hip());
    const float give = std::min(hold.clearance, 0.05f * hold.reach);
    const float excess = span.norm() - (hold.reach - give);
    if (give > 0 && excess > 0) hold.ankle -= span.normalized() * (excess - give * std::tanh(excess / give));
  }
}

void plantFeet(const Actor& actor, Keyframe& keyframe) {
  for (size_t index = 0; index < keyframe.feet.size(); ++index) {
    const Leg& leg = actor.legs[index];
    const Foothold& hold = keyframe.feet[index];
    const Posture start = keyframe.posture;
    Vec3 target = hold.ankle;
    float clearance = hold.clearance;
    // The sole is skinned to the shin too, so its height is known only once the leg is posed.
    for (int attempt = 0; attempt < 5; ++attempt) {
      keyframe.posture = start;
      if ((start.at(leg.ankle()) - target).norm() > 1e-5f) reachWithLeg(keyframe.posture, leg, target);
      if (leg.hasFoot) keyframe.posture.setRotation(leg.ankle(), hold.foot);
      if (leg.toe >= 0) keyframe.posture.setRotation(leg.toe, hold.toe);
      const float lowest = actor.hull.lowest(keyframe.posture, leg.sole);
      // In the air a foot need only stay clear. Without an ankle, its heel may not rise at all.
      if (attempt == 0 && clearance > 0) {
        const float airborne = ease(clearance, 0, 0.04f * leg.length);
        clearance = std::max(std::lerp(clearance, lowest, airborne), (leg.hasFoot ? 0.6f : 0.1f) * clearance);
      }
      const float error = clearance - lowest;
      if (std::abs(error) < 2e-5f) break;
      target.y() = std::min(target.y() + error, hold.ankle.y() + 0.2f * leg.length);
    }
  }
}

namespace {

// Zero while the foot is in the air.
std::vector<Vec3> plantedPulls(std::span<const Vec3> drifts, const std::vector<bool>& planted, bool loops) {
  const size_t count = drifts.size();
  std::vector<Vec3> pulls(count, Vec3::Zero());
  for (size_t begin = 0, end = 0; begin < count; begin = end) {
    Vec3 mean = Vec3::Zero();
    for (end = begin; end < count && planted[end] == planted[begin]; ++end) mean += drifts[end];
    mean /= end - begin;
    // A loop's first and last frames get no offset, so that they still match.
    if (loops && (begin == 0 || end == count)) mean = drifts[begin == 0 ? 0 : count - 1];
    for (size_t frame = begin; planted[begin] && frame < end; ++frame) pulls[frame] = mean - drifts[frame];
  }
  return pulls;
}

}  // namespace

std::vector<Vec3> holdStill(std::span<const Vec3> drifts, const std::vector<bool>& planted,
                            const PoseSequence& sequence) {
  const size_t count = drifts.size();
  std::vector<Vec3> pulls = plantedPulls(drifts, planted, sequence.loops);
  const std::vector<float>& times = sequence.times;
  for (size_t begin = 0, end = 0; begin < count; begin = end + 1) {
    for (end = begin; end < count && !planted[end];) ++end;
    const float left = times[std::max<size_t>(begin, 1) - 1];
    const float lands = times[std::min(end, count - 1)];
    const float release = std::clamp(lands - left, 1e-4f, kRelease);
    for (size_t frame = begin; frame < end; ++frame) {
      if (begin > 0) pulls[frame] += pulls[begin - 1] * ease(times[frame] - left, release, 0);
      if (end < count) pulls[frame] += pulls[end] * ease(lands - times[frame], release, 0);
    }
  }
  return pulls;
}

std::vector<Vec3> slipsOf(const Actor& actor, const Leg& leg, std::span<const Keyframe> keyframes) {
  std::vector<Vec3> slips{Vec3::Zero()};
  // The hem of a robe goes with the shin, and may slide.
  std::vector<int> foot = actor.below(leg.ankle());
  if (!actor.roles || std::isinf(actor.hull.lowest(keyframes[0].posture, foot))) foot = leg.sole;
  std::vector<Vec3> sole = actor.hull.pointsOf(keyframes[0].posture, foot);
  for (size_t keyframe = 1; keyframe < keyframes.size(); ++keyframe) {
    const std::vector<Vec3> before =
        std::exchange(sole, actor.hull.pointsOf(keyframes[keyframe].posture, foot));
    const auto heightOf = [&](size_t point) { return before[point].y() + sole[point].y(); };
    float lowest = heightOf(0);
    for (size_t point = 0; point < sole.size(); ++point) lowest = std::min(lowest, heightOf(point));
    Vec3 slip = Vec3::Zero();
    float total = 0;
    for (size_t point = 0; point < sole.size(); ++point) {
      const float touch = ease(heightOf(point) - lowest, 0.03f * leg.length, 0);
      slip += touch * (sole[point] - before[point]);
      total += touch;
    }
    slips.emplace_back(slips.back() +
                       level(slip / total + keyframes[keyframe].travel - keyframes[keyframe - 1].travel));
  }
  return slips;
}

void stopSlipping(const Actor& actor, PoseSequence& sequence) {
  std::vector<Keyframe> trial = sequence.keyframes;
  for (Keyframe& keyframe : trial) plantFeet(actor, keyframe);
  for (size_t leg = 0; leg < trial[0].feet.size(); ++leg) {
    std::vector<bool> planted;
    planted.reserve(trial.size());
    for (const Keyframe& keyframe : trial)
      planted.push_back(keyframe.feet[leg].clearance < 0.01f * actor.legs[leg].length);
    const std::vector<Vec3> pulls = holdStill(slipsOf(actor, actor.legs[leg], trial), planted, sequence);
    for (size_t keyframe = 0; keyframe < trial.size(); ++keyframe)
      sequence.keyframes[keyframe].feet[leg].ankle += pulls[keyframe];
  }
}

namespace {

void liftChain(const Actor& actor, const LimbChain& limb, Posture& posture, float floor) {
  for (size_t index = 0; index + 1 < limb.joints.size(); ++index) {
    const int joint = limb.joints[index];
    const int next = limb.joints[index + 1];
    const Vec3 bone = posture.at(next) - posture.at(joint);
    // A chain that hangs straight down is bent away from the hips, or else backward.
    const Vec3 away =
        limb.carrier < 0
            ? -Vec3::UnitZ()
            : Vec3(6 * level(posture.at(next) - posture.at(actor.parts.trunk.hips)).normalized());
    const Vec3 outward = (level(bone) + 0.05f * bone.norm() * away).normalized();
    const Vec3 axis = outward.cross(Vec3::UnitY());
    const Quaternionf start = posture.rotation(joint);
    // The next joint must end high enough for the part that it holds to lie level.
    const auto sinks = [&](float degrees) {
      if (degrees > 0) posture.setRotation(joint, rotationAbout(axis, degrees) * start);
      return std::ranges::any_of(
          actor.hull.pointsOf(posture, std::array{joint, next}), [&](const Vec3& point) {
            const float along = (point - posture.at(joint)).dot(posture.at(next) - posture.at(joint));
            return point.y() < floor && along > 0.4f * bone.squaredNorm() &&
                   along < 1.4f * bone.squaredNorm();
          });
    };
    if (!outward.isZero(0) && sinks(0))
      sinks(bisect(0, std::clamp(degreesBetween(bone, Vec3::UnitY()) - 70, 0.0f, 90.0f), sinks));
  }
}

// By foot: when it lands and when it leaves, in turn.
std::map<std::string, std::vector<float>> findContacts(const Actor& actor, const PoseSequence& sequence) {
  std::map<std::string, std::vector<float>> contacts;
  for (size_t index = 0; index < actor.legs.size(); ++index) {
    const Leg& leg = actor.legs[index];
    const std::string pair = actor.legs.back().rank > 0 ? std::to_string(leg.rank + 1) : "";
    std::vector<float> changes;
    for (size_t key = 0; key < sequence.times.size(); ++key) {
      // A foothold says what was meant, where a hem or a spur would blur what is measured.
      const Keyframe& keyframe = sequence.keyframes[key];
      const float height = keyframe.feet.empty() ? actor.hull.lowest(keyframe.posture, leg.sole)
                                                 : keyframe.feet[index].clearance;
      const bool isDown = height < kTouching * leg.length;
      if (isDown == (changes.size() % 2 == 0)) changes.push_back(sequence.times[key]);
    }
    if (changes.size() % 2 == 1 && changes.back() == sequence.times.back()) changes.pop_back();
    if (changes.size() % 2 == 1) changes.push_back(sequence.times.back());
    contacts[nameOf(leg.side) + pair] = std::move(changes);
  }
  return contacts;
}

}  // namespace

void liftLooseParts(const Actor& actor, Posture& posture, float floor) {
  for (const LimbChain& limb : actor.parts.limbs) {
    if (limb.carrier < 0 && limb.kind != LimbKind::Leg && (limb.kind != LimbKind::Arm || !actor.roles))
      liftChain(actor, limb, posture, floor);
  }
}

void liftCloth(const Actor& actor, Posture& posture) {
  for (const LimbChain& limb : actor.parts.limbs) {
    if (limb.swings && limb.kind == LimbKind::Other) liftChain(actor, limb, posture, 0);
  }
}

void clearFloor(const Actor& actor, PoseSequence& sequence, std::span<const int> joints) {
  std::vector<float> lifts;
  lifts.reserve(sequence.keyframes.size());
  for (const Keyframe& keyframe : sequence.keyframes)
    lifts.push_back(std::max(0.0f, -actor.hull.lowest(keyframe.posture, joints)));
  lifts = smoothed(sequence, lifts);
  for (size_t keyframe = 0; keyframe < lifts.size(); ++keyframe)
    sequence.keyframes[keyframe].posture.shift({0, lifts[keyframe], 0});
}

Clip toClip(const Actor& actor, PoseSequence sequence, std::string name, const MotionOptions& options) {
  for (float& time : sequence.times) time /= options.speed;
  auto contacts = findContacts(actor, sequence);
  std::vector<Posture> postures;
  for (auto& [posture, feet, travel, turn] : sequence.keyframes) {
    if (options.rootMotion) {
      posture.shift(travel);
    } else {
      turnBody(actor, posture, -turn);
    }
    postures.push_back(std::move(posture));
  }
  Clip clip = actor.record(postures);
  clip.contacts = std::move(contacts);
  const Vec3 travel = sequence.keyframes.back().travel - sequence.keyframes.front().travel;
  clip.speed =
      sequence.times.back() > 0 ? level(travel).norm() * actor.canonical.unit / sequence.times.back() : 0;
  clip.name = std::move(name);
  clip.times = std::move(sequence.times);
  clip.loops = sequence.loops;
  return clip;
}

}  // namespace marrow
