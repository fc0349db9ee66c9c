#include "skeleton/fit.h"

#include <algorithm>

#include "skeleton/bone_axes.h"
#include "skeleton/medial/assemble.h"
#include "skeleton/medial/shoulders.h"

namespace marrow {
namespace {

constexpr float kSheetShare = 0.7f;  // of the voxels on the outside; a fish or a snake has under half
constexpr float kWideGap = 0.1f;     // of the body's size

std::string planOf(std::ptrdiff_t legs) {
  if (legs == 0) return "legless";
  if (legs <= 2) return "biped";
  return legs <= 4 ? "quadruped" : "multiped";
}

bool hasArms(const Solid& solid, const MedialBody& anatomy, const BodyFrameGuess& bodyFrame,
             const Spine& spine) {
  for (size_t index = 0; index < anatomy.limbs.size(); ++index) {
    const Limb& limb = anatomy.limbs[index];
    if (bodyFrame.isLeg[index] || limb.carrier >= 0 || limb.curve.length() < 0.15f * solid.size) continue;
    if (const float arc = attachment(anatomy, limb); arc > spine.hips && arc < spine.head.value_or(0))
      return true;
  }
  return false;
}

// A rough grade of how much the shape looked like a body. It is not a probability.
void judge(const Solid& solid, const MedialBody& anatomy, FittedSkeleton& fitted) {
  float paired = 0;
  float all = 0;
  for (const Limb& limb : anatomy.limbs) {
    all += limb.volume;
    if (limb.twin >= 0) paired += limb.volume;
  }
  fitted.confidence = 0.3f + (solid.mirrored ? 0.2f : 0) + (fitted.plan != "legless" ? 0.15f : 0) +
                      0.2f * paired / (all + 1e-6f);
  const auto outside = std::ranges::count_if(solid.depth, [](float depth) { return depth < 1; });
  const bool isFlat = fitted.plan == "legless" &&
                      static_cast<float>(outside) > kSheetShare * static_cast<float>(solid.depth.size());
  const bool isSerpent = all < 0.1f && anatomy.trunk.length() > 8 * meanRadius(solid, anatomy.trunk);
  if (isFlat || (paired == 0 && !isSerpent)) {
    fitted.confidence = 0.15f;
    fitted.notices.push_back({"NOT_A_CHARACTER", {{"reason", isFlat ? "flat" : "limbless"}}});
  }
  noteGaps(solid, fitted);
}

}  // namespace

void noteGaps(const Solid& solid, FittedSkeleton& fitted) {
  if (solid.widestGap > kWideGap * solid.size) {
    fitted.confidence /= 2;
    fitted.notices.push_back({"PARTS_FAR_APART"});
  }
}

FittedSkeleton fitSkeleton(const Solid& solid, const FitHints& hints) {
  MedialBody anatomy = findAnatomy(solid);
  const BodyFrameGuess bodyFrame = guessBodyFrame(solid, anatomy, hints);
  if (bodyFrame.headAtStart) anatomy.trunk = anatomy.trunk.reversed();
  Spine spine = placeSpine(solid, anatomy, bodyFrame);
  if (bodyFrame.isUpright && spine.head) {
    raiseShoulders(solid, bodyFrame, *spine.head, anatomy);
    spine = placeSpine(solid, anatomy, bodyFrame);
  }

  const Frame& frame = solid.proxy.frame;
  FittedSkeleton fitted;
  fitted.plan = planOf(std::ranges::count(bodyFrame.isLeg, true));
  fitted.humanoid = hints.humanoid.value_or(bodyFrame.isUpright && fitted.plan == "biped" &&
                                            hasArms(solid, anatomy, bodyFrame, spine));
  fitted.up = (frame.axes * bodyFrame.up).array().round();
  fitted.front = (frame.axes * bodyFrame.front).array().round();
  const Vec3 up = frame.axes * bodyFrame.up;
  const Vec3 front = frame.axes * bodyFrame.front;
  fitted.bodyFrame << up.cross(front), up, front;
  fitted.skeleton = assembleSkeleton(solid, anatomy, bodyFrame, spine, fitted.humanoid);
  for (Joint& joint : fitted.skeleton) joint.position = frame.leave(joint.position);
  alignBoneAxes(fitted.skeleton, fitted.up, fitted.front);
  judge(solid, anatomy, fitted);
  return fitted;
}

}  // namespace marrow
