#include "skeleton/recognise.h"

#include "anatomy/joint_names.h"
#include "skeleton/animal.h"
#include "skeleton/extra_chains.h"
#include "skeleton/hands.h"
#include "skeleton/hanging_tail.h"
#include "skeleton/markers.h"
#include "skeleton/roll.h"
#include "skeleton/settle.h"

namespace marrow {
namespace {

constexpr float kMinChance = 0.08f;  // of a humanoid, for the body network to be asked
// In the cloud's units: the mean uncertainty at which the body network leaves the odds of a humanoid
// unchanged. It gives the least log-loss on held-out bodies, and follows the network's own scale.
constexpr float kEvenUncertainty = 0.04f;
constexpr float kUncertaintyPower = 4;
constexpr float kMinObject = 0.45f;
constexpr float kObjectConfidence = 0.15f;
constexpr size_t kMostReadings = 3;

void noteObject(const Hypothesis& seen, FittedSkeleton& fitted) {
  if (seen.chanceOf(BodyClass::kObject) < kMinObject) return;
  fitted.confidence = std::min(fitted.confidence, kObjectConfidence);
  if (std::ranges::count(fitted.notices, "NOT_A_CHARACTER", &Notice::code) == 0)
    fitted.notices.push_back({"NOT_A_CHARACTER", {{"reason", "object"}}});
}

void setBodyFrame(const Eigen::Matrix3f& frame, FittedSkeleton& fitted) {
  fitted.bodyFrame = frame;
  fitted.up = nearestAxis(frame.col(1));
  fitted.front = nearestAxis(frame.col(2), fitted.up);
}

FittedSkeleton fitCreature(const Solid& solid, const Hypothesis& seen, FitHints hints) {
  hints.humanoid = false;
  // The network has learned no axes for an object.
  const bool isObject = seen.chanceOf(BodyClass::kObject) > kMinObject;
  if (!isObject) {
    hints.up = nearestAxis(seen.frame.col(1));
    hints.front = nearestAxis(seen.frame.col(2), *hints.up);
  }
  FittedSkeleton fitted = fitSkeleton(solid, hints);
  if (!isObject) {
    setBodyFrame(seen.frame, fitted);
    if (fitted.notices.empty()) fitted.confidence = 1;
  }
  noteObject(seen, fitted);
  return fitted;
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

// One hypothesis, with the joints that the body network finds if it is of a humanoid.
struct Trial {
  const Hypothesis* seen = nullptr;
  std::optional<Landmarks> landmarks;
  float odds = 0;
};

// Each hypothesis is tried as a creature and as a humanoid, and the likeliest comes first. The body network
// is a second opinion: on a body that is no humanoid, or that faces another way, every joint's uncertainty is
// high.
Task<std::vector<Trial>> rankTrials(const Solid& solid, const Cloud& body,
                                    std::span<const Hypothesis> hypotheses, const FitHints& hints,
                                    Inference& inference) {
  std::vector<Trial> trials;
  for (const Hypothesis& seen : hypotheses) {
    const float humanoid =
        hints.humanoid ? static_cast<float>(*hints.humanoid) : seen.chanceOf(BodyClass::kHumanoid);
    const float prior = seen.chance + 1e-3f;
    if (humanoid < 1) trials.push_back({&seen, std::nullopt, prior * (1 - humanoid)});
    if (humanoid < kMinChance) continue;
    const Eigen::Matrix3f frame = solid.proxy.frame.axes.transpose() * seen.frame;
    Landmarks landmarks = co_await findLandmarks(body, seen.labels, frame, inference);
    const float fit = kEvenUncertainty * body.frame.unit / (meanUncertainty(landmarks) + 1e-3f);
    trials.push_back({&seen, std::move(landmarks), prior * humanoid * std::pow(fit, kUncertaintyPower)});
  }
  float total = 0;
  for (const Trial& trial : trials) total += trial.odds;
  for (Trial& trial : trials) trial.odds /= total;
  std::ranges::stable_sort(trials, std::greater(), &Trial::odds);
  co_return trials;
}

// A humanoid's joints without its fingers, in model space.
Skeleton sketch(const Solid& solid, const Landmarks& landmarks) {
  std::vector<int> fingers;
  for (int bone = 0; bone < std::ssize(standardBones()); ++bone) {
    if (readPartName(standardBones()[bone].name).part == Part::kFinger) fingers.push_back(bone);
  }
  Skeleton skeleton =
      assemble(landmarks, std::vector(standardBones().size(), Eigen::Quaternionf::Identity()), fingers);
  for (Joint& joint : skeleton) joint.position = solid.proxy.frame.leave(joint.position);
  return skeleton;
}

// Records how the first trial, which `fitted` is of, stands against the rest.
void weighUp(const Solid& solid, std::span<const Trial> trials, FittedSkeleton& fitted) {
  const Trial& best = trials[0];
  Certainty certainty = fitted.certainty.value_or(Certainty{});
  certainty.labels = best.seen->labels.colwise().maxCoeff().mean();
  for (Reading& reading : fitted.readings) reading.chance *= best.odds;
  for (const Trial& other : trials.subspan(1)) {
    if (other.seen != best.seen) certainty.orientation -= other.odds;
    if (other.landmarks.has_value() != fitted.humanoid) certainty.body -= other.odds;
    fitted.readings.push_back({other.landmarks.has_value(), other.seen->frame, std::nullopt,
                               other.landmarks ? sketch(solid, *other.landmarks) : Skeleton(), other.odds});
  }
  // Orientations that were never tried count too.
  certainty.orientation = std::min(certainty.orientation, (certainty.orientation + best.seen->chance) / 2);
  fitted.certainty = certainty;
  std::ranges::stable_sort(fitted.readings, std::greater(), &Reading::chance);
  fitted.readings.resize(std::min(fitted.readings.size(), kMostReadings));
}

FittedSkeleton describe(const Solid& solid, const Hypothesis& seen, const Landmarks& landmarks,
                        const FitHints& hints) {
  FittedSkeleton fitted;
  fitted.humanoid = true;
  fitted.plan = "biped";
  setBodyFrame(seen.frame, fitted);
  fitted.confidence = 1;
  fitted.certainty.emplace().uncertainty = meanUncertainty(landmarks) / solid.size;
  if (hints.humanoid) noteObject(seen, fitted);
  if (seen.chanceOf(BodyClass::kHumanoid) < kMinChance && fitted.notices.empty())
    fitted.notices.push_back({"NOT_A_HUMANOID"});
  noteGaps(solid, fitted);
  return fitted;
}

Task<FittedSkeleton> fitByAnatomy(const Solid& solid, const Cloud& body, const Hypothesis& seen,
                                  const FitHints& hints, bool needsJoints, Inference& inference) {
  const Anatomy anatomy = hints.plan ? anatomyOf(*hints.plan, readAnatomy(seen)) : readAnatomy(seen);
  const bool isBody = hints.plan || seen.chanceOf(BodyClass::kObject) < kMinObject;
  if (needsJoints && hints.votesAnimal && isBody && anatomy.legPairs > 0) {
    FittedSkeleton animal = co_await fitAnimal(solid, body, seen, hints.plan, inference);
    setBodyFrame(seen.frame, animal);
    noteGaps(solid, animal);
    co_return animal;
  }
  FittedSkeleton creature = fitCreature(solid, seen, hints);
  if (isBody) creature.anatomy = anatomy;
  if (isBody && !hints.plan && anatomy.legPairs == 0) {
    const float legless = creature.certainty.emplace().limbs = seen.chanceOf(BodyClass::kLegless);
    creature.readings.push_back(
        {false, seen.frame, planFor({likeliestLegPairs(seen), anatomy.hasWings}), {}, 1 - legless});
  }
  co_return creature;
}

}  // namespace

Task<FittedSkeleton> recogniseSkeleton(const Solid& solid, const Cloud& body,
                                       std::span<const Hypothesis> hypotheses, const FitHints& hints,
                                       bool needsJoints, Inference& inference) {
  std::vector<Trial> trials = co_await rankTrials(solid, body, hypotheses, hints, inference);
  Trial& best = trials[0];
  if (!best.landmarks) {
    FittedSkeleton creature = co_await fitByAnatomy(solid, body, *best.seen, hints, needsJoints, inference);
    weighUp(solid, trials, creature);
    co_return creature;
  }
  Landmarks& landmarks = *best.landmarks;
  FittedSkeleton fitted = describe(solid, *best.seen, landmarks, hints);
  weighUp(solid, trials, fitted);
  if (!needsJoints) co_return fitted;
  fitted.isStandard = true;

  const Eigen::Matrix3f bodyFrame = solid.proxy.frame.axes.transpose() * fitted.bodyFrame;
  const LabelField labels(body, best.seen->labels);
  if (hints.markers) followMarkers(solid, *hints.markers, fitted.bodyFrame, landmarks);
  const int shown = co_await findFingers(solid, labels, landmarks, inference);
  settleLandmarks(solid, bodyFrame, landmarks);
  std::vector<int> spare;
  for (const std::string& side : sides())
    std::ranges::copy(mergeFingers(landmarks, side, hints.fingers.value_or(shown)),
                      std::back_inserter(spare));
  fitted.skeleton = assemble(landmarks, findBoneRotations(bodyFrame, landmarks), spare);
  markHangingTail(solid, body, fitted.skeleton, bodyFrame, landmarks);
  addExtraChains(solid, body, landmarks, bodyFrame, fitted.skeleton);
  const Frame& frame = solid.proxy.frame;
  for (Joint& joint : fitted.skeleton) {
    joint.position = frame.leave(joint.position);
    joint.rotation = (Eigen::Quaternionf(frame.axes) * joint.rotation).normalized();
  }
  co_return fitted;
}

}  // namespace marrow
