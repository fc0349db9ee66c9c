#include "accessories/sockets.h"

#include "anatomy/accessory_names.h"
#include "pose/limbs.h"

namespace marrow {

void addSockets(const Solid& solid, const Eigen::Matrix3f& bodyFrame, Skeleton& skeleton) {
  constexpr float palm = 0.3f;  // of the forearm, beyond the wrist
  const BodyParts parts = findBodyParts(skeleton, bodyFrame);
  const Frame& frame = solid.proxy.frame;
  const auto addOnSurface = [&](const char* name, int parent, const Vec3& outward) {
    const Vec3 exit =
        solid.exitPoint(frame.enter(skeleton[parent].position), frame.axes.transpose() * outward);
    skeleton.push_back({std::string(kSocketStem) + name, parent, frame.leave(exit),
                        Eigen::Quaternionf(bodyFrame).normalized(), false});
  };
  for (const LimbChain& limb : parts.limbs) {
    if (limb.kind != LimbKind::Arm || !limb.isJointed()) continue;
    const Joint hand = skeleton[limb.joints[limb.end]];
    const float forearm = (hand.position - skeleton[hand.parent].position).norm();
    skeleton.push_back({std::string(kSocketStem) + (limb.side == Side::Right ? "hand_R" : "hand_L"),
                        limb.joints[limb.end], hand.position + hand.rotation * Vec3(0, palm * forearm, 0),
                        hand.rotation, false});
  }
  const Trunk& trunk = parts.trunk;
  if (trunk.head >= 0) addOnSurface("head", trunk.head, bodyFrame.col(1));
  if (parts.humanoid && !trunk.spine.empty()) {
    addOnSurface("back", trunk.spine.back(), -bodyFrame.col(2));
  } else {
    addOnSurface("back", trunk.spine.empty() ? trunk.hips : trunk.spine[trunk.spine.size() / 2],
                 bodyFrame.col(1));
  }
}

}  // namespace marrow
