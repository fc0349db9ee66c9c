#include "accessories/soles.h"

#include "anatomy/subskeleton.h"
#include "pose/curves.h"
#include "skin/vertex_weights.h"

namespace marrow {
namespace {

// Of a vertex's weight, on the foot: the other legs fade between these.
constexpr float kHem = 0.4f;
constexpr float kSole = 0.8f;
// Chances.
constexpr float kLeastCloth = 0.1f;
constexpr float kSureCloth = 0.6f;

// By joint.
struct Legs {
  std::vector<int> legOf;  // the leg's first joint, or -1
  std::vector<bool> isFoot;
};

Legs findLegs(const Skeleton& skeleton, const BodyParts& parts) {
  std::vector<int> legOf(skeleton.size(), -1);
  std::vector<bool> isFoot(skeleton.size());
  for (const LimbChain& limb : parts.limbs) {
    if (limb.kind != LimbKind::Leg) continue;
    const std::vector<bool> leg = flagBelow(skeleton, limb.joints[limb.upper]);
    const std::vector<bool> foot = flagBelow(skeleton, limb.joints[limb.end]);
    for (size_t joint = 0; joint < skeleton.size(); ++joint) {
      if (leg[joint]) legOf[joint] = limb.joints[0];
      if (foot[joint]) isFoot[joint] = true;
    }
  }
  return {std::move(legOf), std::move(isFoot)};
}

}  // namespace

void liftHems(const LabelledMesh& labelled, const Skeleton& skeleton, const BodyParts& parts,
              Weights& weights) {
  const std::vector<float> cloth = labelled.chancesOf({SurfaceLabel::kCloth});
  const std::vector<bool> isFoot = findLegs(skeleton, parts).isFoot;
  const std::vector<uint32_t>& standIns = labelled.solid.proxy.vertexOf;
  InfluenceMean mean;
  for (size_t vertex = 0; vertex < standIns.size(); ++vertex) {
    const float lifted = ease(cloth[standIns[vertex]], kLeastCloth, kSureCloth);
    if (lifted == 0) continue;
    const Influences own = influencesOf(weights, vertex);
    if (shareOf(own, isFoot) == 0) continue;
    for (const auto& [joint, amount] : own.all()) {
      int shin = joint;
      while (isFoot[shin] && skeleton[shin].parent >= 0) shin = skeleton[shin].parent;
      mean.add(joint, (1 - lifted) * amount);
      mean.add(shin, lifted * amount);
    }
    setInfluences(weights, vertex, mean.take());
  }
}

void freeSoles(const Skeleton& skeleton, const BodyParts& parts, Weights& weights) {
  const auto [legOf, isFoot] = findLegs(skeleton, parts);
  InfluenceMean mean;
  for (size_t vertex = 0; vertex < vertexCount(weights); ++vertex) {
    const int strongest = weights.joints[vertex * weights.influences];
    if (!isFoot[strongest]) continue;
    const Influences own = influencesOf(weights, vertex);
    const auto isStray = [&](int joint) { return legOf[joint] >= 0 && legOf[joint] != legOf[strongest]; };
    if (std::ranges::none_of(own.all(), isStray, &Influence::joint)) continue;
    float onFoot = 0;
    for (const auto& [joint, amount] : own.all()) onFoot += isFoot[joint] && !isStray(joint) ? amount : 0;
    for (const auto& [joint, amount] : own.all())
      mean.add(joint, isStray(joint) ? amount * ease(onFoot, kSole, kHem) : amount);
    setInfluences(weights, vertex, mean.take());
  }
}

}  // namespace marrow
