#include "skeleton/fit.h"

#include <doctest/doctest.h>

#include <numbers>

#include "skin/bind.h"
#include "support/bodies.h"
#include "support/soundness.h"

namespace marrow::test {
namespace {

FittedSkeleton fit(const Mesh& mesh, const FitHints& hints = {}) {
  FittedSkeleton fitted = fitSkeleton(buildSolid(mesh), hints);
  expectSound(fitted.skeleton);
  return fitted;
}

// The outside of a mesh in small boxes, with no surface buried where its parts overlap.
Mesh fused(const Mesh& mesh) {
  const Solid solid = buildSolid(mesh);
  const Frame& frame = solid.proxy.frame;
  Mesh shell;
  for (int voxel = 0; voxel < solid.voxels.count(); ++voxel) {
    if (solid.voxels.isExposed(voxel))
      addBox(shell, frame.leave(solid.voxels.centre(voxel)), Vec3::Constant(frame.unit));
  }
  return shell;
}

const Joint& nearestJoint(const Skeleton& skeleton, const Vec3& point) {
  return *std::ranges::min_element(skeleton, {},
                                   [&](const Joint& joint) { return (joint.position - point).norm(); });
}

float gapTo(const Skeleton& skeleton, const Vec3& point) {
  return (nearestJoint(skeleton, point).position - point).norm();
}

std::ptrdiff_t countNamed(const Skeleton& skeleton, const std::string& prefix) {
  return std::ranges::count_if(
      skeleton, [&](const Joint& joint) { return joint.deforms && joint.name.starts_with(prefix); });
}

// Three joints in a row, each near its true position.
void expectLimb(const Skeleton& skeleton, const LimbJoints& limb, float side) {
  const Joint* above = nullptr;
  for (Vec3 point : {limb.root, limb.middle, limb.last}) {
    point.x() *= side;
    const Joint& joint = nearestJoint(skeleton, point);
    CAPTURE(joint.name);
    CHECK(gapTo(skeleton, point) < 0.08f);
    CHECK(joint.name.ends_with(side > 0 ? "_L" : "_R"));
    CHECK((above == nullptr || &skeleton[joint.parent] == above));
    above = &joint;
  }
}

const FittedSkeleton& cleanPerson() {
  static const FittedSkeleton fitted = fit(person());
  return fitted;
}

}  // namespace

TEST_CASE("a person gets an animator's joints, mirrored exactly") {
  const FittedSkeleton& fitted = cleanPerson();
  for (const float side : {1.0f, -1.0f}) {
    expectLimb(fitted.skeleton, outstretchedArm(), side);
    expectLimb(fitted.skeleton, standingLeg(), side);
  }
  for (const Joint& joint : fitted.skeleton) CHECK(gapTo(fitted.skeleton, reflected(joint.position)) < 1e-5f);
  CHECK(countNamed(fitted.skeleton, "") <= 22);
  CHECK((fitted.skeleton.front().position - Vec3(0, 0.95f, 0)).norm() < 0.08f);
  CHECK(nearestJoint(fitted.skeleton, {0, 1.6f, 0}).name == "head");
  CHECK(fitted.humanoid);
  CHECK(fitted.notices.empty());
}

TEST_CASE("each bone's Y axis points at its only child") {
  const Skeleton& skeleton = cleanPerson().skeleton;
  for (const Joint& joint : skeleton) {
    if (joint.parent < 0 || std::ranges::count(skeleton, joint.parent, &Joint::parent) > 1) continue;
    const Joint& parent = skeleton[joint.parent];
    CHECK((parent.rotation * Vec3::UnitY()).dot((joint.position - parent.position).normalized()) > 0.9999f);
  }
}

TEST_CASE("unit, axes, place and dirt do not change the skeleton") {
  Mesh dirty = unwelded(person());
  std::mt19937 random(2);
  std::erase_if(dirty.triangles, [&](const Triangle&) { return random() % 40 == 0; });
  for (Triangle& triangle : dirty.triangles) std::ranges::shuffle(triangle, random);
  addBox(dirty, {0.5f, 0.5f, 0}, Vec3::Constant(0.004f));
  addBox(dirty, {0, 9, 0}, Vec3::Constant(0.004f));
  const Eigen::Affine3f zUpCentimetres = Eigen::Translation3f(9000, 0, 0) *
                                         Eigen::AngleAxisf(std::numbers::pi_v<float> / 2, Vec3::UnitX()) *
                                         Eigen::Scaling(100.0f);

  const FittedSkeleton fitted = fit(transformed(dirty, zUpCentimetres));
  CHECK(fitted.up == Vec3::UnitZ());
  CHECK(fitted.front == -Vec3::UnitY());
  REQUIRE(fitted.skeleton.size() == cleanPerson().skeleton.size());
  for (const Joint& joint : cleanPerson().skeleton) {
    if (joint.deforms) CHECK(gapTo(fitted.skeleton, zUpCentimetres * joint.position) < 4);
  }
}

TEST_CASE("a posed person's joints follow the pose, even where a hand rests on the hip") {
  const LimbJoints onHip{{0.19f, 1.42f, 0}, {0.38f, 1.21f, -0.03f}, {0.24f, 1, 0.03f}, {0.19f, 0.9f, 0.05f}};
  const LimbJoints waving{
      {0.19f, 1.42f, 0}, {0.46f, 1.38f, 0.05f}, {0.5f, 1.63f, 0.12f}, {0.5f, 1.77f, 0.14f}};
  const FittedSkeleton fitted = fit(person(onHip, waving));
  expectLimb(fitted.skeleton, onHip, 1);
  expectLimb(fitted.skeleton, waving, -1);
}

TEST_CASE("arms fused to the ribs still hang from the shoulders") {
  const LimbJoints hanging{{0.17f, 1.42f, 0}, {0.18f, 1.13f, 0}, {0.25f, 0.87f, 0}, {0.28f, 0.73f, 0}};
  const Skeleton skeleton = fit(fused(person(hanging, hanging))).skeleton;
  CHECK(gapTo(skeleton, hanging.root) < 0.08f);
  CHECK(nearestJoint(skeleton, hanging.root).name == "arm1_1_L");
}

TEST_CASE("a dog gets four legs, a tail and a head") {
  const FittedSkeleton fitted = fit(dog());
  CHECK(fitted.plan == "quadruped");
  CHECK_FALSE(fitted.humanoid);
  CHECK(fitted.front == Vec3::UnitZ());
  CHECK(countNamed(fitted.skeleton, "leg") >= 12);
  CHECK(nearestJoint(fitted.skeleton, {0, 0.65f, -0.65f}).name.starts_with("tail"));
  CHECK(nearestJoint(fitted.skeleton, {0, 0.8f, 0.54f}).name == "head");
}

TEST_CASE("thin legs sprawled beside a wide body all get joints") {
  Mesh lizard;
  addCapsule(lizard, {{0, 0, -0.9f}, {0, 0, 0.6f}}, 0.035f);
  addCapsule(lizard, {{0, 0, -0.15f}, {0, 0, 0.2f}}, 0.12f);
  const std::array<Vec3, 4> feet{
      {{0.36f, -0.05f, -0.25f}, {-0.36f, -0.05f, -0.25f}, {0.3f, -0.05f, 0.42f}, {-0.3f, -0.05f, 0.42f}}};
  for (const Vec3& foot : feet) addCapsule(lizard, {{0, 0, 0.4f * foot.z()}, foot}, 0.018f);
  const Skeleton skeleton = fit(lizard).skeleton;
  for (const Vec3& foot : feet) CHECK(gapTo(skeleton, foot) < 0.05f);
}

TEST_CASE("a spider gets eight legs, each with a joint at its knee") {
  const Skeleton skeleton = fit(spider()).skeleton;
  for (const float x : {0.4f, -0.4f}) {
    for (const float z : {-0.26f, -0.04f, 0.18f, 0.4f}) CHECK(gapTo(skeleton, {x, 0.45f, z}) < 0.05f);
  }
  CHECK(std::ranges::count_if(skeleton, [](const Joint& joint) {
          return joint.name.starts_with("leg") && !joint.deforms;
        }) == 8);
}

TEST_CASE("a snake gets one chain that stays inside it") {
  const Solid solid = buildSolid(snake());
  const FittedSkeleton fitted = fitSkeleton(solid);
  CHECK(fitted.plan == "legless");
  CHECK(countNamed(fitted.skeleton, "") >= 10);
  CHECK(std::ranges::count(fitted.skeleton, false, &Joint::deforms) == 2);
  for (const Joint& joint : fitted.skeleton)
    CHECK(solid.depthAt(solid.proxy.frame.enter(joint.position)) > 0);
}

TEST_CASE("a wing with no thickness gets one chain, not veins") {
  const Skeleton skeleton = fit(bat()).skeleton;
  const auto inLeftWing = [](const Joint& joint) { return joint.position.x() > 0.05f; };
  CHECK(std::ranges::count_if(skeleton,
                              [&](const Joint& joint) { return inLeftWing(joint) && !joint.deforms; }) == 1);
  CHECK(std::ranges::count_if(skeleton, inLeftWing) >= 3);
  CHECK(gapTo(skeleton, {0.9f, 0.18f, 0.16f}) < 0.1f);
}

TEST_CASE("hints override the guesses, and sides follow the given front") {
  const FittedSkeleton fitted = fit(person(), {false, Vec3::UnitY(), -Vec3::UnitZ()});
  CHECK_FALSE(fitted.humanoid);
  CHECK(fitted.front == -Vec3::UnitZ());
  CHECK(nearestJoint(fitted.skeleton, standingLeg().middle).name.ends_with("_R"));
}

TEST_CASE("a ball is rigged, with a warning") {
  Mesh ball;
  addCapsule(ball, {Vec3::Zero(), Vec3::Zero()}, 1, 24);
  const FittedSkeleton fitted = fit(ball);
  CHECK(fitted.notices.size() == 1);
  CHECK(fitted.confidence < cleanPerson().confidence / 2);
}

TEST_CASE("a flat panel is rigged, with a warning") {
  Mesh panel;
  addBox(panel, Vec3::Zero(), {1, 0.6f, 0.002f});
  const Notices notices = fit(panel).notices;
  REQUIRE(notices.size() == 1);
  CHECK(notices[0] == Notice{"NOT_A_CHARACTER", {{"reason", "flat"}}});
}

TEST_CASE("any triangles give a sound rig") {
  for (uint32_t seed = 0; seed < 8; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const Mesh soup = randomSoup(random);
    const Solid solid = buildSolid(soup);
    const FittedSkeleton fitted = fitSkeleton(solid);
    CHECK(fitted.up.cross(fitted.front).cwiseAbs().sum() == 1);
    expectSound(fitted.skeleton);
    expectSound(bindSkin(soup, solid, fitted.skeleton, 4), soup, fitted.skeleton);
  }
}

}  // namespace marrow::test
