#include "volume/cloud.h"

#include <doctest/doctest.h>

#include "support/bodies.h"

namespace marrow::test {
namespace {

Vec3 inModel(const Solid& solid, const Patch& patch) {
  return solid.proxy.frame.leave(patch.points[0]);
}

Eigen::Index nearestPatch(const Solid& solid, const Cloud& cloud, const Vec3& point) {
  return std::ranges::min_element(
             cloud.patches, {}, [&](const Patch& patch) { return (inModel(solid, patch) - point).norm(); }) -
         cloud.patches.begin();
}

}  // namespace

TEST_CASE("a cloud leaves out buried surfaces, and knows the radius beneath each patch") {
  Mesh mesh;
  addCapsule(mesh, {{0, 0, 0}, {0, 2, 0}}, 0.3f, 24);
  addCapsule(mesh, {{0, 0.2f, 0}, {0, 1.8f, 0}}, 0.15f);
  const Solid solid = buildSolid(mesh);
  const Cloud cloud = sampleBody(solid);
  REQUIRE(cloud.patches.size() == kBodyPatches);
  const Segment axis{{0, 0, 0}, {0, 2, 0}};
  for (const Patch& patch : cloud.patches) {
    const Vec3 point = inModel(solid, patch);
    REQUIRE((point - axis.nearest(point)).norm() > 0.25f);
    REQUIRE(std::abs(patch.radius * solid.proxy.frame.unit - 0.3f) < 0.07f);
  }
  CHECK(std::abs((solid.proxy.frame.axes * cloud.frame.axes.col(1)).y()) > 0.99f);
}

TEST_CASE("the path from foot to foot goes by the hips") {
  const Solid solid = buildSolid(person());
  const Cloud cloud = sampleBody(solid);
  const Vec3 ankle = standingLeg().last;
  const float path =
      cloud.paths(nearestPatch(solid, cloud, ankle), nearestPatch(solid, cloud, reflected(ankle)));
  CHECK(path * solid.proxy.frame.unit > 1.4f * (standingLeg().root - ankle).norm());
  CHECK(cloud.paths.isApprox(cloud.paths.transpose()));
}

TEST_CASE("a hand's cloud leaves out what only lies beside it") {
  Mesh mesh;
  addCapsule(mesh, {{0, 0, 0}, {0, 1, 0}}, 0.03f);
  addCapsule(mesh, {{0, 1, 0}, {0.14f, 1, 0}}, 0.03f);
  addCapsule(mesh, {{0.14f, 1, 0}, {0.14f, 0, 0}}, 0.03f);
  const Solid solid = buildSolid(mesh);
  const Frame& frame = solid.proxy.frame;
  for (const Patch& patch :
       sampleHand(solid, {frame.enter(Vec3(0, 0.25f, 0)), frame.enter(Vec3::Zero())}).patches)
    REQUIRE(inModel(solid, patch).x() < 0.05f);
}

}  // namespace marrow::test
