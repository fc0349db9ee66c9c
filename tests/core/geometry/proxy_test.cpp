#include "geometry/proxy.h"

#include <doctest/doctest.h>

#include <random>

#include "geometry/edges.h"
#include "geometry/error.h"
#include "geometry/repair.h"
#include "geometry/shells.h"
#include "support/bodies.h"

namespace marrow::test {

TEST_CASE("a soup welds back into the mesh it came from") {
  Mesh box;
  addBox(box, {5, 0, 0}, {1, 2, 3});
  Mesh soup = unwelded(box);
  soup.triangles.push_back({2, 1, 0});
  const Proxy proxy = buildProxy(soup, 100);
  CHECK(proxy.mesh.positions.size() == 8);
  CHECK(proxy.mesh.triangles.size() == 12);
  for (size_t vertex = 0; vertex < soup.positions.size(); ++vertex) {
    CHECK(proxy.frame.leave(proxy.mesh.positions[proxy.vertexOf[vertex]]).isApprox(soup.positions[vertex]));
  }
}

TEST_CASE("specks and unused vertices do not change the frame, and follow the nearest part") {
  Mesh mesh = person();
  const Frame clean = buildProxy(mesh, 10000).frame;
  addBox(mesh, {0, 40, 0}, Vec3::Constant(0.01f));
  mesh.positions.emplace_back(0, 1e6f, 0);
  const Proxy proxy = buildProxy(mesh, 10000);
  CHECK(proxy.frame.unit == doctest::Approx(clean.unit));
  CHECK((proxy.frame.origin - clean.origin).norm() < 1e-4f);
  const uint32_t speck = proxy.vertexOf[mesh.positions.size() - 2];
  CHECK(proxy.frame.leave(proxy.mesh.positions[speck]).y() > 1.75f);
}

TEST_CASE("clustering meets its budget and keeps near shells apart") {
  Mesh mesh;
  addCapsule(mesh, {{0, 0, 0}, {0, 1, 0}}, 0.1f, 64);
  addCapsule(mesh, {{0.201f, 0, 0}, {0.201f, 1, 0}}, 0.1f, 64);
  const Proxy proxy = buildProxy(mesh, 6000);
  CHECK(proxy.cell > 0);
  CHECK(proxy.mesh.positions.size() <= 6000);
  CHECK(findShells(proxy.mesh).count == 2);
}

TEST_CASE("scrambled indices give a small proxy") {
  Mesh tangle;
  addCapsule(tangle, {Vec3::Zero(), Vec3::Zero()}, 1, 128);
  std::mt19937 random(4);
  for (Triangle& triangle : tangle.triangles) {
    for (uint32_t& corner : triangle) corner = random() % tangle.positions.size();
  }
  const Proxy proxy = buildProxy(tangle, 16000);
  CHECK(proxy.mesh.triangles.size() < 3000);
  CHECK(std::ranges::max(proxy.vertexOf) < proxy.mesh.positions.size());
}

TEST_CASE("triangles without area are refused") {
  const Mesh line{{{0, 0, 0}, {1, 1, 1}, {2, 2, 2}}, {{0, 1, 2}}};
  CHECK_THROWS_WITH_AS(buildProxy(line, 100), doctest::Contains("no area"), Error);
  CHECK_THROWS_AS(buildProxy({}, 100), Error);
}

TEST_CASE("repair closes a small hole and makes the winding agree") {
  Mesh box;
  addBox(box, Vec3::Zero(), {1, 1, 1});
  box.triangles.erase(box.triangles.begin(), box.triangles.begin() + 2);
  std::swap(box.triangles[3][0], box.triangles[3][1]);
  fillSmallHoles(box);
  CHECK(unifyWinding(box).count == 1);
  float volume = 0;
  for (const Triangle& triangle : box.triangles)
    volume += areaVector(box, triangle).dot(box.positions[triangle[0]]) / 3;
  CHECK(std::abs(volume) == doctest::Approx(1));
}

TEST_CASE("updated half-edges are those of the changed mesh, with collapsed and repeated triangles too") {
  Mesh mesh;
  addBox(mesh, Vec3::Zero(), {1, 1, 1});
  std::vector<HalfEdge> sides = sortedHalfEdges(mesh);
  std::mt19937 random(1);
  const auto below = [&](size_t count) { return static_cast<uint32_t>(random() % count); };
  for (int round = 0; round < 50; ++round) {
    mesh.positions.emplace_back(Vec3::Zero());
    const size_t points = mesh.positions.size();
    mesh.triangles.push_back({below(points), below(points), below(points)});
    std::vector<bool> isChanged(mesh.triangles.size());
    const uint32_t moved = below(mesh.triangles.size());
    mesh.triangles[moved][below(3)] = below(points);
    isChanged[moved] = isChanged.back() = true;
    updateHalfEdges(mesh, isChanged, sides);
    REQUIRE(sides == sortedHalfEdges(mesh));
  }
}

}  // namespace marrow::test
