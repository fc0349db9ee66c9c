#include "pipeline/readiness/readiness.h"

#include "anatomy/accessory_names.h"
#include "anatomy/subskeleton.h"
#include "geometry/measures.h"
#include "pipeline/readiness/weights.h"
#include "pose/limbs.h"
#include "skin/transfer.h"
#include "skin/vertex_weights.h"

namespace marrow {
namespace {

constexpr float kSlightDoubt = 0.003f;  // a chance or a share, below which less makes no difference
constexpr float kTypicalUncertainty = 0.025f;
constexpr float kVisibleWeb = 0.03f;

float logOf(float share) {
  return std::log(std::max(share, 0.0f) + kSlightDoubt);
}

Verdict judge(std::span<const Sign> signs, float bias, std::span<const SignWeight> weights) {
  Verdict verdict;
  float against = -bias;
  float most = std::numeric_limits<float>::lowest();
  for (size_t index = 0; index < weights.size(); ++index) {
    const auto& [doubt, value] = signs[index];
    const float own = weights[index].weight * (value - weights[index].usual);
    against += own;
    if (doubt && own > most) std::tie(most, verdict.doubt) = std::pair(own, *doubt);
  }
  verdict.chance = 1 / (1 + std::exp(against));
  return verdict;
}

// By joint: whether a limb of this kind and side has it.
std::vector<bool> jointsOf(const Skeleton& skeleton, const BodyParts& parts, LimbKind kind, Side side) {
  std::vector<bool> flags(skeleton.size());
  for (const LimbChain& limb : parts.limbs) {
    if (limb.kind != kind || limb.side != side) continue;
    const std::vector<bool> isBelow = flagBelow(skeleton, limb.joints[0]);
    for (size_t joint = 0; joint < flags.size(); ++joint) flags[joint] = flags[joint] || isBelow[joint];
  }
  return flags;
}

}  // namespace

Tensor valuesOf(std::span<const Sign> signs) {
  Tensor tensor{{static_cast<int>(signs.size())}, {}};
  for (const Sign& sign : signs) tensor.values.push_back(sign.value);
  return tensor;
}

std::vector<Sign> signsOfSkeleton(const FittedSkeleton& fit, const Certainty& certainty) {
  const float joints = std::log((certainty.uncertainty + 1e-3f) / kTypicalUncertainty);
  return {{Doubt::Orientation, logOf(1 - certainty.orientation)},
          {Doubt::Body, logOf(1 - certainty.body)},
          {Doubt::Limbs, logOf(1 - certainty.limbs)},
          {Doubt::Joints, fit.humanoid ? joints : 0},
          {Doubt::Joints, fit.isAnimal ? joints : 0},
          {Doubt::Parts, logOf(1 - certainty.labels)},
          {std::nullopt, fit.humanoid ? 1.0f : 0.0f},
          {std::nullopt, fit.isAnimal ? 1.0f : 0.0f}};
}

void compareWithLabels(const LabelledMesh& labelled, const Skeleton& skeleton,
                       const Eigen::Matrix3f& bodyFrame, const Weights& weights, SkinFindings& findings) {
  using enum SurfaceLabel;
  const Proxy& proxy = labelled.solid.proxy;
  const std::vector<Influences> onProxy = gatherWeights(proxy, weights);
  const std::vector<float> areas = vertexAreas(proxy.mesh);
  const float whole = surfaceArea(proxy.mesh);
  const auto missed = [&](std::initializer_list<SurfaceLabel> labels, const std::vector<bool>& joints) {
    const std::vector<float> chances = labelled.chancesOf(labels);
    float area = 0;
    for (size_t vertex = 0; vertex < areas.size(); ++vertex)
      area += areas[vertex] * std::max(chances[vertex] - shareOf(onProxy[vertex], joints), 0.0f);
    return area / whole;
  };
  const BodyParts parts = findBodyParts(skeleton, bodyFrame);
  const auto of = [&](LimbKind kind, Side side) { return jointsOf(skeleton, parts, kind, side); };
  findings.strays = missed({kLeftArm}, of(LimbKind::Arm, Side::Left)) +
                    missed({kRightArm}, of(LimbKind::Arm, Side::Right)) +
                    missed({kLeftLeg, kLeftForeleg}, of(LimbKind::Leg, Side::Left)) +
                    missed({kRightLeg, kRightForeleg}, of(LimbKind::Leg, Side::Right));
  std::vector<bool> isProp;
  isProp.reserve(skeleton.size());
  for (const Joint& joint : skeleton) isProp.push_back(joint.name.starts_with(kPropStem));
  findings.props = missed({kLeftProp, kRightProp}, isProp);
  findings.base = missed({kBase}, std::vector<bool>(skeleton.size()));
}

std::vector<Sign> signsOfSkin(const SkinFindings& findings, bool isHumanoid) {
  return {{Doubt::Stretch, logOf(findings.webbing)},
          {Doubt::Stretch, std::min(findings.webbing / kVisibleWeb, 3.0f)},
          {Doubt::Stretch, std::sqrt(-std::log(std::clamp(findings.quality, 1e-4f, 1.0f)))},
          {Doubt::Parts, logOf(findings.strays)},
          {Doubt::Prop, logOf(findings.props)},
          {Doubt::Base, logOf(findings.base)},
          {std::nullopt, isHumanoid ? 1.0f : 0.0f}};
}

Verdict judgeSkeleton(std::span<const Sign> signs) {
  return judge(signs, kSkeletonBias, kSkeletonWeights);
}

Verdict judgeSkin(std::span<const Sign> signs) {
  return judge(signs, kSkinBias, kSkinWeights);
}

}  // namespace marrow
