#include "animation/moves/arm.h"

#include "animation/carrying.h"
#include "animation/gestures.h"
#include "animation/moves/physique.h"
#include "animation/moves/stepping.h"
#include "geometry/shortest_arc.h"
#include "pose/angles.h"
#include "pose/curves.h"

namespace marrow {
namespace {

using Eigen::Quaternionf;

// Degrees.
constexpr float kSlimHang = 7;  // from the vertical, which every move allows
constexpr float kWidestHang = 45;
constexpr float kMostWristBend = 60;
constexpr float kMostPronation = 110;

constexpr float kStaffHead = 0.3f;      // of its other end's length
constexpr float kStraightest = 0.999f;  // of the arm's length

// The rotation that takes a bone and its hinge to these directions.
Quaternionf aligning(const Vec3& bone, const Vec3& hinge, const Vec3& toBone, const Vec3& toHinge) {
  const Quaternionf swing = shortestArc(bone, toBone);
  const Vec3 along = toBone.normalized();
  const Vec3 swung = swing * hinge;
  return Eigen::AngleAxisf(std::atan2(swung.cross(toHinge).dot(along), swung.dot(toHinge)), along) * swing;
}

// Where an elbow points by nature. It is known for an arm that reaches ahead, down and out, and is carried
// from there by the shortest way, so that it flips nowhere that a hand can go.
Vec3 naturalPole(const Vec3& way, float sign) {
  return shortestArc({sign * 0.6f, -0.45f, 0.66f}, way) * Vec3(sign * 0.45f, -0.49f, -0.75f);
}

}  // namespace

ArmPoser::ArmPoser(const Actor& actor, Side side)
    : actor_(actor),
      side_(side),
      sign_(signOf(side)),
      track_(trackPrefix(side)),
      collarbone_(actor.role(prefixOf(side) + "Shoulder")),
      shoulder_(actor.role(prefixOf(side) + "Arm")),
      elbow_(actor.role(prefixOf(side) + "ForeArm")),
      wrist_(actor.role(prefixOf(side) + "Hand")),
      upper_(actor.at(elbow_) - actor.at(shoulder_)),
      lower_(wrist_ < 0 ? upper_ : Vec3(actor.at(wrist_) - actor.at(elbow_))) {
  const Box sleeve = boundsOf(actor, std::array{elbow_});
  if (!sleeve.isEmpty()) girth_ = std::min(0.4f * sleeve.sizes().tail<2>().minCoeff(), 0.4f * lower_.norm());
  hang_ = findHang() - kSlimHang;
  std::vector<int> body = trunkOf(actor);
  if (actor.parts.trunk.head >= 0) body.push_back(actor.parts.trunk.head);
  for (const int joint : body) {
    if (const Box box = boundsOf(actor, std::array{joint}); !box.isEmpty())
      lumps_.push_back({joint, box.center() - actor.at(joint), (box.sizes() / 2).array() + girth_ + 1e-4f});
  }
  if (const int prop = propIn(actor, side); prop >= 0) {
    pointer_ = actor.neutral[prop] * (actor.bind[prop].rotation * Vec3::UnitY());
    // A staff reaches out on both sides of the hand, and its head is the end that was modelled up.
    float behind = 0;
    float ahead = 0;
    for (const Vec3& point : actor.hull.pointsOf(actor.stand(), std::array{prop})) {
      ahead = std::max(ahead, (point - actor.at(wrist_)).dot(pointer_));
      behind = std::max(behind, (actor.at(wrist_) - point).dot(pointer_));
    }
    const bool hangs = (actor.bind[prop].rotation * Vec3::UnitY()).y() < -0.5f;
    if (hangs && behind > kStaffHead * ahead) pointer_ = -pointer_;
  }
}

// Degrees from the vertical at which a straight arm clears the belly, the hips and any skirt.
float ArmPoser::findHang() const {
  std::vector<int> flank = trunkOf(actor_);
  for (const Leg& leg : actor_.legs) flank.push_back(leg.hip());
  for (const LimbChain& limb : actor_.parts.limbs) {
    const auto bears = [&](const Leg& leg) { return carries(actor_.rest, leg.hip(), limb.joints[0]); };
    if (limb.swings && std::ranges::any_of(actor_.legs, bears))
      flank.insert(flank.end(), limb.joints.begin(), limb.joints.end());
  }
  const float length = 1.15f * (upper_.norm() + lower_.norm());
  float hang = kSlimHang;
  for (const Vec3& point : actor_.hull.pointsOf(actor_.stand(), flank)) {
    const Vec3 to = point - actor_.at(shoulder_);
    if (-to.y() > 0.5f * length && to.head<2>().norm() < length)
      hang = std::max(hang, std::atan2(sign_ * to.x() + girth_, -to.y()) / toRadians(1));
  }
  return std::min(hang, kWidestHang);
}

Vec3 ArmPoser::keptOut(const Posture& posture, Vec3 hand) const {
  for (const auto& [joint, centre, radii] : lumps_) {
    const Vec3 inLump =
        (posture.rotation(joint).conjugate() * (hand - posture.at(joint)) - centre).cwiseQuotient(radii);
    // The push starts gently, a little outside, so that the hand's path keeps smooth.
    const float depth = std::max(1.15f - inLump.norm(), 0.0f);
    const float push = depth < 0.3f ? depth * depth / 0.6f : depth - 0.15f;
    // In the very middle no way out is nearer than another.
    hand += posture.rotation(joint) *
            (push * ease(inLump.norm(), 0, 0.5f) * inLump.normalized()).cwiseProduct(radii);
  }
  hand.y() = std::max(hand.y(), 1.5f * girth_);
  return hand;
}

void ArmPoser::reach(Posture& posture, const Quaternionf& chest, const Vec3& hand, float swivel) const {
  const float upper = upper_.norm();
  const float lower = lower_.norm();
  const Vec3 span = hand - posture.at(shoulder_);
  if (upper * lower * span.norm() < 1e-9f) return;
  const Vec3 way = span.normalized();
  const float distance = std::min(std::max(span.norm(), std::abs(upper - lower) + 0.05f * lower),
                                  kStraightest * (upper + lower));
  const float along = (upper * upper - lower * lower + distance * distance) / (2 * distance);
  const float aside = std::sqrt(std::max(upper * upper - along * along, 0.0f));
  Vec3 pole = rotationAbout(way, sign_ * swivel) * (chest * naturalPole(chest.conjugate() * way, sign_));
  // An elbow that would sink swings up.
  pole.y() = std::max(pole.y(), (girth_ - posture.at(shoulder_).y() - along * way.y()) / (aside + 1e-3f));
  pole = (pole - way * way.dot(pole)).normalized();
  const Vec3 toElbow = along * way + aside * pole;
  const Vec3 hinge = -sign_ * Vec3::UnitY();
  posture.setRotation(shoulder_, aligning(upper_, hinge, toElbow, pole.cross(way)));
  posture.setRotation(elbow_, aligning(lower_, hinge, distance * way - toElbow, pole.cross(way)));
}

// The forearm takes part of the twist, since linear skinning pinches a wrist that takes it all.
void ArmPoser::turnHand(Posture& posture, const Quaternionf& chest, const Moment& now) const {
  const Quaternionf forearm = posture.rotation(elbow_);
  float pronation = now.number(track_ + "palm");
  Quaternionf bend = roll(-sign_ * now.number(track_ + "wrist"));
  if (const Vec3 aim = now.vector(track_ + "aim").cwiseProduct(Vec3(sign_, 1, 1)); !aim.isZero(0)) {
    const Vec3 wanted = forearm.conjugate() * (chest * aim.normalized());
    // An aim along the forearm says nothing of its twist.
    const float twist =
        std::atan2(pointer_.cross(wanted).x(), pointer_.tail<2>().dot(wanted.tail<2>())) / kDegree;
    const float sure = ease(std::min(pointer_.tail<2>().norm(), wanted.tail<2>().norm()), 0.1f, 0.6f) *
                       ease(std::abs(twist), 180, kMostPronation);
    const float share = std::min(aim.norm(), 1.0f);
    pronation = std::lerp(pronation, twist, share * sure);
    const Vec3 left = pitch(-pronation) * wanted;
    const float angle = degreesBetween(pointer_, left);
    const float most = std::min(1.0f, kMostWristBend / (angle + 1e-3f)) * ease(angle, 180, 120);
    bend = bend.slerp(share, Quaternionf::Identity().slerp(most, shortestArc(pointer_, left)));
  }
  posture.setRotation(elbow_, forearm * pitch(0.4f * pronation));
  posture.setRotation(wrist_, forearm * pitch(pronation) * bend);
}

void ArmPoser::pose(Posture& posture, const Moment& now, float spacing) const {
  const Quaternionf chest = posture.carried(collarbone_ < 0 ? shoulder_ : collarbone_);
  Vec3 hand = now.vector(track_ + "hand").cwiseProduct(Vec3(sign_, 1, 1));
  const float hangs = ease(-hand.normalized().y(), -0.2f, 0.9f);
  hand = roll(sign_ * hangs * (hang_ + spacing)) * hand;
  // The collarbone sinks under a hanging arm, and rises with one above the shoulder.
  if (collarbone_ >= 0) {
    posture.setRotation(collarbone_, chest * yaw(-12 * sign_ * hand.z()) *
                                         roll(sign_ * (24 * ease(hand.y(), -0.2f, 1) - 5 * hangs)));
  }
  const Vec3 target = posture.at(shoulder_) + (upper_.norm() + lower_.norm()) * (chest * hand);
  reach(posture, chest, keptOut(posture, target), now.number(track_ + "elbow"));
  if (wrist_ >= 0) turnHand(posture, chest, now);
  curlFingers(actor_, posture, side_, now.number(track_ + "fingers"));
}

}  // namespace marrow
