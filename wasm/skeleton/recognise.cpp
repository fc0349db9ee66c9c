#include "skeleton/recognise.h"

#include "skeleton/extra_chains.h"
#include "skeleton/hands.h"
#include "skeleton/orientation.h"
#include "skeleton/roll.h"
#include "skeleton/settle.h"

namespace marrow {
namespace {

constexpr float kSureArrow = 0.5f;
constexpr float kMaxYaw =
    0.97f;  // the cosine of the largest error in orientation that the fine pass tolerates
constexpr float kFairUncertainty =
    0.03f;                           // of the body's size: the mean uncertainty that halves the confidence
constexpr float kMinChance = 0.08f;  // of a humanoid, for the fine pass to be asked
constexpr float kEvenUncertainty =
    0.07f;  // in the cloud's units: the mean uncertainty at which the fine pass leaves that chance unchanged
constexpr float kSureFront = 0.6f;  // below it, the fine pass also tries the body facing backward
constexpr float kUncertaintyToFlip = 0.88f;
constexpr float kUncertaintyPower = 5;
constexpr float kMinObject = 0.45f;
constexpr float kObjectConfidence = 0.15f;

float sureness(const Orientation& seen, const FitHints& hints) {
  const float least = std::min(hints.up ? 1 : seen.up.norm(), hints.front ? 1 : seen.front.norm());
  return std::min(1.0f, 0.4f + 0.7f * least);
}

void noteObject(const Orientation& seen, FittedSkeleton& fitted) {
  if (seen.object < kMinObject || fitted.confidence <= kObjectConfidence) return;
  fitted.confidence = kObjectConfidence;
  fitted.notices.push_back({"NOT_A_CHARACTER", {{"reason", "object"}}});
}

FittedSkeleton fitCreature(const Solid& solid, const Orientation& seen, FitHints hints) {
  const Eigen::Matrix3f& toModel = solid.proxy.frame.axes;
  hints.humanoid = false;
  hints.likelyUp = (1 - seen.object) * toModel * seen.up;
  hints.likelyFront = (1 - seen.object) * toModel * seen.front;
  FittedSkeleton fitted = fitSkeleton(solid, hints);
  // The geometric fit considers only the model's axes. A body rotated between them takes the network's frame.
  hints.up = fitted.up;
  const bool agrees = hints.likelyFront.dot(fitted.front) > kSureArrow;
  const Vec3 front = agrees ? seen.front : Vec3(toModel.transpose() * fitted.front);
  fitted.bodyFrame = toModel * settleBodyFrame(solid, seen.up, front, hints);
  noteObject(seen, fitted);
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

float meanUncertainty(const Landmarks& landmarks) {
  float sum = 0;
  for (const std::string& side : sides()) {
    for (const char* name : {"Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot"})
      sum += landmarks[side + name].uncertainty;
  }
  return sum / 12;
}

struct Humanoid {
  Eigen::Matrix3f bodyFrame;
  Landmarks landmarks;
  float chance = 1;
};

// The fine pass also checks the class: on a body that is no humanoid, every joint's uncertainty is high.
Task<std::optional<Humanoid>> findHumanoid(const Solid& solid, const Cloud& body, const Orientation& seen,
                                           const FitHints& hints, Inference& inference) {
  if (!hints.humanoid.value_or(seen.humanoid > kMinChance)) co_return std::nullopt;
  Eigen::Matrix3f bodyFrame = settleBodyFrame(solid, seen.up, seen.front, hints);
  Landmarks landmarks = co_await findLandmarks(body, bodyFrame, inference);
  if (!hints.front && seen.front.norm() < kSureFront) {
    const Eigen::Matrix3f about = bodyFrame * Vec3(-1, 1, -1).asDiagonal();
    Landmarks other = co_await findLandmarks(body, about, inference);
    if (meanUncertainty(other) < kUncertaintyToFlip * meanUncertainty(landmarks)) {
      bodyFrame = about;
      landmarks = std::move(other);
    }
  }
  if (const Vec3 front = frontOf(landmarks, bodyFrame.col(1)); front.dot(bodyFrame.col(2)) < kMaxYaw) {
    landmarks =
        co_await findLandmarks(body, boneRotation(bodyFrame.col(1), front).toRotationMatrix(), inference);
    bodyFrame = settleBodyFrame(solid, bodyFrame.col(1), frontOf(landmarks, bodyFrame.col(1)), hints);
  }
  const float against =
      (1 - seen.humanoid) *
      std::pow(meanUncertainty(landmarks) / (kEvenUncertainty * body.frame.unit), kUncertaintyPower);
  const float chance = hints.humanoid ? 1 : seen.humanoid / (seen.humanoid + against);
  if (chance < 0.5f) co_return std::nullopt;
  co_return Humanoid{bodyFrame, std::move(landmarks), chance};
}

FittedSkeleton describe(const Solid& solid, const Orientation& seen, const Humanoid& humanoid,
                        const FitHints& hints) {
  FittedSkeleton fitted;
  fitted.humanoid = true;
  fitted.plan = "biped";
  fitted.bodyFrame = solid.proxy.frame.axes * humanoid.bodyFrame;
  fitted.up = nearestAxis(fitted.bodyFrame.col(1));
  fitted.front = nearestAxis(fitted.bodyFrame.col(2), fitted.up);
  fitted.confidence =
      humanoid.chance * sureness(seen, hints) /
      (1 + std::pow(meanUncertainty(humanoid.landmarks) / (kFairUncertainty * solid.size), 3.0f));
  if (hints.humanoid) noteObject(seen, fitted);
  if (seen.humanoid < kMinChance && fitted.notices.empty()) fitted.notices.push_back({"NOT_A_HUMANOID"});
  noteGaps(solid, fitted);
  return fitted;
}

}  // namespace

Task<FittedSkeleton> describeBody(const Solid& solid, const BodyCloud& body, const FitHints& hints,
                                  Inference& inference) {
  const Orientation seen = co_await findOrientation(body, inference);
  const std::optional<Humanoid> humanoid = co_await findHumanoid(solid, body, seen, hints, inference);
  co_return humanoid ? describe(solid, seen, *humanoid, hints) : fitCreature(solid, seen, hints);
}

Task<FittedSkeleton> recogniseSkeleton(const Solid& solid, const BodyCloud& body, const FitHints& hints,
                                       Inference& inference) {
  const Orientation seen = co_await findOrientation(body, inference);
  std::optional<Humanoid> humanoid = co_await findHumanoid(solid, body, seen, hints, inference);
  if (!humanoid) co_return fitCreature(solid, seen, hints);
  FittedSkeleton fitted = describe(solid, seen, *humanoid, hints);
  fitted.isStandard = true;

  const Eigen::Matrix3f& bodyFrame = humanoid->bodyFrame;
  Landmarks& landmarks = humanoid->landmarks;
  const int shown = co_await findFingers(solid, landmarks, inference);
  settleLandmarks(solid, bodyFrame, landmarks);
  std::vector<int> spare;
  for (const std::string& side : sides())
    std::ranges::copy(mergeFingers(landmarks, side, hints.fingers.value_or(shown)),
                      std::back_inserter(spare));
  fitted.skeleton = assemble(landmarks, findBoneRotations(bodyFrame, landmarks), spare);
  addExtraChains(solid, body, landmarks, bodyFrame, fitted.skeleton);
  const Frame& frame = solid.proxy.frame;
  for (Joint& joint : fitted.skeleton) {
    joint.position = frame.leave(joint.position);
    joint.rotation = (Eigen::Quaternionf(frame.axes) * joint.rotation).normalized();
  }
  co_return fitted;
}

}  // namespace marrow
