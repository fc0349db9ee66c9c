// Lengths are shares of the leg. In a gait the left foot lands at phase 0.
#include "animation/moves/humanoid.h"

#include "animation/gestures.h"
#include "pose/curves.h"

namespace marrow::humanoid {
namespace {

using Eigen::Quaternionf;

constexpr std::array kSides{Side::Left, Side::Right};

// Degrees, from an arm that hangs beside the body with its palm in.
struct ArmPose {
  float swing = 0;   // forward
  float raise = 0;   // sideways
  float inward = 0;  // about its own length
  float elbow = 0;
  float pronation = 0;
  float wrist = 0;  // towards the palm
  float fingers = 18;
};

class Person {
 public:
  explicit Person(const Actor& actor) : actor_(actor), leg_(actor.legLength()), hang_(findHang()) {}

  [[nodiscard]] float leg() const { return leg_; }

  // Short legs step faster, as a pendulum swings. 1 for an adult.
  [[nodiscard]] float tempo() const {
    const float height = actor_.at(actor_.role("LeftArm")).y() / 0.82f;
    const float top =
        actor_.parts.trunk.head < 0 ? height : actor_.at(actor_.below(actor_.parts.trunk.head).back()).y();
    return std::clamp(std::sqrt(leg_ / std::max(height, top) / 0.47f), 0.7f, 1.1f);
  }

  // Degrees that raise a hanging arm to level.
  [[nodiscard]] float toLevel() const { return 90 - hang_; }

  // Under the hip, drawn towards the middle by `narrowing` as far as the feet's width allows.
  [[nodiscard]] Vec3 home(const Leg& leg, float narrowing, float ahead = 0) const {
    const Vec3 middle = (actor_.at(actor_.legs[0].hip()) + actor_.at(actor_.legs[1].hip())) / 2;
    const float side = signOf(leg.side);
    float inner = 0;
    for (const Vec3& point : actor_.hull.pointsOf(actor_.stand(), actor_.below(leg.ankle())))
      inner = std::max(inner, side * (actor_.at(leg.ankle()) - point).x());
    const float apart =
        std::max((1 - narrowing) * side * (actor_.at(leg.hip()) - middle).x(), inner + 0.015f * leg_);
    return {middle.x() + side * apart, 0, middle.z() + ahead * leg_};
  }

  [[nodiscard]] std::array<Vec3, 2> homes(float narrowing, float ahead) const {
    return {home(actor_.legs[0], narrowing, ahead), home(actor_.legs[1], narrowing, ahead)};
  }

  void poseTrunk(Posture& posture, const Vec3& shift, const Quaternionf& pelvis, const Quaternionf& chest,
                 const Quaternionf& head) const {
    const Trunk& trunk = actor_.parts.trunk;
    const auto middle = [&] {
      return Vec3((posture.at(actor_.legs[0].hip()) + posture.at(actor_.legs[1].hip())) / 2);
    };
    const Vec3 before = middle();
    posture.setRotation(trunk.hips, pelvis);
    posture.shift(before - middle() + shift * leg_);
    blendAlong(posture, trunk.spine, pelvis, chest);
    blendAlong(posture, trunk.neck, chest, chest.slerp(0.5f, head));
    if (trunk.head >= 0) posture.setRotation(trunk.head, head);
  }

  void poseArm(Posture& posture, Side side, const ArmPose& arm) const {
    const float sign = signOf(side);
    const auto role = [&](const char* bone) { return actor_.role(prefixOf(side) + bone); };
    const auto set = [&](const char* bone, const Quaternionf& rotation) {
      if (role(bone) >= 0) posture.setRotation(role(bone), rotation);
    };
    const Quaternionf chest = posture.carried(role("Shoulder") >= 0 ? role("Shoulder") : role("Arm"));
    const Quaternionf upper = pitch(-arm.swing) * roll(sign * (arm.raise - toLevel())) * pitch(arm.inward);
    // The collarbone sinks under a hanging arm, and rises with one above the shoulder.
    const Vec3 along = upper * Vec3(sign, 0, 0);
    set("Shoulder", chest * yaw(-8 * sign * along.z()) * roll(sign * along.y() * (along.y() > 0 ? 24 : 5)));
    set("Arm", chest * upper);
    const Quaternionf lower = chest * upper * yaw(-sign * arm.elbow);
    set("ForeArm", lower * pitch(0.4f * arm.pronation));
    set("Hand", lower * pitch(arm.pronation) * roll(-sign * arm.wrist));
    curlFingers(actor_, posture, side, arm.fingers);
  }

  void stand(Keyframe& keyframe, const std::array<Vec3, 2>& homes) const {
    for (size_t leg = 0; leg < 2; ++leg) keyframe.feet.push_back(footOver(actor_.legs[leg], homes.at(leg)));
  }

  void step(Keyframe& keyframe, const std::array<Vec3, 2>& homes, const Step& step, float phase) const {
    for (size_t leg = 0; leg < 2; ++leg)
      keyframe.feet.push_back(
          stepAt(actor_.legs[leg], homes.at(leg), step, phase + delayOf(actor_.legs[leg].side)));
    keyframe.travel.z() = step.stride * phase;
  }

  static float delayOf(Side side) { return side == Side::Left ? 0 : 0.5f; }

 private:
  // Degrees from the vertical at which a straight arm clears the belly, the hips and any skirt.
  [[nodiscard]] float findHang() const {
    const Posture posture = actor_.stand();
    const Vec3& shoulder = actor_.at(actor_.role("LeftArm"));
    const int forearm = actor_.role("LeftForeArm");
    const Vec3& elbow = actor_.at(forearm);
    Box sleeve(elbow);
    for (const Vec3& point : actor_.hull.pointsOf(posture, std::array{forearm})) sleeve.extend(point);
    const float length = std::max(1.15f * (sleeve.max().x() - shoulder.x()), (elbow - shoulder).norm());
    std::vector<int> flank = actor_.parts.trunk.spine;
    flank.insert(flank.end(), {actor_.parts.trunk.hips, actor_.legs[0].hip()});
    for (const LimbChain& limb : actor_.parts.limbs) {
      if (limb.swings && carries(actor_.rest, actor_.legs[0].hip(), limb.joints[0]))
        flank.insert(flank.end(), limb.joints.begin(), limb.joints.end());
    }
    float hang = 7;
    for (const Vec3& point : actor_.hull.pointsOf(posture, flank)) {
      const Vec3 to = point - shoulder;
      if (-to.y() > 0.5f * length && to.head<2>().norm() < length)
        hang = std::max(hang, std::atan2(to.x() + 0.4f * sleeve.sizes().y(), -to.y()) / toRadians(1));
    }
    return std::min(hang, 45.0f);
  }

  const Actor& actor_;
  float leg_;
  float hang_;
};

ArmPose restingArm(float breath) {
  return {.swing = -3 + breath,
          .raise = 1 + 0.7f * breath,
          .inward = 12,
          .elbow = 15 + 2 * breath,
          .pronation = 8,
          .wrist = 4};
}

ArmPose blend(const ArmPose& a, const ArmPose& b, float share) {
  const auto mix = [&](float ArmPose::* angle) { return std::lerp(a.*angle, b.*angle, share); };
  return {mix(&ArmPose::swing),     mix(&ArmPose::raise), mix(&ArmPose::inward), mix(&ArmPose::elbow),
          mix(&ArmPose::pronation), mix(&ArmPose::wrist), mix(&ArmPose::fingers)};
}

}  // namespace

PoseSequence idle(const Actor& actor) {
  const Person person(actor);
  const auto homes = person.homes(-0.3f, -0.02f);
  return makeLoop(actor, 6, [&](Keyframe& keyframe, float phase) {
    // The weight rests on one leg and then on the other, and that hip rises.
    const float weight = std::tanh(1.8f * sine(phase));
    const float breath = sine(2 * phase);
    const float glance = curve(phase, {{0.12f, 0},
                                       {0.24f, 16},
                                       {0.4f, 13},
                                       {0.52f, 0},
                                       {0.62f, 0},
                                       {0.73f, -12},
                                       {0.84f, -10},
                                       {0.96f, 0}});
    person.poseTrunk(keyframe.posture, {0.04f * weight, -0.008f, 0.006f * sine(2 * phase + 0.1f)},
                     yaw(2.5f * weight) * roll(2.8f * weight),
                     yaw(0.2f * glance) * roll(-2 * weight) * pitch(1 - 1.4f * breath),
                     yaw(glance) * roll(0.1f * glance) * pitch(1 - sine(2 * phase - 0.1f)));
    for (const Side side : kSides) {
      ArmPose arm = restingArm(sine(2 * phase - 0.1f));
      arm.raise += 2.5f * (1 + signOf(side) * weight);
      person.poseArm(keyframe.posture, side, arm);
    }
    swayAppendages(actor, keyframe.posture, 2 * phase, 20);
    person.stand(keyframe, homes);
  });
}

PoseSequence walk(const Actor& actor) {
  const Person person(actor);
  const auto homes = person.homes(0.2f, -0.07f);
  const Step step{1.4f * person.leg(), 0.6f, 0.04f * person.leg(), 0.4f, 44, 66, 18};
  return makeLoop(actor, 1.1f * person.tempo(), [&](Keyframe& keyframe, float phase) {
    // The body vaults over each foot and leans onto it, while the shoulders turn against the hips.
    const Vec3 shift(0.025f * sine(phase - 0.05f), -0.016f - 0.014f * cosine(2 * phase - 0.1f), 0);
    person.poseTrunk(
        keyframe.posture, shift, yaw(-6 * cosine(phase)) * roll(3.2f * sine(phase + 0.08f)) * pitch(2),
        yaw(6 * cosine(phase - 0.03f)) * roll(-1.5f * sine(phase + 0.03f)) * pitch(3 + sine(2 * phase)),
        yaw(1.2f * cosine(phase - 0.1f)) * pitch(1 + 0.9f * sine(2 * phase - 0.15f)));
    for (const Side side : kSides) {
      const auto forward = [&](float lag) { return -cosine(phase + Person::delayOf(side) - lag); };
      person.poseArm(keyframe.posture, side,
                     {.swing = -3 + 19 * forward(0.02f),
                      .raise = 2,
                      .inward = 10 + 5 * forward(0.02f),
                      .elbow = 24 + 13 * forward(0.09f),
                      .pronation = 6,
                      .wrist = 4 + 4 * forward(0.2f)});
    }
    swayAppendages(actor, keyframe.posture, phase, 22);
    person.step(keyframe, homes, step, phase);
  });
}

PoseSequence run(const Actor& actor) {
  const Person person(actor);
  const auto homes = person.homes(0.4f, -0.17f);
  const Step step{2.7f * person.leg(), 0.32f, 0.27f * person.leg(), 0.38f, 48, 85, 6};
  return makeLoop(actor, 0.72f * person.tempo(), [&](Keyframe& keyframe, float phase) {
    // Unlike a walk, it is lowest over the foot and highest in flight.
    const Vec3 shift(0.012f * sine(phase + 0.08f), -0.06f - 0.042f * cosine(2 * (phase - 0.14f)), 0);
    person.poseTrunk(keyframe.posture, shift,
                     yaw(-8 * cosine(phase + 0.08f)) * roll(3.5f * sine(phase + 0.12f)) * pitch(9),
                     yaw(12 * cosine(phase + 0.06f)) * pitch(12 + 2 * cosine(2 * (phase - 0.17f))),
                     yaw(2 * cosine(phase)) * pitch(4 + 1.5f * cosine(2 * (phase - 0.22f))));
    for (const Side side : kSides) {
      const auto forward = [&](float lag) { return -cosine(phase + Person::delayOf(side) - lag); };
      person.poseArm(keyframe.posture, side,
                     {.swing = -6 + 38 * forward(-0.08f),
                      .raise = 7 - 3 * forward(-0.08f),
                      .inward = 14 + 8 * forward(-0.08f),
                      .elbow = 88 + 16 * forward(-0.02f),
                      .wrist = 5,
                      .fingers = 58});
    }
    swayAppendages(actor, keyframe.posture, phase, 14);
    person.step(keyframe, homes, step, phase);
  });
}

PoseSequence jump(const Actor& actor) {
  constexpr float leaves = 0.37f;
  constexpr float lands = 0.66f;
  const Person person(actor);
  const auto homes = person.homes(-0.25f, -0.02f);
  return makeLoop(actor, 1.7f, [&](Keyframe& keyframe, float phase) {
    const float flight = std::clamp((phase - leaves) / (lands - leaves), 0.0f, 1.0f);
    const float height = 4 * flight * (1 - flight);
    const float squat = curve(phase, {{0.05f, 0.01f},
                                      {0.26f, 0.3f},
                                      {0.35f, 0.04f},
                                      {leaves, -0.06f},
                                      {lands, -0.06f},
                                      {0.68f, 0.04f},
                                      {0.76f, 0.27f},
                                      {0.96f, 0.01f}});
    const float bow = curve(phase, {{0.04f, 1}, {0.26f, 40}, {0.4f, 0}, {0.6f, 6}, {0.78f, 30}, {0.98f, 1}});
    person.poseTrunk(keyframe.posture, {0, 0.42f * height - squat, -0.45f * std::max(squat - 0.01f, 0.0f)},
                     pitch(0.65f * bow), pitch(bow), pitch(0.35f * bow - 6 * height));
    ArmPose arm = restingArm(0);
    arm.swing = curve(phase, {{0.02f, -3},
                              {0.08f, 6},
                              {0.25f, -48},
                              {0.42f, 135},
                              {0.52f, 125},
                              {0.68f, 45},
                              {0.78f, 52},
                              {1, -3}});
    arm.elbow = curve(phase, {{0.05f, 15}, {0.26f, 10}, {0.37f, 50}, {0.48f, 22}, {0.78f, 48}, {1, 15}});
    arm.raise += curve(phase, {{0.05f, 0}, {0.3f, 8}, {0.6f, 22}, {1, 0}});
    for (const Side side : kSides) person.poseArm(keyframe.posture, side, arm);
    const float heelRise = curve(phase, {{0.29f, 0}, {leaves, 42}, {0.45f, 48}, {lands, 34}, {0.72f, 0}});
    const float clearance = (0.42f * height + 0.2f * std::pow(height, 4.0f)) * person.leg();
    for (size_t leg = 0; leg < 2; ++leg)
      keyframe.feet.push_back(footOver(actor.legs[leg], homes.at(leg), heelRise, clearance, height));
    keyframe.travel.z() = 0.9f * person.leg() * ease(flight);
  });
}

PoseSequence wave(const Actor& actor) {
  const Person person(actor);
  const auto homes = person.homes(-0.3f, -0.02f);
  return makeLoop(actor, 3, [&](Keyframe& keyframe, float phase) {
    const float up = ease(phase, 0.02f, 0.22f) - ease(phase, 0.76f, 0.99f);
    const float flap = sine(6 * phase);
    person.poseTrunk(keyframe.posture, {0.035f * up, -0.008f, 0}, roll(2.2f * up),
                     yaw(-5 * up) * roll(up * (-4 + 0.6f * flap)) * pitch(1 - 2 * up),
                     yaw(-4 * up) * roll(5 * up) * pitch(1 - 3 * up));
    ArmPose other = restingArm(sine(phase));
    other.raise += 3 * up;
    person.poseArm(keyframe.posture, Side::Left, other);
    const ArmPose raised{.swing = 12,
                         .raise = person.toLevel() - 8 + 4 * flap,
                         .inward = -66,
                         .elbow = 84 + 22 * flap,
                         .pronation = -10,
                         .wrist = -8 + 6 * sine(6 * phase - 0.15f),
                         .fingers = 4};
    ArmPose arm = blend(restingArm(sine(phase)), raised, up);
    // The elbow leads on the way up and down, so that the hand stays near the body.
    arm.elbow += 130 * up * (1 - up);
    person.poseArm(keyframe.posture, Side::Right, arm);
    swayAppendages(actor, keyframe.posture, 2 * phase, 24);
    person.stand(keyframe, homes);
  });
}

PoseSequence range(const Actor& actor) {
  constexpr int seconds = 13;
  const Person person(actor);
  const auto homes = person.homes(-0.5f, -0.02f);
  return makeLoop(actor, seconds, [&](Keyframe& keyframe, float phase) {
    const float time = phase * seconds;
    const auto held = [&](float start, float length = 1) {
      return ease(time - start, 0, 0.42f * length) - ease(time - start, 0.58f * length, length);
    };
    const auto swung = [&](float start) {
      return curve(time - start, {{0, 0}, {0.4f, 1}, {1.1f, -1}, {1.5f, 0}});
    };
    const float squat = held(9.2f, 1.8f);
    const std::array kicks{held(11), held(12)};
    const Quaternionf chest =
        yaw(45 * swung(5.2f)) * roll(28 * swung(6.6f)) * pitch(55 * held(8.1f, 1.1f) + 35 * squat);
    person.poseTrunk(
        keyframe.posture,
        {0.08f * (kicks[1] - kicks[0]), -0.008f - 0.55f * squat, -0.22f * squat - 0.08f * held(8.1f, 1.1f)},
        Quaternionf::Identity().slerp(0.3f, chest), chest,
        yaw(35 * swung(5.2f)) * chest * pitch(-25 * squat));
    for (const Side side : kSides) {
      person.poseArm(keyframe.posture, side,
                     {.swing = 85 * squat,
                      .raise = person.toLevel() * (1 - held(1.3f, 1.3f) - squat) + 80 * held(0, 1.3f),
                      .elbow = 125 * held(2.6f, 1.3f),
                      .pronation = 75 * swung(3.8f),
                      .fingers = 85 * held(2.6f, 1.3f)});
    }
    for (size_t leg = 0; leg < 2; ++leg) {
      const float kick = kicks.at(leg) * person.leg();
      keyframe.feet.push_back(footOver(actor.legs[leg],
                                       homes.at(leg) + Vec3(0, 0, 0.45f * kick * kicks.at(leg)),
                                       25 * kicks.at(leg), 0.55f * kick, 1));
    }
    swayAppendages(actor, keyframe.posture, 4 * phase, 60 * held(0, seconds));
  });
}

}  // namespace marrow::humanoid
