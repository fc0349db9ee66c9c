#include "animation/moves/creature.h"

#include "animation/gestures.h"
#include "animation/moves/backbone.h"
#include "pose/curves.h"

namespace marrow::creature {
namespace {

using Eigen::Quaternionf;

enum class Pace : uint8_t { Walk, Run };

// A creature's neutral footholds, and the pose of its body over them.
class CreaturePoser {
 public:
  explicit CreaturePoser(const Actor& actor) : actor_(actor), backbone_(actor), sprawls_(sprawls(actor)) {
    for (const Leg& leg : actor.legs) {
      ranks_ = std::max(ranks_, leg.rank + 1);
      leg_ = std::min(leg_, leg.length);
      front_ = std::max(front_, actor.at(leg.hip()).z());
      back_ = std::min(back_, actor.at(leg.hip()).z());
    }
    if (actor.legs.empty()) return;
    std::vector<int> belly = actor.parts.trunk.spine;
    belly.push_back(actor.parts.trunk.hips);
    rise_ = std::max(0.0f, 0.22f * leg_ - actor.hull.lowest(actor.stand(), belly));
    if (std::ranges::any_of(actor.legs, [&](const Leg& leg) { return endsFlat(leg); })) {
      rise_ = std::max(rise_, 0.13f * leg_);
      leg_ *= 0.75f;
    }
  }

  [[nodiscard]] float leg() const { return leg_; }

  // `sweep` is how far a planted foot will move.
  [[nodiscard]] std::vector<Vec3> homes(float sweep) const {
    std::vector<Vec3> homes;
    for (const Leg& leg : actor_.legs) {
      // A body modelled in mid-stride gets symmetric footholds.
      Vec3 out = Vec3::Zero();
      float count = 0;
      for (const Leg& other : actor_.legs) {
        if (other.rank != leg.rank) continue;
        const Vec3 span = level(actor_.at(other.ankle()) - actor_.at(other.hip()));
        out += other.side == leg.side ? span : Vec3(-span.x(), 0, span.z());
        ++count;
      }
      out /= count;
      // A rising heel lengthens the leg, so a step reaches further back than forward.
      if (sweep > 0 && ranks_ <= 2 && !endsFlat(leg)) out.z() = 0.35f * out.z() - 0.06f * sweep;
      const float height = actor_.at(leg.hip()).y() + rise_ + leg.heel.y();
      const float room = std::sqrt(std::max(std::pow(0.95f * leg.length, 2.0f) - height * height, 0.0f));
      const float widest = std::max(room - 0.3f * sweep, 0.25f * leg.length);
      if (out.norm() > widest) out *= widest / out.norm();
      homes.emplace_back(level(actor_.at(leg.hip())) + out);
    }
    return homes;
  }

  void stand(Keyframe& keyframe, std::span<const Vec3> homes) const {
    keyframe.posture.shift({0, rise_, 0});
    for (size_t leg = 0; leg < homes.size(); ++leg)
      keyframe.feet.push_back(footOver(actor_.legs[leg], homes[leg]));
  }

  // The neck carries the head to a rotation of its own.
  void poseHead(Posture& posture, const Quaternionf& neck, const Quaternionf& head) const {
    const Trunk& trunk = actor_.parts.trunk;
    if (!trunk.neck.empty())
      blendAlong(posture, trunk.neck, posture.carried(trunk.neck[0]).slerp(0.5f, neck), neck);
    if (trunk.head >= 0) posture.setRotation(trunk.head, head);
  }

  // Limbs modelled spread out are relaxed: arms hang, and wings are raised and swept back.
  void relaxLimbs(Posture& posture) const {
    for (const LimbChain* arm : actor_.limbs(LimbKind::Arm)) {
      const Vec3 span = actor_.at(arm->joints[arm->end]) - actor_.at(arm->joints[arm->upper]);
      const float spread =
          std::atan2(std::abs(span.x()), std::hypot(span.z(), std::min(span.y(), 0.0f))) / toRadians(1);
      posture.setBend(arm->joints[arm->upper], roll(-signOf(arm->side) * std::max(spread - 30, 0.0f)));
    }
    for (const LimbChain* wing : actor_.limbs(LimbKind::Wing)) {
      const std::span joints = std::span(wing->joints).subspan(wing->upper);
      const Vec3 span = actor_.at(joints.back()) - actor_.at(joints[0]);
      const float spread = ease(std::abs(span.normalized().x()), 0.6f, 0.9f);
      bendChain(posture, joints, -Vec3::UnitZ(), [&](float) { return 45 * spread; });
      lean(posture, joints[0], span, Vec3::UnitY(), 25 * spread);
    }
  }

  [[nodiscard]] PoseSequence go(Pace pace) const {
    const bool runs = pace == Pace::Run;
    const bool gallops = runs && ranks_ == 2 && !sprawls_;
    const Step step = stepFor(pace);
    const std::vector<Vec3> spots = homes(step.stride * step.duty);
    const float tempo = std::clamp(std::sqrt(leg_ / 0.3f), sprawls_ ? 0.85f : 0.7f, 1.15f);
    return makeLoop(actor_, (runs ? 0.6f : 1.25f) * tempo, [&](Keyframe& keyframe, float phase) {
      Posture& posture = keyframe.posture;
      if (gallops) {
        gallop(posture, phase);
      } else if (sprawls_ && ranks_ == 2) {
        waddle(posture, phase, step.duty);
      } else {
        amble(posture, phase, runs, step.duty);
      }
      posture.shift({0, rise_, 0});
      relaxLimbs(posture);
      swayAppendages(actor_, posture, phase, gallops ? 8 : 26);
      for (const LimbChain* arm : actor_.limbs(LimbKind::Arm)) {
        const float swing = -signOf(arm->side) * (runs ? 40 : 22);
        bendChain(posture, std::span(arm->joints).subspan(arm->upper), Vec3::UnitZ(),
                  [&](float along) { return swing * cosine(phase - 0.15f * along); });
      }
      for (size_t index = 0; index < spots.size(); ++index) {
        const Leg& leg = actor_.legs[index];
        keyframe.feet.push_back(stepAt(leg, spots[index], step, phase - landingOf(leg, pace)));
        if (leg.girdle >= 0) {
          const float ahead = (keyframe.feet.back().ankle - spots[index]).z() / leg.length;
          lean(posture, leg.girdle, actor_.at(leg.hip()) - actor_.at(leg.girdle), Vec3::UnitZ(), 30 * ahead);
        }
      }
      keyframe.travel.z() = step.stride * phase;
    });
  }

  [[nodiscard]] const Backbone& backbone() const { return backbone_; }

 private:
  // Its last bone is really a foot, which can fold only if the body walks on tiptoe.
  [[nodiscard]] bool endsFlat(const Leg& leg) const {
    const Vec3 last = actor_.at(leg.ankle()) - actor_.at(leg.chain[leg.chain.size() - 2]);
    return !sprawls_ && !leg.hasFoot && degreesBetween(last, -Vec3::UnitY()) > 50;
  }

  [[nodiscard]] Step stepFor(Pace pace) const {
    const bool runs = pace == Pace::Run;
    if (sprawls_ || ranks_ > 2) {
      const float duty = runs ? 0.48f : 0.66f;
      const float sweep = (ranks_ > 2 ? 0.42f : 0.7f) * (runs ? 1.15f : 1) * leg_;
      return {sweep / duty, duty, 0.16f * leg_, 0.45f, 14, 22, 0};
    }
    if (runs) return {0.85f * leg_ / 0.3f, 0.3f, 0.24f * leg_, 0.45f, 35, 80, 0};
    const float duty = ranks_ == 1 ? 0.6f : 0.65f;
    return {0.74f * leg_ / duty, duty, 0.1f * leg_, 0.42f, 28, 55, 3};
  }

  // When in the cycle a foot lands. The left hind one lands first (footfall patterns: Hildebrand 1989).
  [[nodiscard]] float landingOf(const Leg& leg, Pace pace) const {
    const float side = leg.side == Side::Right ? 0.5f : 0;
    const auto forward = static_cast<float>(ranks_ - 1 - leg.rank);
    if (ranks_ > 4) return side + 0.2f * forward;   // a wave along each side
    if (ranks_ > 2) return side + 0.46f * forward;  // alternating tripods, or fours
    if (sprawls_) return side + 0.44f * forward;    // diagonal pairs
    if (pace == Pace::Walk || ranks_ == 1) return side + 0.24f * forward;
    return 0.24f * side + 0.44f * forward;  // a transverse gallop
  }

  // From 0 at the hind hips to 1 at the shoulders.
  [[nodiscard]] float stationOf(const Vec3& position) const {
    return ranks_ < 2 ? 0 : std::clamp((position.z() - back_) / std::max(front_ - back_, 1e-3f), 0.0f, 1.0f);
  }

  // Each girdle swings with its own legs, and rises over the one that bears it.
  void amble(Posture& posture, float phase, bool runs, float duty) const {
    const float vigour = ranks_ > 2 ? 0.4f : 1;
    const float over = phase - duty / 2;  // zero when the left hind foot is under its hip
    const float bounce = (runs ? -0.045f : 0.006f) * cosine(2 * over);
    backbone_.poseTrunk(posture, [&](const Vec3& position) {
      const float lag = 0.24f * stationOf(position);
      return yaw(-4 * vigour * cosine(phase - lag)) * roll(2.8f * vigour * cosine(over - lag)) *
             pitch(runs && ranks_ == 1 ? 8 : 0);
    });
    posture.shift(leg_ * Vec3((ranks_ == 1 ? 0.05f : 0.02f) * vigour * cosine(over),
                              vigour * bounce - (runs ? 0.07f : 0.006f), 0));
    const auto nod = [&](float lag) { return vigour * cosine(2 * (over - lag)); };
    poseHead(posture, yaw(3 * vigour * cosine(phase - 0.4f)) * pitch(3 + 3.5f * nod(0.2f)),
             yaw(2 * vigour * cosine(phase - 0.5f)) * pitch(2 + 2.5f * nod(0.28f)));
  }

  // A lizard's trunk bends from side to side in a standing wave, which lengthens each step.
  void waddle(Posture& posture, float phase, float duty) const {
    backbone_.poseTrunk(posture, [&](const Vec3& position) {
      return yaw(-13 * cosine(phase - 0.04f - 0.44f * stationOf(position))) *
             roll(2.5f * cosine(phase - duty / 2 - 0.44f * stationOf(position)));
    });
    poseHead(posture, yaw(4 * cosine(phase - 0.1f)), yaw(-3 * cosine(phase + 0.1f)));
    for (const LimbChain* tail : actor_.limbs(LimbKind::Tail))
      bendChain(posture, tail->joints, Vec3::UnitX(),
                [&](float along) { return 55 * cosine(phase - 0.3f - 0.7f * along); });
  }

  // The back arches as the legs gather and stretches as they reach, while the body rocks over them.
  void gallop(Posture& posture, float phase) const {
    const float rock = std::min(std::atan(0.13f * leg_ / (front_ - back_ + 0.1f)) / toRadians(1), 8.0f);
    backbone_.poseTrunk(posture, [&](const Vec3& position) {
      return pitch(-rock * cosine(phase - 0.18f) + 14 * (stationOf(position) - 0.5f) * cosine(phase - 0.92f));
    });
    posture.shift({0, leg_ * (-0.045f + 0.04f * cosine(phase - 0.92f)), 0});
    poseHead(posture, pitch(7 + 7 * cosine(phase - 0.68f)), pitch(2 + 4 * cosine(phase - 0.78f)));
    for (const LimbChain* tail : actor_.limbs(LimbKind::Tail))
      bendChain(posture, tail->joints, -Vec3::UnitZ(), [](float along) { return 70 * (1 - along); });
  }

  const Actor& actor_;
  Backbone backbone_;
  bool sprawls_;
  int ranks_ = 0;
  float leg_ = 0.5f;  // the shortest
  float front_ = -1;  // of the hips, along the body
  float back_ = 1;
  float rise_ = 0;  // that takes a belly off the floor
};

}  // namespace

bool sprawls(const Actor& actor) {
  float outward = 0;
  for (const Leg& leg : actor.legs) {
    const Vec3 span = actor.at(leg.ankle()) - actor.at(leg.hip());
    outward += signOf(leg.side) * span.x() + 0.7f * span.y();
  }
  return outward > 0;
}

PoseSequence walk(const Actor& actor) {
  return CreaturePoser(actor).go(Pace::Walk);
}

PoseSequence run(const Actor& actor) {
  return CreaturePoser(actor).go(Pace::Run);
}

PoseSequence idle(const Actor& actor) {
  const CreaturePoser creature(actor);
  const std::vector<Vec3> homes = creature.homes(0);
  // No snake rests as straight as it is modelled.
  const bool curls =
      actor.legs.empty() && creature.backbone().isSerpent() && creature.backbone().isStraight();
  return makeLoop(actor, 6, [&](Keyframe& keyframe, float phase) {
    Posture& posture = keyframe.posture;
    const float breath = sine(2 * phase);
    if (!actor.legs.empty()) {
      creature.backbone().poseTrunk(posture,
                                    [&](const Vec3&) { return roll(sine(phase)) * pitch(0.4f * breath); });
      posture.shift(creature.leg() *
                    Vec3(0.02f * sine(phase), 0.008f * breath - 0.015f, 0.012f * cosine(phase)));
    }
    if (curls) {
      creature.backbone().undulate(posture, [&](float station) {
        return (55 + 3 * breath) * ease(station, 0, 0.2f) * sine(1.5f * station + 0.02f * sine(phase));
      });
    }
    const auto glance = [&](float lag) {
      return curve(phase - lag, {{0.06f, 0},
                                 {0.2f, 22},
                                 {0.34f, 19},
                                 {0.48f, 0},
                                 {0.58f, 0},
                                 {0.7f, -18},
                                 {0.8f, -15},
                                 {0.94f, 0}});
    };
    const float sniff = curve(phase, {{0.05f, 0}, {0.25f, -5}, {0.5f, 7}, {0.72f, -3}, {0.95f, 0}});
    creature.poseHead(posture, yaw(0.6f * glance(0.02f)) * pitch(sniff - breath),
                      yaw(glance(0)) * pitch(sniff));
    creature.relaxLimbs(posture);
    swayAppendages(actor, posture, 2 * phase, curls ? 8 : 32);
    for (const LimbChain* ear : actor.limbs(LimbKind::Ear)) {
      const float since = phase - (ear->side == Side::Left ? 0.3f : 0.62f);
      bendChain(posture, ear->joints, -Vec3::UnitZ(),
                [&](float) { return curve(since, {{0, 0}, {0.02f, 25}, {0.07f, 0}}); });
    }
    creature.stand(keyframe, homes);
  });
}

PoseSequence range(const Actor& actor) {
  constexpr float secondsEach = 2.4f;
  const Trunk& trunk = actor.parts.trunk;
  std::vector<int> back{trunk.hips};
  back.insert(back.end(), trunk.spine.begin(), trunk.spine.end());
  back.insert(back.end(), trunk.neck.begin(), trunk.neck.end());
  if (trunk.head >= 0) back.push_back(trunk.head);
  std::vector<LimbKind> kinds;
  for (const LimbChain& limb : actor.parts.limbs) {
    if (limb.carrier < 0 && std::ranges::count(kinds, limb.kind) == 0) kinds.push_back(limb.kind);
  }
  const auto phaseCount = static_cast<float>(kinds.size() + 1);
  return makeLoop(actor, secondsEach * phaseCount, [&](Keyframe& keyframe, float phase) {
    const auto flex = [&](std::span<const int> chain, float side, float time, float degrees) {
      const Vec3 along = (actor.at(chain.back()) - actor.at(chain[0])).cwiseAbs();
      int longest = 0;
      along.maxCoeff(&longest);
      for (const int axis : {1, 2}) {
        const float bend = degrees * curve(2 * time - axis + 1, {{0, 0}, {0.28f, 1}, {0.72f, -1}, {1, 0}});
        const Vec3 towards = Vec3::Unit((longest + axis) % 3).cwiseProduct(Vec3(side, 1, 1));
        bendChain(keyframe.posture, chain, towards, [&](float) { return bend; });
      }
    };
    const float time = phase * phaseCount;
    flex(std::span(back).subspan(back.size() > 2 ? 1 : 0), 1, time, 45);
    if (trunk.jaw >= 0) keyframe.posture.setBend(trunk.jaw, pitch(curve(time, {{0, 0}, {0.5f, 25}, {1, 0}})));
    for (size_t phaseIndex = 0; phaseIndex < kinds.size(); ++phaseIndex) {
      for (const LimbChain* limb : actor.limbs(kinds[phaseIndex]))
        flex(std::span(limb->joints).subspan(limb->upper), limb->side == Side::Right ? -1 : 1,
             time - phaseIndex - 1, 70);
    }
  });
}

}  // namespace marrow::creature
