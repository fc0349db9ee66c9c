#include "animation/moves/stepping.h"

#include "animation/moves/physique.h"
#include "pose/curves.h"

namespace marrow {
namespace {

// Of a leg. A loose foot is not pulled down to the floor.
constexpr float kLooseClearance = 0.04f;

Vec3 wayOf(const Gait& gait) {
  return yaw(gait.heading) * Vec3::UnitZ();
}

// `footOver`, with the toes turned to the left by so many degrees.
Foothold turnedFoot(const Leg& leg, const Vec3& spot, float toes, float heelRise, float clearance,
                    float slack) {
  Foothold hold = footOver(leg, Vec3::Zero(), heelRise, clearance, slack);
  hold.ankle = level(spot) + yaw(toes) * hold.ankle;
  hold.foot = yaw(toes) * hold.foot;
  hold.toe = yaw(toes) * hold.toe;
  return hold;
}

// The foot lands at phase 0, and passes over `home` in the middle of its stance. On the floor it moves
// back exactly as fast as the body travels.
Foothold stepAt(const Leg& leg, const Vec3& home, const Gait& gait, float unit, float phase) {
  phase -= std::floor(phase);
  const float duty = gait.duty;
  const float swing = std::max(0.0f, (phase - duty) / (1 - duty));
  const float heelRise = curve(phase < duty ? phase / duty : 1 + swing, {{0, -gait.heelStrike},
                                                                         {0.18f, 0},
                                                                         {0.58f, 0},
                                                                         {0.82f, 0.36f * gait.toeOff},
                                                                         {1, gait.toeOff},
                                                                         {1.22f, gait.curl},
                                                                         {1.9f, -gait.heelStrike},
                                                                         {2, -gait.heelStrike}});
  // The foot rises before it moves forward, and stops before it lands, so that it never drags.
  const float ahead = gait.ahead + gait.stride * (duty / 2 - phase + ease(swing, 0.03f, 0.97f));
  const float arc = std::pow(swing, std::log(0.5f) / std::log(gait.peak));
  const float clearance = gait.lift * unit * std::max(sine(arc / 2), 0.0f) * ease(swing, -0.1f, 0.12f);
  return turnedFoot(leg, yaw(gait.facing) * home + ahead * unit * wayOf(gait), gait.facing, heelRise,
                    clearance, ease(swing, 0, 0.4f) * ease(swing, 1, 0.65f));
}

// Takes a foot along with the body, by `share`, as in the air or when lying dead.
void loosen(const Actor& actor, const Posture& posture, const Leg& leg, const Foothold& onBody, float share,
            Foothold& hold) {
  const Eigen::Quaternionf body = posture.carried(leg.girdle < 0 ? leg.hip() : leg.girdle);
  hold.ankle += share * (posture.at(leg.hip()) + body * (onBody.ankle - actor.at(leg.hip())) - hold.ankle);
  hold.foot = hold.foot.slerp(share, body * onBody.foot);
  hold.toe = hold.toe.slerp(share, body * onBody.toe);
  hold.clearance = std::lerp(hold.clearance, kLooseClearance * leg.length, ease(share, 0, 0.1f));
  hold.reach *= 1 + 10 * share;
}

}  // namespace

Eigen::Quaternionf fromAngles(const Vec3& angles) {
  return yaw(angles.y()) * pitch(angles.x()) * roll(angles.z());
}

Vec3 travelAt(const Moment& now, float unit) {
  const std::optional<Gait>& gait = now.gait();
  return unit * (gait ? Vec3(gait->stride * now.phase() * wayOf(*gait)) : now.vector("travel"));
}

Foothold footholdAt(const Actor& actor, const Posture& posture, const Leg& leg, const Vec3& home,
                    const std::string& track, const Moment& now) {
  const float unit = unitOf(actor);
  if (const std::optional<Gait>& gait = now.gait()) {
    const auto forward = static_cast<float>(actor.legs.back().rank - leg.rank);
    const float lag = (leg.side == Side::Right ? gait->sideLag : 0) + forward * gait->rankLag;
    return stepAt(leg, home, *gait, unit, now.phase() - lag);
  }
  const float side = leg.side == Side::Right ? -1 : 1;
  const Vec3 offset = unit * now.vector(track).cwiseProduct(Vec3(side, 1, 1));
  const float lift = std::max(offset.y(), 0.0f);
  const float heel = now.number(track + "Heel");
  const float toes = side * now.number(track + "Toes");
  const float turn = now.number(track + "Turn");
  const Vec3 pivot = pivotOf(actor);
  const float loose = now.number("loose");
  Foothold hold = turnedFoot(leg, pivot + yaw(turn) * (home + offset - pivot), turn + toes, heel, lift,
                             ease(lift, 0, 0.1f * unit));
  if (loose > 0)
    loosen(actor, posture, leg, turnedFoot(leg, home + offset, toes, heel, lift, 1), loose, hold);
  return hold;
}

}  // namespace marrow
