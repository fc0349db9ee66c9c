#include "animation/moves/appendages.h"

#include "animation/gestures.h"
#include "animation/moves/stepping.h"
#include "geometry/shortest_arc.h"
#include "pose/curves.h"

namespace marrow {
namespace {

using Eigen::Quaternionf;

// A wave that runs down every tail, and a slower stir of tentacles, fins and resting wings.
void sway(const Actor& actor, Posture& posture, float phase, float degrees) {
  float stagger = 0;
  for (const LimbChain& limb : actor.parts.limbs) {
    if (limb.carrier >= 0) continue;
    const auto wave = [&](float size, float delay) {
      return [=](float along) { return size * sine(phase - delay - 0.45f * along); };
    };
    if (limb.kind == LimbKind::Tail) bendChain(posture, limb.joints, Vec3::UnitX(), wave(degrees, stagger));
    if (limb.kind == LimbKind::Wing) bendChain(posture, limb.joints, Vec3::UnitY(), wave(0.35f * degrees, 0));
    if (limb.kind == LimbKind::Fin) bendChain(posture, limb.joints, Vec3::UnitZ(), wave(0.6f * degrees, 0));
    if (limb.kind == LimbKind::Tentacle) {
      bendChain(posture, limb.joints, Vec3::UnitX(), wave(degrees, stagger));
      bendChain(posture, limb.joints, Vec3::UnitZ(), wave(degrees, stagger + 0.25f));
    }
    if (limb.kind == LimbKind::Tail || limb.kind == LimbKind::Tentacle) stagger += 0.13f;
  }
}

// One that was modelled spread is raised and swept back.
void foldWing(const Actor& actor, Posture& posture, std::span<const int> joints, float share) {
  const Vec3 span = actor.at(joints.back()) - actor.at(joints[0]);
  const float spread = share * ease(std::abs(span.normalized().x()), 0.6f, 0.9f);
  bendChain(posture, joints, -Vec3::UnitZ(), [&](float) { return 45 * spread; });
  lean(posture, joints[0], span, -Vec3::UnitZ(), 25 * spread);
  lean(posture, joints[0], span, Vec3::UnitY(), 25 * spread);
}

// The wing is first spread, in case it was modelled folded. Its outer bones lag, and it sweeps back as it
// rises. It is highest at phase 0.
void poseWing(const Actor& actor, Posture& posture, const LimbChain& wing, const Moment& now) {
  const std::span joints = std::span(wing.joints).subspan(wing.upper);
  const float share = now.number("spread");
  foldWing(actor, posture, joints, 1 - share);
  if (share <= 0) return;
  const float side = signOf(wing.side);
  const float beat = now.number("flap");
  const Quaternionf body = posture.carried(wing.joints[0]);
  const Vec3 outward(side, 0, 0);
  const Vec3 span = actor.at(joints.back()) - actor.at(joints[0]);
  const float folded = ease(degreesBetween(span, outward), 30, 60);
  const Posture before = posture;
  for (size_t index = 0; index + 1 < joints.size(); ++index) {
    const Vec3 bone = actor.at(joints[index + 1]) - actor.at(joints[index]);
    const Quaternionf whole = Quaternionf::Identity().slerp(0.7f, shortestArc(span, outward));
    const Quaternionf spread = whole.slerp(0.8f * folded, shortestArc(whole * bone, outward) * whole);
    const float along = (actor.at(joints[index]) - actor.at(joints[0])).norm() / std::max(span.norm(), 1e-3f);
    const float own = now.number("flapPhase") - 0.17f * along;
    const Quaternionf beating =
        body * roll(side * (now.number("wings") + beat * (1 + 0.5f * along) * cosine(own))) *
        yaw(side * (4 + 14 * along) * (0.4f - beat / 36 * sine(own))) * pitch(beat / 4 * sine(own)) * spread;
    posture.setRotation(joints[index], before.rotation(joints[index]).slerp(share, beating));
  }
}

// Fins row by turns. Tentacles open and close together, as a squid's do.
void paddle(const Actor& actor, Posture& posture, float phase, float degrees) {
  for (const LimbChain* fin : actor.limbs(LimbKind::Fin)) {
    const float own = phase + 0.25f * signOf(fin->side);
    const Vec3 towards = fin->side == Side::Centre ? Vec3::UnitX() : Vec3::UnitY();
    bendChain(posture, fin->joints, towards, [&](float along) { return degrees * sine(own - 0.3f * along); });
    bendChain(posture, fin->joints, -Vec3::UnitZ(), [&](float) { return degrees / 2 * (1 + cosine(own)); });
  }
  for (const LimbChain* tentacle : actor.limbs(LimbKind::Tentacle)) {
    const Vec3 outward = (actor.at(tentacle->joints[1]) - actor.at(actor.parts.trunk.hips)).normalized();
    const Vec3 towards = (level(outward).normalized() + Vec3::UnitY()).normalized();
    bendChain(posture, tentacle->joints, towards,
              [&](float along) { return 3 * degrees * sine(phase - 0.6f * along); });
  }
}

}  // namespace

void poseAppendages(const Actor& actor, Posture& posture, const Moment& now) {
  sway(actor, posture, now.number("swayPhase"), now.number("sway"));
  paddle(actor, posture, now.number("wavePhase"), now.number("paddle"));
  for (const LimbChain* wing : actor.limbs(LimbKind::Wing)) poseWing(actor, posture, *wing, now);
  for (const LimbChain* tail : actor.limbs(LimbKind::Tail)) {
    const Vec3 bend = now.vector("tail");
    bendChain(posture, tail->joints, Vec3::UnitX(), [&](float) { return bend.x(); });
    bendChain(posture, tail->joints, Vec3::UnitY(), [&](float) { return bend.y(); });
    bendChain(posture, tail->joints, -Vec3::UnitZ(), [&](float along) { return bend.z() * (1 - along); });
  }
  for (const LimbChain* ear : actor.limbs(LimbKind::Ear))
    bendChain(posture, ear->joints, -Vec3::UnitZ(),
              [&](float) { return now.number(trackPrefix(ear->side) + "ear"); });
}

void flexLimbs(const Actor& actor, Posture& posture, float progress) {
  const Trunk& trunk = actor.parts.trunk;
  std::vector<int> back{trunk.hips};
  back.insert(back.end(), trunk.spine.begin(), trunk.spine.end());
  back.insert(back.end(), trunk.neck.begin(), trunk.neck.end());
  if (trunk.head >= 0) back.push_back(trunk.head);
  std::vector<LimbKind> kinds;
  for (const LimbChain& limb : actor.parts.limbs) {
    if (limb.carrier < 0 && std::ranges::count(kinds, limb.kind) == 0) kinds.push_back(limb.kind);
  }
  const auto flex = [&](std::span<const int> chain, float side, float time, float degrees) {
    const Vec3 along = (actor.at(chain.back()) - actor.at(chain[0])).cwiseAbs();
    int longest = 0;
    along.maxCoeff(&longest);
    for (const int axis : {1, 2}) {
      const float bend = degrees * curve(2 * time - axis + 1, {{0, 0}, {0.28f, 1}, {0.72f, -1}, {1, 0}});
      const Vec3 towards = Vec3::Unit((longest + axis) % 3).cwiseProduct(Vec3(side, 1, 1));
      bendChain(posture, chain, towards, [&](float) { return bend; });
    }
  };
  const float time = progress * static_cast<float>(kinds.size() + 1);
  flex(std::span(back).subspan(back.size() > 2 ? 1 : 0), 1, time, 45);
  if (trunk.jaw >= 0) posture.setBend(trunk.jaw, pitch(curve(time, {{0, 0}, {0.5f, 25}, {1, 0}})));
  for (size_t turn = 0; turn < kinds.size(); ++turn) {
    for (const LimbChain* limb : actor.limbs(kinds[turn]))
      flex(std::span(limb->joints).subspan(limb->upper), limb->side == Side::Right ? -1 : 1, time - turn - 1,
           70);
  }
}

}  // namespace marrow
