#include "skeleton/medial/shoulders.h"

#include <optional>

namespace marrow {
namespace {

constexpr float kMinHang = 0.85f;     // cosine between the arm and the trunk
constexpr float kBelowHead = 0.045f;  // of the body's size
constexpr float kMinRise = 0.04f;

std::optional<Curve> raised(const Solid& solid, const Curve& arm, const Vec3& headward, const Vec3& head) {
  const float clear = 0.25f * arm.length();  // past the bend into the body
  const Vec3 from = arm.at(clear);
  const Vec3 along = arm.direction(0.6f * arm.length(), clear);
  if (along.dot(headward) < kMinHang) return std::nullopt;

  const Vec3 top = solid.exitPoint(from, along);
  const float underSkin = (top - from).norm() - 1.3f * solid.depthAt(from);
  const float underHead = ((head - from).dot(headward) - kBelowHead * solid.size) / along.dot(headward);
  const Vec3 shoulder = from + std::min(underSkin, underHead) * along;
  const auto offSpine = [&](const Vec3& point) { return (point - head).cross(headward).norm(); };
  if ((shoulder - arm.start()).dot(headward) < kMinRise * solid.size ||
      offSpine(shoulder) < 0.6f * offSpine(arm.start()))
    return std::nullopt;
  return arm.part(clear, arm.length()).startingFrom(shoulder);
}

}  // namespace

void raiseShoulders(const Solid& solid, const BodyFrameGuess& bodyFrame, float head, MedialBody& anatomy) {
  for (size_t index = 0; index < anatomy.limbs.size(); ++index) {
    Limb& limb = anatomy.limbs[index];
    if (bodyFrame.isLeg[index] || limb.twin < 0 || limb.carrier >= 0) continue;
    if (limb.isMirrorImage) {
      limb.curve = anatomy.limbs[limb.twin].curve.mirrored();
    } else if (const float arc = attachment(anatomy, limb); arc < head) {
      limb.curve = raised(solid, limb.curve, anatomy.trunk.direction(arc, head), anatomy.trunk.at(head))
                       .value_or(limb.curve);
    }
  }
}

}  // namespace marrow
