#include "animation/moves/creature.h"

#include "animation/gestures.h"
#include "animation/moves/appendages.h"
#include "animation/moves/physique.h"
#include "animation/moves/stepping.h"
#include "pose/angles.h"
#include "pose/curves.h"

namespace marrow {
namespace {

using Eigen::Quaternionf;

// Degrees, in the deepest stoop.
constexpr float kGrazingNeck = 112;
constexpr float kGrazingHead = 55;
constexpr float kGrazingBiped = 50;
constexpr float kGrazingShoulders = 0.27f;  // of their height

constexpr float kSteepest = 0.9f;  // a sine: of the trunk, from the hips to the shoulders

}  // namespace

CreaturePoser::CreaturePoser(const Actor& actor, float armSpacing)
    : actor_(actor), armSpacing_(armSpacing), backbone_(actor), unit_(unitOf(actor)) {
  if (actor.legs.empty()) return;
  for (const Leg& leg : actor.legs) {
    ranks_ = std::max(ranks_, leg.rank + 1);
    front_ = std::max(front_, actor.at(leg.hip()).z());
    back_ = std::min(back_, actor.at(leg.hip()).z());
    height_ += actor.at(leg.hip()).y() / static_cast<float>(actor.legs.size());
  }
  rise_ = std::max(0.22f * unit_ - actor.hull.lowest(actor.stand(), trunkOf(actor)),
                   endsFlat(actor) ? 0.17f * unit_ : 0);
  height_ += rise_;
  graze_ = findGraze();
}

float CreaturePoser::findGraze() const {
  if (actor_.parts.trunk.head < 0) return 1;
  const Routine still{.name = "", .times = {0}, .tracks = {}, .gait = {}};
  const std::vector<int> head = actor_.below(actor_.parts.trunk.head);
  return bisect(0, 1, [&](float graze) {
    Posture posture = actor_.stand();
    poseTrunk(posture, {still, 0}, graze);
    poseHead(posture, {still, 0}, graze);
    return actor_.hull.lowest(posture, head) > 0.06f * unit_;
  });
}

// `sweep` is how far a planted foot will move.
Vec3 CreaturePoser::homeOf(const Leg& leg, float sweep) const {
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
  if (sweep > 0 && ranks_ <= 2 && !endsFlat(actor_)) out.z() = 0.35f * out.z() - 0.06f * sweep;
  const float height = actor_.at(leg.hip()).y() + rise_ + leg.heel.y();
  const float room = std::sqrt(std::max(std::pow(0.95f * leg.length, 2.0f) - height * height, 0.0f));
  const float widest = std::max(room - 0.3f * sweep, 0.25f * leg.length);
  if (out.norm() > widest) out *= widest / out.norm();
  return level(actor_.at(leg.hip())) + out;
}

// Middle legs on opposite sides take turns, so that an insect always stands on a tripod.
std::string CreaturePoser::trackOf(const Leg& leg) const {
  if (leg.rank == ranks_ - 1) return trackPrefix(leg.side) + "foot";
  if (leg.rank == 0) return trackPrefix(leg.side) + "fore";
  return trackPrefix((leg.rank % 2 == 0) == (leg.side == Side::Left) ? Side::Right : Side::Left) + "foot";
}

// The trunk slopes as far as it takes to give the hips and the shoulders their heights.
void CreaturePoser::poseTrunk(Posture& posture, const Moment& now, float graze) const {
  const Vec3 hips = now.vector("hips").cwiseProduct(Vec3(unit_, height_, unit_));
  const float span = std::max(front_ - back_, 1e-3f);
  const float shoulders = height_ * (now.number("shoulders") - kGrazingShoulders * graze * graze);
  const float slope =
      ranks_ < 2 ? 0 : std::clamp((shoulders - hips.y()) / (span + 0.2f * unit_), -kSteepest, kSteepest);
  const Quaternionf whole = pitch(ranks_ < 2 ? kGrazingBiped * graze : -std::asin(slope) / kDegree);
  const Quaternionf pelvis = fromAngles(now.vector("pelvis"));
  const Quaternionf chest = fromAngles(now.vector("chest"));
  backbone_.poseTrunk(posture, [&](const Vec3& position) {
    const float station = ranks_ < 2 ? 0 : std::clamp((position.z() - back_) / span, 0.0f, 1.0f);
    return Quaternionf(whole * pelvis.slerp(station, chest));
  });
  float hind = 0;
  float count = 0;
  for (const Leg& leg : actor_.legs) {
    if (leg.rank < ranks_ - 1) continue;
    hind += (actor_.at(leg.hip()) - posture.at(leg.hip())).y();
    ++count;
  }
  posture.shift(hips + Vec3(0, rise_ + hind / count, 0));
}

void CreaturePoser::poseLegless(Posture& posture, const Moment& now) const {
  const Vec3 wave = now.vector("wave");
  const float phase = now.number("wavePhase");
  const float rear = now.number("rear");
  const float arch = now.number("arch");
  const auto lowest = [&] { return actor_.hull.lowest(posture, backbone_.joints()); };
  const float before = lowest();
  backbone_.undulate(posture, now.number("straighten"), [&](float station) {
    // The head looks where it is going.
    const float swing = std::lerp(wave.x(), wave.y(), station * station) * ease(station, -0.08f, 0.16f);
    return Vec3(-rear * ease(station, 0, 0.1f) * ease(station, 0.4f, 0.22f),
                swing * sine(phase - wave.z() * station) + arch * (0.5f - station), now.number("twist"));
  });
  if (rear != 0 && std::isfinite(before)) posture.shift({0, before - lowest(), 0});
  const Vec3 middle = backbone_.middleOf(posture, false);
  posture.rotate(actor_.parts.trunk.hips, fromAngles(now.vector("pelvis")));
  posture.shift(middle - backbone_.middleOf(posture, false) + unit_ * now.vector("hips"));
}

// The neck and the head have rotations of their own, unless they are loose or the body has no legs.
void CreaturePoser::poseHead(Posture& posture, const Moment& now, float graze) const {
  const Trunk& trunk = actor_.parts.trunk;
  const int first = trunk.neck.empty() ? trunk.head : trunk.neck[0];
  if (first < 0) return;
  const Quaternionf body = posture.carried(first);
  const Quaternionf base = actor_.legs.empty() ? posture.rotation(trunk.head < 0 ? first : trunk.head)
                                               : Quaternionf::Identity().slerp(now.number("limp"), body);
  if (!trunk.neck.empty() && !actor_.legs.empty()) {
    const Quaternionf neck = base * fromAngles(now.vector("neck") + kGrazingNeck * graze * Vec3::UnitX());
    blendAlong(posture, trunk.neck, body.slerp(0.5f, neck), neck);
  }
  if (trunk.head >= 0)
    posture.setRotation(trunk.head,
                        base * fromAngles(now.vector("gaze") + kGrazingHead * graze * Vec3::UnitX()));
  if (trunk.jaw >= 0) posture.setBend(trunk.jaw, pitch(now.number("jaw")));
}

// One that was modelled spread out hangs.
void CreaturePoser::poseArms(Posture& posture, const Moment& now) const {
  for (const LimbChain* arm : actor_.limbs(LimbKind::Arm)) {
    const Vec3 span = actor_.at(arm->joints[arm->end]) - actor_.at(arm->joints[arm->upper]);
    const float spread =
        std::atan2(std::abs(span.x()), std::hypot(span.z(), std::min(span.y(), 0.0f))) / kDegree;
    posture.setBend(arm->joints[arm->upper], roll(-signOf(arm->side) * std::max(spread - 30, 0.0f)));
    bendChain(posture, std::span(arm->joints).subspan(arm->upper), Vec3::UnitZ(),
              [&](float) { return now.number(trackPrefix(arm->side) + "arm"); });
  }
  spaceArms(actor_, posture, armSpacing_);
}

void CreaturePoser::pose(Keyframe& keyframe, const Moment& now) const {
  Posture& posture = keyframe.posture;
  if (now.has("flex")) {
    flexLimbs(actor_, posture, now.number("flex"));
    return;
  }
  const float graze = graze_ * now.number("graze");
  if (actor_.legs.empty()) {
    poseLegless(posture, now);
  } else {
    poseTrunk(posture, now, graze);
    if (now.has("wave") && now.number("loose") > 0) poseLegless(posture, now);
    posture.shift({0, std::max(0.0f, -actor_.hull.lowest(posture, trunkOf(actor_))), 0});
  }
  poseHead(posture, now, graze);
  turnBody(actor_, posture, now.number("turn"));
  poseArms(posture, now);
  poseAppendages(actor_, posture, now);
  const std::optional<Gait>& gait = now.gait();
  for (const Leg& leg : actor_.legs) {
    const Vec3 home = homeOf(leg, gait ? gait->stride * gait->duty * unit_ : 0);
    const Foothold& hold =
        keyframe.feet.emplace_back(footholdAt(actor_, posture, leg, home, trackOf(leg), now));
    if (leg.girdle < 0 || !gait) continue;
    const float ahead = (hold.ankle - home).z() / leg.length;
    lean(posture, leg.girdle, actor_.at(leg.hip()) - actor_.at(leg.girdle), Vec3::UnitZ(), 30 * ahead);
  }
}

}  // namespace marrow
