#include "skin/bind.h"

#include <doctest/doctest.h>

#include <numbers>

#include "geometry/error.h"
#include "skin/linear_blend.h"
#include "skin/rods.h"
#include "support/soundness.h"

namespace marrow::test {
namespace {

Weights weigh(const Mesh& mesh, const Skeleton& skeleton, int influences = 4) {
  const Weights weights = bindSkin(mesh, buildSolid(mesh), skeleton, influences);
  expectSound(weights, mesh, skeleton);
  return weights;
}

}  // namespace

TEST_CASE("weights pass smoothly from bone to bone, however dense the mesh") {
  for (const int sides : {24, 96}) {
    CAPTURE(sides);
    const Mesh mesh = rod(sides);
    const Weights weights = weigh(mesh, hinge());
    CHECK(maxWeight(mesh, weights, 1, [](const Vec3& p) { return p.y() < 0.7f; }) < 0.02f);
    CHECK(maxWeight(mesh, weights, 0, [](const Vec3& p) { return p.y() > 1.3f; }) < 0.02f);
    float steepest = 0;
    for (const Triangle& corners : mesh.triangles) {
      const float step = std::abs(weightOn(weights, corners[0], 1) - weightOn(weights, corners[2], 1));
      steepest = std::max(steepest,
                          step / ((mesh.positions[corners[0]] - mesh.positions[corners[2]]).norm() + 1e-6f));
    }
    CHECK(steepest < 14);  // a metre: the blend is spread over 7 cm or more
  }
}

TEST_CASE("vertices split at a seam share their weights") {
  const Mesh whole = rod(96);
  const Mesh soup = unwelded(whole);
  const Weights weights = weigh(soup, hinge());
  std::vector<float> seen(whole.positions.size(), -1);
  size_t differing = 0;
  for (size_t corner = 0; corner < soup.positions.size(); ++corner) {
    const float before =
        std::exchange(seen[whole.triangles[corner / 3][corner % 3]], weightOn(weights, corner, 1));
    if (before >= 0 && before != weightOn(weights, corner, 1)) ++differing;
  }
  CHECK(differing == 0);
}

TEST_CASE("an arm lying against the ribs does not pull them, though its bone is the nearer") {
  Mesh mesh;
  addCapsule(mesh, {{0, 0, 0}, {0, 1, 0}}, 0.2f, 24);
  addCapsule(mesh, {{0.255f, 1, 0}, {0.255f, 0, 0}}, 0.05f);
  const Skeleton skeleton{
      {"back", -1, {0, 0, 0}}, {"chest", 0, {0, 1, 0}}, {"arm", 1, {0.255f, 1, 0}}, tip(2, {0.255f, 0, 0})};
  const auto ribs = [](const Vec3& p) { return p.y() < 0.6f && p.x() < 0.201f; };
  CHECK(maxWeight(mesh, weigh(mesh, skeleton), 2, ribs) < 0.1f);
}

TEST_CASE("a last joint without a tip still holds what lies beyond it") {
  const Mesh mesh = rod();
  const Weights weights = weigh(mesh, {{"upper", -1, {0, 0, 0}}, {"lower", 0, {0, 1, 0}}});
  CHECK(maxWeight(mesh, weights, 0, [](const Vec3& p) { return p.y() > 1.3f; }) < 0.02f);
}

TEST_CASE("a root on the floor and its IK target hold nothing") {
  const Mesh mesh = person();
  const Skeleton skeleton{{"floor", -1, {0, 0, 0}},
                          {"hips", 0, {0, 0.95f, 0}},
                          {"target", 0, standingLeg().last},
                          {"head", 1, {0, 1.6f, 0}}};
  const Weights weights = weigh(mesh, skeleton);
  for (const int joint : {0, 2})
    CHECK(maxWeight(mesh, weights, joint, [](const Vec3&) { return true; }) == 0);
}

TEST_CASE("a root under the hips holds nothing, even where the body touches it") {
  Mesh mesh = person();
  addBox(mesh, {0, 0.02f, 0}, {0.3f, 0.04f, 0.1f});
  const Skeleton skeleton{{"root", -1, {0, 0, 0}}, {"pelvis", 0, {0, 0.95f, 0}}, {"head", 1, {0, 1.6f, 0}}};
  CHECK(maxWeight(mesh, weigh(mesh, skeleton), 0, [](const Vec3&) { return true; }) == 0);
}

TEST_CASE("any skeleton gives sound weights: stacked, far away or in several trees") {
  Mesh mesh = rod();
  mesh.positions.emplace_back(7, 7, 7);
  const Solid solid = buildSolid(mesh);
  std::mt19937 random(3);
  std::normal_distribution<float> normal;
  for (const float spread : {0.0f, 0.1f, 1.0f, 1e4f, 1e30f}) {
    CAPTURE(spread);
    Skeleton skeleton;
    for (int joint = 0; joint < 12; ++joint) {
      skeleton.push_back({"", static_cast<int>(random() % (joint + 1)) - 1,
                          spread * Vec3{normal(random), normal(random), normal(random)}});
    }
    expectSound(bindSkin(mesh, solid, skeleton, spread < 0.5f ? 4 : 8), mesh, skeleton);
  }
  CHECK_THROWS_AS(bindSkin(mesh, solid, {tip(-1, Vec3::Zero())}, 4), Error);
}

TEST_CASE("skinning turns a joint about its own axes and carries its children") {
  constexpr float quarter = std::numbers::pi_v<float> / 2;
  Skeleton skeleton = hinge();
  skeleton[1].rotation = Eigen::AngleAxisf(quarter, Vec3::UnitY());  // its X is the model's -Z
  const Eigen::Quaternionf aboutX(Eigen::AngleAxisf(quarter, Vec3::UnitX()));
  const std::vector<Eigen::Quaternionf> rotations{aboutX, aboutX, Eigen::Quaternionf::Identity()};
  const Weights weights{2, {0, 0, 1, 0, 0, 1}, {1, 0, 1, 0, 0.5f, 0.5f}};
  const std::vector<Vec3> posed =
      blendPositions(std::vector<Vec3>(3, {0, 2, 0}), weights, poseSkeleton(skeleton, rotations));
  CHECK(posed[0].isApprox(Vec3(0, 0, 2)));
  CHECK(posed[1].isApprox(Vec3(1, 0, 1)));
  CHECK(posed[2].isApprox(Vec3(0.5f, 0, 1.5f)));
}

}  // namespace marrow::test
