#include "rig/finish.h"

#include <numbers>
#include <utility>

#include "pipeline/stages.h"
#include "pose/mannequin.h"
#include "pose/twist.h"
#include "support/soundness.h"

namespace marrow::test {
namespace {

using doctest::Approx;

FinishedRig finish(const Mannequin& body, const FinishOptions& options) {
  FinishedRig rig = finishRig(body.mesh, buildSolid(body.mesh), body.fit, body.weights, options);
  expectSound(rig.skeleton);
  expectSound(rig.weights, body.mesh, rig.skeleton);
  return rig;
}

FinishOptions resting(Rest rest) {
  FinishOptions options;
  options.rest = rest;
  return options;
}

// The largest distance between partners, once the first pair coincides.
float residuals(std::span<const Vec3> some, std::span<const Vec3> others) {
  float worst = 0;
  for (size_t at = 0; at < some.size(); ++at)
    worst = std::max(worst, (some[at] - some[0] - others[at] + others[0]).norm());
  return worst;
}

Box boundsOf(std::span<const Vec3> points) {
  Box box;
  for (const Vec3& point : points) box.extend(point);
  return box;
}

Eigen::Isometry3f askew() {
  return Eigen::Translation3f(4, -2, 7) * Eigen::AngleAxisf(2, Vec3(1, 2, 3).normalized());
}

RotationsByName anatomy() {
  return {{"Spine", {-6, 0, 0}},     {"Spine2", {8, 0, 0}},         {"Neck", {20, 0, 0}},
          {"LeftFoot", {15, 0, 0}},  {"LeftShoulder", {15, 0, 10}}, {"RightShoulder", {15, 0, -10}},
          {"RightFoot", {15, 0, 0}}, {"LeftHandIndex1", {0, 0, 6}}, {"LeftLeg", {-4, 0, 0}}};
}

TEST_CASE("finishing with no options moves nothing") {
  const Mannequin body = Mannequin().posed(crouch());
  CHECK(!finish(body, {}).move);
}

TEST_CASE("a crouch in any stance returns to the T that it came from") {
  const Mannequin upright = Mannequin().placed(askew());
  const FinishedRig rig = finish(upright.posed(crouch()), resting(Rest::T));
  CHECK(residuals(rig.positions, upright.mesh.positions) < 0.04f);
  for (const std::string name :
       {"LeftHand", "RightArm", "RightHandIndex2", "Head", "RightUpLeg", "LeftFoot"}) {
    CAPTURE(name);
    CHECK(jointNamed(rig.skeleton, name)
              .rotation.angularDistance(jointNamed(upright.fit.skeleton, name).rotation) < 0.03f);
  }
}

TEST_CASE("a body already in a T keeps its anatomy") {
  const Mannequin body(anatomy());
  const FinishedRig rig = finish(body, resting(Rest::T));
  CHECK(residuals(rig.positions, body.mesh.positions) < 1e-3f);
  CHECK((rig.positions[0] - body.mesh.positions[0]).norm() < 1e-3f);
}

TEST_CASE("a lifted foot is levelled by its sole, not by its bone") {
  const Mannequin body(anatomy());
  const FinishedRig rig = finish(body.posed(crouch()), resting(Rest::T));
  CHECK(jointNamed(rig.skeleton, "LeftFoot")
            .rotation.angularDistance(jointNamed(body.fit.skeleton, "LeftFoot").rotation) < 0.03f);
}

TEST_CASE("an A-pose lowers straight arms by 45 degrees, and the feet keep their level") {
  const Mannequin body = Mannequin().posed({{"LeftUpLeg", {50, 0, 0}}, {"RightUpLeg", {50, 0, 0}}});
  const FinishedRig rig = finish(body, resting(Rest::A));
  const Vec3 arm =
      jointNamed(rig.skeleton, "RightHandMiddle1").position - jointNamed(rig.skeleton, "RightArm").position;
  CHECK(arm.normalized().dot(Vec3(-1, -1, 0).normalized()) > 0.999f);
  CHECK(boundsOf(rig.positions).min().y() == Approx(boundsOf(body.mesh.positions).min().y()).epsilon(1e-4));
}

TEST_CASE("an extra chain is carried by the bone that it hangs from") {
  Mannequin body = Mannequin().posed({{"Head", {0, 90, 0}}});
  const Vec3 head = jointNamed(body.fit.skeleton, "Head").position;
  body.fit.skeleton.push_back({"limb1_1", findStandardBone("Head"), head + Vec3(0.1f, 0, 0)});
  CHECK(finish(body, resting(Rest::T)).skeleton.back().position.isApprox(head + Vec3(0, 0, 0.1f), 1e-4f));
}

TEST_CASE("upright stands a body of any height on the origin, whatever specks lie about") {
  const Mannequin plain;
  Mannequin body = plain;
  addBox(body.mesh, {0, -30, 0}, Vec3::Constant(0.001f));
  for (int corner = 0; corner < 8; ++corner) {
    body.weights.joints.insert(body.weights.joints.end(), 4, 0);
    body.weights.amounts.insert(body.weights.amounts.end(), {1, 0, 0, 0});
  }
  FinishOptions options;
  options.upright = true;
  options.height = 3;
  const FinishedRig rig = finish(body.placed(askew()), options);
  const Box bounds = boundsOf(std::span(rig.positions).first(plain.mesh.positions.size()));
  CHECK(std::abs(bounds.min().y()) < 1e-4f);
  CHECK(bounds.max().y() == Approx(3).epsilon(1e-4));
  CHECK(std::hypot(rig.skeleton[0].position.x(), rig.skeleton[0].position.z()) < 1e-4f);
  CHECK(rig.skeleton[0].rotation.angularDistance(Eigen::Quaternionf::Identity()) < 1e-3f);
}

TEST_CASE("a flaw goes with its limb, and grows with the body") {
  const Mannequin body = Mannequin().posed(crouch());
  FinishOptions options = resting(Rest::T);
  options.upright = true;
  options.height = 18;
  const FinishedRig rig = finish(body, options);
  Rig marked;
  marked.joints = body.fit.skeleton;
  marked.flaws = {{{}, jointNamed(body.fit.skeleton, "RightHandMiddle2").position, 0.1f}};
  applyFinish(marked, rig, body.mesh);
  const Flaw& flaw = marked.flaws[0];
  CHECK((flaw.centre - jointNamed(rig.skeleton, "RightHandMiddle2").position).norm() < 0.3f);
  CHECK(flaw.radius == Approx(1).epsilon(0.15));
}

TEST_CASE("every style names every bone once, and can be read back") {
  for (const NameStyle style : {NameStyle::Mixamo, NameStyle::Unreal, NameStyle::Vrm}) {
    for (int bone = 0; std::cmp_less(bone, standardBones().size()); ++bone)
      CHECK(findBoneByName(boneName(bone, style)) == bone);
  }
  CHECK(boneName(findStandardBone("LeftHandThumb1"), NameStyle::Vrm) == "leftThumbMetacarpal");
  CHECK(boneName(findStandardBone("RightHandPinky2"), NameStyle::Vrm) == "rightLittleIntermediate");
  CHECK(boneName(findStandardBone("RightHandPinky2"), NameStyle::Unreal) == "pinky_02_r");
  CHECK(twistName(findStandardBone("LeftForeArm"), NameStyle::Unreal) == "lowerarm_twist_01_l");
}

TEST_CASE("Unreal's root lies on the floor, and the weights stay with their bones") {
  const Mannequin body;
  FinishOptions options;
  options.names = NameStyle::Unreal;
  const FinishedRig rig = finish(body, options);
  CHECK(rig.skeleton[0].name == "root");
  CHECK(rig.skeleton[0].position.y() == Approx(boundsOf(body.mesh.positions).min().y()));
  CHECK(rig.skeleton[rig.weights.joints[0]].name == "pelvis");
}

TEST_CASE("a wrist turned a quarter keeps its girth with dual quaternions, or with a twist bone") {
  Mannequin body;
  const int hand = findStandardBone("LeftHand");
  const Vec3 wrist = body.fit.skeleton[hand].position;
  const size_t vertex = body.mesh.positions.size();
  body.mesh.positions.emplace_back(wrist + Vec3(0, 0.04f, 0));
  body.weights.joints.insert(body.weights.joints.end(),
                             {static_cast<uint16_t>(hand), static_cast<uint16_t>(hand - 1), 0, 0});
  body.weights.amounts.insert(body.weights.amounts.end(), {0.5f, 0.5f, 0, 0});

  const auto girth = [&](bool twist, bool dual) {
    FinishOptions options;
    options.twist = twist;
    const FinishedRig rig = finish(body, options);
    std::vector rotations(rig.skeleton.size(), Eigen::Quaternionf::Identity());
    rotations[hand] = Eigen::AngleAxisf(std::numbers::pi_v<float> / 2, Vec3::UnitY());
    driveTwists(rig.skeleton, rotations);
    const std::vector<Eigen::Isometry3f> pose = poseSkeleton(rig.skeleton, rotations);
    Move move;
    move.weights = rig.weights;
    for (const Eigen::Isometry3f& motion : pose) move.pose.push_back(toDualQuaternion(motion.cast<double>()));
    const auto posed = dual ? move.apply(rig.positions) : blendPositions(rig.positions, rig.weights, pose);
    return (posed[vertex] - wrist).norm() / 0.04f;
  };
  CHECK(girth(false, false) < 0.72f);
  CHECK(girth(true, false) > 0.92f);
  CHECK(girth(false, true) == Approx(1).epsilon(1e-3));
}

}  // namespace
}  // namespace marrow::test
