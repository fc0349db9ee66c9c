#include "volume/solid.h"

#include <doctest/doctest.h>

#include "support/bodies.h"
#include "volume/distance.h"
#include "volume/symmetry.h"

namespace marrow::test {
namespace {

float depthInMetres(const Solid& solid, const Vec3& point) {
  return solid.depthAt(solid.proxy.frame.enter(point)) * solid.proxy.frame.unit;
}

Geodesics pathsFrom(const Solid& solid, const Vec3& point) {
  Geodesics paths(solid.voxels);
  paths.addSource(solid.voxels.at(solid.proxy.frame.enter(point)), 0, 0);
  paths.spread();
  return paths;
}

}  // namespace

TEST_CASE("an open, inside-out tube is still solid, and ends up facing outward") {
  Mesh tube;
  addCapsule(tube, {{0, 0, 0}, {0, 1, 0}}, 0.1f, 24);
  std::erase_if(tube.triangles,
                [&](const Triangle& triangle) { return tube.positions[triangle[0]].y() < 0; });
  for (Triangle& triangle : tube.triangles) std::swap(triangle[0], triangle[1]);
  const Solid solid = buildSolid(tube);
  CHECK(std::abs(depthInMetres(solid, {0, 0.6f, 0}) - 0.1f) < 0.01f);
  CHECK(depthInMetres(solid, {0.12f, 0.6f, 0}) == 0);

  const Mesh& proxy = solid.proxy.mesh;
  CHECK(std::ranges::all_of(proxy.triangles, [&](const Triangle& triangle) {
    return areaVector(proxy, triangle).dot(proxy.positions[triangle[0]]) >= 0;
  }));
}

TEST_CASE("hundreds of loose parts make one connected solid") {
  Mesh bricks;
  for (int brick = 0; brick < 300; ++brick) {
    addBox(bricks, Eigen::Vector3i(brick % 5, brick / 5 % 3, brick / 15).cast<float>(), Vec3::Constant(0.4f));
  }
  const Solid solid = buildSolid(bricks);
  CHECK(pathsFrom(solid, Vec3::Zero()).reached().size() == solid.voxels.count());
  CHECK(depthInMetres(solid, {4, 2, 19}) > 0.1f);
}

TEST_CASE("geodesics go around a gap") {
  const Solid solid = buildSolid(person());
  const Vec3 ankle = standingLeg().last;
  const float across =
      pathsFrom(solid, ankle).distance(solid.voxels.at(solid.proxy.frame.enter(reflected(ankle))));
  CHECK(across * solid.proxy.frame.unit == doctest::Approx(1.7).epsilon(0.06));
}

TEST_CASE("the mirror plane is found at any angle, despite a prop in one hand") {
  Mesh mesh = person();
  addCapsule(mesh, {{0.85f, 1.2f, 0}, {0.85f, 1.9f, 0}}, 0.02f);
  std::mt19937 random(1);
  std::normal_distribution<float> normal;
  for (int trial = 0; trial < 4; ++trial) {
    const auto rotation =
        Eigen::Quaternionf(Eigen::Vector4f::NullaryExpr([&] { return normal(random); })).normalized();
    const std::optional<Plane> plane = findMirrorPlane(
        transformed(mesh, rotation * Eigen::Scaling(0.55f) * Eigen::Translation3f(0, -0.9f, 0)));
    REQUIRE(plane);
    CHECK(std::abs(plane->normal().dot(rotation * Vec3::UnitX())) > 0.999f);
  }
}

TEST_CASE("a twisted shape has no mirror plane") {
  Mesh twist;
  addCapsule(twist, {{-0.4f, -0.3f, -0.4f}, {0.4f, -0.3f, -0.4f}}, 0.05f);
  addCapsule(twist, {{0.4f, -0.3f, -0.4f}, {0.4f, 0.3f, -0.4f}}, 0.05f);
  addCapsule(twist, {{0.4f, 0.3f, -0.4f}, {0.4f, 0.3f, 0.4f}}, 0.05f);
  CHECK_FALSE(findMirrorPlane(twist));
}

}  // namespace marrow::test
