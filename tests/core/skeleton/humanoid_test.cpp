#include <doctest/doctest.h>

#include <numbers>

#include "skeleton/extra_chains.h"
#include "skeleton/hands.h"
#include "skeleton/recognise.h"
#include "skeleton/roll.h"
#include "skeleton/settle.h"
#include "support/bodies.h"
#include "support/inference.h"
#include "support/soundness.h"

namespace marrow::test {
namespace {

constexpr float kRightAngle = std::numbers::pi_v<float> / 2;

// A T-pose with bones of unit length.
Landmarks tPose() {
  Landmarks landmarks;
  for (const StandardBone& bone : standardBones()) {
    Vec3 position = Vec3::Zero();
    if (bone.parent >= 0)
      position = landmarks.bones[bone.parent].position + standardBones()[bone.parent].along;
    landmarks.bones.push_back({position, bone.facing, 1});
  }
  return landmarks;
}

// Rotates the standard bones from `first` to `last` about the first's joint.
void rotate(Landmarks& landmarks, const std::string& first, const std::string& last,
            const Eigen::AngleAxisf& by) {
  const Vec3 pivot = landmarks[first].position;
  for (int bone = findStandardBone(first); bone <= findStandardBone(last); ++bone) {
    Landmark& own = landmarks.bones[bone];
    own = {pivot + by * (own.position - pivot), by * own.facing, own.uncertainty};
  }
}

Vec3 axisOf(const Landmarks& landmarks, const std::string& name, int axis) {
  return findBoneRotations(Eigen::Matrix3f::Identity(), landmarks)[findStandardBone(name)] * Vec3::Unit(axis);
}

// The joints of `person()`, in voxels.
Landmarks personLandmarks(const Solid& solid) {
  Landmarks landmarks = tPose();
  const auto put = [&](const std::string& name, const Vec3& point) {
    for (int bone = findStandardBone("Left" + name);
         standardBones()[bone].name.find("Left") != std::string::npos; ++bone) {
      landmarks.bones[bone].position = solid.proxy.frame.enter(point);
      landmarks.bones[standardBones()[bone].twin].position = solid.proxy.frame.enter(reflected(point));
    }
  };
  const LimbJoints arm = outstretchedArm();
  const LimbJoints leg = standingLeg();
  for (const auto& [name, point] :
       std::initializer_list<std::pair<const char*, Vec3>>{{"Shoulder", arm.root},
                                                           {"ForeArm", arm.middle},
                                                           {"Hand", arm.last},
                                                           {"HandThumb1", arm.tip},
                                                           {"UpLeg", leg.root},
                                                           {"Leg", (leg.root + leg.last) / 2},
                                                           {"Foot", leg.last},
                                                           {"ToeBase", leg.tip}})
    put(name, point);
  for (Landmark& bone : landmarks.bones) bone.uncertainty = 3;
  return landmarks;
}

// A network whose outputs have the right shapes and arbitrary values.
RunNetwork babbling(std::mt19937& random) {
  return [&random](const std::string& model, const Tensors& inputs) {
    for (const auto& [name, tensor] : inputs)
      REQUIRE(std::ranges::all_of(tensor.values, [](float value) { return std::isfinite(value); }));
    const int batch = inputs.at("patches").shape[0];
    const auto noise = [&](int items, int width, float low) {
      Tensor tensor{{batch, items, width}, std::vector<float>(static_cast<size_t>(batch) * items * width)};
      for (float& value : tensor.values) value = std::uniform_real_distribution(low, 1.0f)(random);
      return tensor;
    };
    const int joints = model == "body" ? 27 : 21;
    return Tensors{{"axes", noise(2, 9, -1)},
                   {"kinds", noise(kBodyClasses, 1, 0)},
                   {"labels", noise(kBodyPatches * kPatchPoints, kSurfaceLabels, 0)},
                   {"joints", noise(joints, 3, -1)},
                   {"facings", noise(joints, 3, -1)},
                   {"uncertainties", noise(joints, 1, 0)},
                   {"parts", noise(kLandmarkPatches, 5, -0.5f)},
                   {"digits", noise(6, 1, 0)}};
  };
}

}  // namespace

TEST_CASE("the standard skeleton has 52 bones and 13 tips, with Mixamo's axes in a T-pose") {
  CHECK(standardBones().size() == 65);
  CHECK(std::ranges::count(standardBones(), true, &StandardBone::isTip) == 13);
  const Landmarks landmarks = tPose();
  CHECK(axisOf(landmarks, "Spine1", 0).isApprox(Vec3::UnitX(), 1e-4f));
  CHECK(axisOf(landmarks, "LeftLeg", 0).isApprox(-Vec3::UnitX(), 1e-4f));
  CHECK(axisOf(landmarks, "LeftForeArm", 0).isApprox(-Vec3::UnitZ(), 1e-4f));
  CHECK(axisOf(landmarks, "RightForeArm", 0).isApprox(Vec3::UnitZ(), 1e-4f));
  CHECK(axisOf(landmarks, "RightHandRing2", 2).isApprox(-Vec3::UnitY(), 1e-4f));
  CHECK(axisOf(landmarks, "LeftToeBase", 2).isApprox(Vec3::UnitY(), 1e-4f));
}

TEST_CASE("a bone's roll follows a real twist, and not a slight one") {
  for (const auto& [radians, believed] : {std::pair(0.1f, 0.0f), std::pair(kRightAngle, kRightAngle)}) {
    Landmarks landmarks = tPose();
    rotate(landmarks, "LeftHand", "LeftHandPinky4", {radians, Vec3::UnitX()});
    const Vec3 palm = Eigen::AngleAxisf(believed, Vec3::UnitX()) * -Vec3::UnitY();
    CHECK(axisOf(landmarks, "LeftHand", 2).isApprox(palm, 1e-3f));
  }
}

TEST_CASE("a bent elbow shows the upper arm's roll where the network missed it") {
  Landmarks landmarks = tPose();
  rotate(landmarks, "LeftForeArm", "LeftHandPinky4", {-kRightAngle, Vec3::UnitY()});
  rotate(landmarks, "LeftArm", "LeftHandPinky4", {-1, Vec3::UnitX()});
  const Vec3 truth = landmarks["LeftArm"].facing;
  landmarks["LeftArm"].facing = -Vec3::UnitY();
  CHECK(axisOf(landmarks, "LeftArm", 2).isApprox(truth, 1e-3f));
}

TEST_CASE("fingers merge into any count, and keep the thumb from two up") {
  for (int digits = 0; digits <= 5; ++digits) {
    Landmarks landmarks = tPose();
    landmarks["LeftHandIndex1"].position.z() = 4;
    const std::vector<int> spare = mergeFingers(landmarks, "Left", digits);
    CHECK(spare.size() == 4 * (5 - digits));
    CHECK((std::ranges::count(spare, findStandardBone("LeftHandThumb1")) == 0) == (digits >= 2));
    if (digits == 2) CHECK(landmarks["LeftHandIndex1"].position.z() == doctest::Approx(1));
  }
}

TEST_CASE("settled joints are inside and mirrored, with knees forward and elbows back") {
  const Solid solid = buildSolid(person());
  const Eigen::Matrix3f bodyFrame = solid.proxy.frame.axes.transpose();
  Landmarks landmarks = personLandmarks(solid);
  for (Landmark& bone : landmarks.bones) bone.facing = bodyFrame * bone.facing;
  Vec3& wrist = landmarks["LeftHand"].position;
  wrist = solid.exitPoint(wrist, bodyFrame.col(1)) + bodyFrame.col(1);
  REQUIRE(solid.depthAt(wrist) == 0);

  settleLandmarks(solid, bodyFrame, landmarks);
  CHECK(solid.depthAt(wrist) > 1);
  CHECK(reflected(wrist).isApprox(landmarks["RightHand"].position));
  for (const std::string& side : sides()) {
    const auto forward = [&](const char* root, const char* hinge, const char* end) {
      const Vec3& point = landmarks[side + hinge].position;
      return (point - Segment{landmarks[side + root].position, landmarks[side + end].position}.nearest(point))
          .dot(bodyFrame.col(2));
    };
    CHECK(forward("UpLeg", "Leg", "Foot") > 0.3f);
    CHECK(forward("Arm", "ForeArm", "Hand") < -0.3f);
  }
}

TEST_CASE("what the network calls a tail becomes a chain from the hips") {
  Mesh mesh = person();
  const Vec3 seat(0, standingLeg().root.y(), 0);
  addCapsule(mesh, {seat, seat - 0.8f * Vec3::UnitZ()}, 0.04f);
  const Solid solid = buildSolid(mesh);
  const Cloud cloud = sampleBody(solid);
  Landmarks landmarks = tPose();
  landmarks["Head"].position = solid.proxy.frame.enter(seat + 0.6f * Vec3::UnitY());
  landmarks["HeadTop_End"].position = solid.proxy.frame.enter(seat + 0.8f * Vec3::UnitY());
  for (const Patch& patch : cloud.patches) {
    const bool isTail = solid.proxy.frame.leave(patch.points[0]).z() < -0.2f;
    landmarks.extras.emplace_back(ExtraChances::Zero())[static_cast<int>(Extra::kTail)] = isTail ? 1 : 0;
  }
  Skeleton skeleton{{"mixamorig:Hips", -1, solid.proxy.frame.enter(seat)}};
  addExtraChains(solid, cloud, landmarks, solid.proxy.frame.axes.transpose(), skeleton);
  expectSound(skeleton);
  REQUIRE(skeleton.size() >= 4);
  CHECK(skeleton[1].name == "tail_1");
  CHECK(solid.proxy.frame.leave(skeleton.back().position).z() < -0.7f);
}

TEST_CASE("the cascade gives a sound skeleton for any mesh, whatever the networks answer") {
  std::mt19937 random(5);
  for (int round = 0; round < 6; ++round) {
    const Solid solid =
        buildSolid(round < 2 ? person() : randomSoup(random), {.voxels = 8000, .seeksMirror = round < 3});
    FitHints hints;
    hints.humanoid = round != 1;
    Recogniser recogniser(std::make_shared<Solid>(solid));
    const std::vector<Hypothesis> hypotheses = complete(
        babbling(random), [&](Inference& inference) { return recogniser.hypotheses({}, inference); });
    const FittedSkeleton fitted = complete(babbling(random), [&](Inference& inference) {
      return recogniseSkeleton(solid, recogniser.cloud(), hypotheses, hints, true, inference);
    });
    expectSound(fitted.skeleton);
    CHECK(fitted.isStandard == (round != 1));
    CHECK(fitted.up.dot(fitted.front) == 0);
    CHECK(fitted.confidence >= 0);
    CHECK(fitted.confidence <= 1);
  }
}

}  // namespace marrow::test
