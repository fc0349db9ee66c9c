#include "animation/moves/physique.h"

#include "animation/carrying.h"
#include "animation/moves/backbone.h"
#include "pose/curves.h"

namespace marrow {
namespace {

constexpr float kLeglessUnit = 0.25f;

Build buildOf(const Actor& actor, const Backbone& backbone, int pairs) {
  if (actor.roles && actor.legs.size() == 2) return Build::Humanoid;
  if (pairs == 0) return backbone.isSerpent() ? Build::Serpent : Build::Legless;
  if (pairs == 2) return sprawls(actor) ? Build::Sprawler : Build::Quadruped;
  return pairs == 1 ? Build::Biped : Build::Multiped;
}

// Short legs step faster, as a pendulum swings.
float tempoOf(const Actor& actor, Build build) {
  if (build != Build::Humanoid)
    return actor.legs.empty()
               ? 1
               : std::clamp(std::sqrt(unitOf(actor) / 0.3f), sprawls(actor) ? 0.85f : 0.7f, 1.15f);
  const int head = actor.parts.trunk.head;
  const float byShoulders = actor.at(actor.role("LeftArm")).y() / 0.82f;
  const float height =
      head < 0 ? byShoulders : std::max(byShoulders, boundsOf(actor, actor.below(head)).max().y());
  return std::clamp(std::sqrt(actor.legLength() / height / 0.47f), 0.7f, 1.1f);
}

// A file's unit says little of how large a body is meant to be. A thick trunk does, unless the head is a
// child's.
float heftOf(const Actor& actor) {
  const Box trunk = boundsOf(actor, trunkOf(actor));
  const int head = actor.parts.trunk.head;
  const Box skull = head < 0 ? Box() : boundsOf(actor, std::array{head});
  if (trunk.isEmpty() || trunk.volume() == 0) return 0;
  const float headShare = skull.isEmpty() ? 0 : skull.volume() / trunk.volume();
  return ease(trunk.volume(), 0.025f, actor.roles ? 0.09f : 0.14f) * ease(headShare, 0.8f, 0.35f);
}

}  // namespace

Physique physiqueOf(const Actor& actor) {
  const Backbone backbone(actor);
  const auto has = [&](LimbKind kind) { return !actor.limbs(kind).empty(); };
  Physique physique;
  for (const Leg& leg : actor.legs) physique.legPairs = std::max(physique.legPairs, leg.rank + 1);
  physique.build = buildOf(actor, backbone, physique.legPairs);
  physique.backBones = static_cast<int>(backbone.bones().size());
  physique.hasWings = has(LimbKind::Wing);
  physique.hasTail = has(LimbKind::Tail);
  physique.hasTentacles = has(LimbKind::Tentacle);
  physique.isStraight = backbone.isStraight();
  physique.leftHolds = propIn(actor, Side::Left) >= 0;
  physique.rightHolds = propIn(actor, Side::Right) >= 0;
  physique.length = backbone.length() / unitOf(actor);
  for (const LimbChain* wing : actor.limbs(LimbKind::Wing)) {
    const float reach = (actor.at(wing->joints.back()) - actor.at(wing->joints[0])).norm();
    physique.wing = std::max(physique.wing, reach / unitOf(actor));
  }
  physique.tempo = tempoOf(actor, physique.build);
  physique.heft = heftOf(actor);
  return physique;
}

float unitOf(const Actor& actor) {
  if (actor.legs.empty()) return kLeglessUnit;
  if (actor.roles) return actor.legLength();
  return std::min(std::ranges::min(actor.legs, {}, &Leg::length).length, 0.5f) *
         (endsFlat(actor) ? 0.75f : 1);
}

bool sprawls(const Actor& actor) {
  float outward = 0;
  for (const Leg& leg : actor.legs) {
    const Vec3 span = actor.at(leg.ankle()) - actor.at(leg.hip());
    outward += signOf(leg.side) * span.x() + 0.7f * span.y();
  }
  return outward > 0;
}

bool endsFlat(const Actor& actor) {
  return !sprawls(actor) && std::ranges::any_of(actor.legs, [&](const Leg& leg) {
    const Vec3 last = actor.at(leg.ankle()) - actor.at(leg.chain[leg.chain.size() - 2]);
    return !leg.hasFoot && degreesBetween(last, -Vec3::UnitY()) > 50;
  });
}

Box boundsOf(const Actor& actor, std::span<const int> joints) {
  Box box;
  for (const Vec3& point : actor.hull.pointsOf(actor.stand(), joints)) box.extend(point);
  return box;
}

std::vector<int> trunkOf(const Actor& actor) {
  const Trunk& trunk = actor.parts.trunk;
  std::vector<int> joints{trunk.hips};
  joints.insert(joints.end(), trunk.spine.begin(), trunk.spine.end());
  joints.insert(joints.end(), trunk.rear.begin(), trunk.rear.end());
  return joints;
}

}  // namespace marrow
