#include "skeleton/recognise.h"

#include "skeleton/extra_chains.h"
#include "skeleton/hands.h"
#include "skeleton/orientation.h"
#include "skeleton/roll.h"
#include "skeleton/settle.h"

namespace marrow {
namespace {

constexpr float kSureArrow = 0.5f;
constexpr float kMostYaw = 0.97f;     // the cosine of what the fine pass takes in its stride
constexpr float kFairDoubt = 0.045f;  // of the body's size: the mean doubt that halves the confidence
constexpr float kObjectConfidence = 0.15f;

void setStance(const Solid& solid, const Eigen::Matrix3f& stance, FittedSkeleton& fitted) {
  fitted.stance = solid.proxy.frame.axes * stance;
  fitted.up = nearestAxis(fitted.stance.col(1));
  fitted.front = nearestAxis(fitted.stance.col(2), fitted.up);
}

float sureness(const Orientation& seen, const FitHints& hints) {
  const float least = std::min(hints.up ? 1 : seen.up.norm(), hints.front ? 1 : seen.front.norm());
  return std::min(1.0f, 0.4f + 0.7f * least);
}

bool isHumanoid(const Orientation& seen, const FitHints& hints) {
  return hints.humanoid.value_or(seen.humanoid > 0.5f);
}

void noteObject(const Orientation& seen, FittedSkeleton& fitted) {
  if (seen.object < 0.5f || fitted.confidence <= kObjectConfidence) return;
  fitted.confidence = kObjectConfidence;
  fitted.warnings.emplace_back(
      "This may not be a character: it looks like an object. Check its joints before you use them.");
}

FittedSkeleton fitCreature(const Solid& solid, const Orientation& seen, FitHints hints) {
  const Eigen::Matrix3f& toModel = solid.proxy.frame.axes;
  hints.humanoid = false;
  hints.likelyUp = (1 - seen.object) * toModel * seen.up;
  hints.likelyFront = (1 - seen.object) * toModel * seen.front;
  FittedSkeleton fitted = fitSkeleton(solid, hints);
  // That fit knows only the model's axes. A body turned between them stands as the network sees it.
  hints.up = fitted.up;
  const bool agrees = hints.likelyFront.dot(fitted.front) > kSureArrow;
  const Vec3 front = agrees ? seen.front : Vec3(toModel.transpose() * fitted.front);
  fitted.stance = toModel * settleStance(solid, seen.up, front, hints);
  noteObject(seen, fitted);
  return fitted;
}

FittedSkeleton describeHumanoid(const Solid& solid, const Orientation& seen, const Eigen::Matrix3f& stance,
                                const FitHints& hints) {
  FittedSkeleton fitted;
  fitted.humanoid = true;
  fitted.plan = "biped";
  setStance(solid, stance, fitted);
  fitted.confidence = (hints.humanoid ? 1 : seen.humanoid) * sureness(seen, hints);
  noteObject(seen, fitted);
  noteGaps(solid, fitted);
  return fitted;
}

// The paper's canonical frame: the front is at right angles to the line from thigh to thigh.
Vec3 frontOf(const Landmarks& landmarks, const Vec3& up) {
  const Vec3 leftward = landmarks["LeftUpLeg"].position - landmarks["RightUpLeg"].position;
  return (leftward.cross(up).normalized() + landmarks["Hips"].facing).normalized();
}

Skeleton assemble(const Landmarks& landmarks, const std::vector<Eigen::Quaternionf>& rotations,
                  const std::vector<int>& spare) {
  Skeleton skeleton;
  std::vector<int> slots;
  for (const StandardBone& bone : standardBones()) {
    const size_t index = slots.size();
    slots.push_back(static_cast<int>(skeleton.size()));
    if (std::ranges::count(spare, index) > 0) continue;
    skeleton.push_back({bone.name, bone.parent < 0 ? -1 : slots[bone.parent], landmarks.bones[index].position,
                        rotations[index], !bone.isTip});
  }
  return skeleton;
}

float meanDoubt(const Landmarks& landmarks) {
  float sum = 0;
  for (const std::string& side : sides()) {
    for (const char* name : {"Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot"})
      sum += landmarks[side + name].doubt;
  }
  return sum / 12;
}

}  // namespace

FittedSkeleton describeBody(const Solid& solid, const BodyCloud& body, const FitHints& hints,
                            const RunNetwork& run) {
  const Orientation seen = findOrientation(body, run);
  if (!isHumanoid(seen, hints)) return fitCreature(solid, seen, hints);
  return describeHumanoid(solid, seen, settleStance(solid, seen.up, seen.front, hints), hints);
}

FittedSkeleton recogniseSkeleton(const Solid& solid, const BodyCloud& body, const FitHints& hints,
                                 const RunNetwork& run) {
  const Orientation seen = findOrientation(body, run);
  if (!isHumanoid(seen, hints)) return fitCreature(solid, seen, hints);

  Eigen::Matrix3f stance = settleStance(solid, seen.up, seen.front, hints);
  Landmarks landmarks = findLandmarks(body, stance, run);
  if (const Vec3 front = frontOf(landmarks, stance.col(1)); front.dot(stance.col(2)) < kMostYaw) {
    landmarks = findLandmarks(body, boneRotation(stance.col(1), front).toRotationMatrix(), run);
    stance = settleStance(solid, stance.col(1), frontOf(landmarks, stance.col(1)), hints);
  }
  const int shown = findFingers(solid, landmarks, run);
  settleLandmarks(solid, stance, landmarks);

  FittedSkeleton fitted = describeHumanoid(solid, seen, stance, hints);
  fitted.isStandard = true;
  fitted.confidence /= 1 + std::pow(meanDoubt(landmarks) / (kFairDoubt * solid.size), 3.0f);
  std::vector<int> spare;
  for (const std::string& side : sides())
    std::ranges::copy(mergeFingers(landmarks, side, hints.fingers.value_or(shown)),
                      std::back_inserter(spare));
  fitted.skeleton = assemble(landmarks, findBoneRotations(stance, landmarks), spare);
  addExtraChains(solid, body, landmarks, stance, fitted.skeleton);
  const Frame& frame = solid.proxy.frame;
  for (Joint& joint : fitted.skeleton) {
    joint.position = frame.leave(joint.position);
    joint.rotation = (Eigen::Quaternionf(frame.axes) * joint.rotation).normalized();
  }
  return fitted;
}

}  // namespace marrow
