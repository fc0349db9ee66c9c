#include "skin/cleanup/clean_up.h"

#include "skin/rods.h"
#include "skin/transfer.h"

namespace marrow::test {
namespace {

Influences mix(int first, int second, float ofSecond) {
  Influences influences;
  influences.offer(first, 1 - std::clamp(ofSecond, 0.0f, 1.0f));
  influences.offer(second, std::clamp(ofSecond, 0.0f, 1.0f));
  return influences;
}

// Cleans up after a network that answers `answer(position)`.
template <class Answer>
Weights clean(const Mesh& mesh, const Skeleton& skeleton, Answer answer) {
  const Solid solid = buildSolid(mesh, {.voxels = 20000, .seeksMirror = false});
  const Layout layout(solid, skeleton);
  const std::vector<Vec3>& positions = solid.proxy.mesh.positions;
  const Sites sites =
      chooseSites(solid.proxy.mesh, layout.topology, std::vector<float>(positions.size()), positions.size());
  std::vector<Influences> onSites;
  onSites.reserve(positions.size());
  for (const uint32_t vertex : sites.vertices)
    onSites.push_back(answer(solid.proxy.frame.leave(positions[vertex])));
  return transferWeights(mesh, solid.proxy, layout.topology, cleanUp(solid, layout, sites, onSites), 4);
}

Influences bySide(const Vec3& p) {
  return Influences::only(p.x() > 0 ? 1 : 3);
}

}  // namespace

TEST_CASE("weight that has jumped to a neighbouring limb is removed") {
  Mesh mesh;
  for (const float x : {0.08f, -0.08f}) addCapsule(mesh, {{x, 1, 0}, {x, 0, 0}}, 0.075f);
  const Weights weights = clean(mesh, legs(0.08f), [](const Vec3& p) {
    const bool touching = p.x() < 0 && p.x() > -0.05f && p.y() < 0.5f;
    return touching ? mix(3, 1, 0.4f) : bySide(p);
  });
  CHECK(maxWeight(mesh, weights, 1, [](const Vec3& p) { return p.x() < 0; }) == 0);
}

TEST_CASE("a forearm and a hand that both claim some of the hip lose it") {
  Mesh mesh;
  addCapsule(mesh, {{0, 0, 0}, {0, 1, 0}}, 0.2f, 36);
  addCapsule(mesh, {{0.26f, 1, 0}, {0.26f, 0, 0}}, 0.05f);
  const Skeleton skeleton{{"hips", -1, {0, 0, 0}},       {"chest", 0, {0, 0.8f, 0}},
                          {"arm", 1, {0.26f, 1, 0}},     {"forearm", 2, {0.26f, 0.6f, 0}},
                          {"hand", 3, {0.26f, 0.3f, 0}}, tip(4, {0.26f, 0, 0})};
  const Weights weights = clean(mesh, skeleton, [](const Vec3& p) {
    const bool claimed = p.x() > 0.205f || (p.x() > 0.19f && std::abs(p.y() - 0.3f) < 0.1f);
    if (!claimed) return mix(0, 1, 5 * (p.y() - 0.7f));
    return p.y() > 0.45f ? mix(3, 2, 5 * (p.y() - 0.5f)) : mix(4, 3, 5 * (p.y() - 0.2f));
  });
  for (const int joint : {3, 4})
    CHECK(maxWeight(mesh, weights, joint, [](const Vec3& p) { return p.x() < 0.205f; }) == 0);
}

TEST_CASE("a skirt passes gradually from leg to leg, but fused legs do not drag each other") {
  const auto beyondTheMiddle = [](const Vec3& p) { return p.x() < -0.03f && p.y() < 0.5f; };
  CHECK(maxWeight(skirt(), clean(skirt(), legs(0.1f), bySide), 1, beyondTheMiddle) > 0.25f);
  CHECK(maxWeight(fusedLegs(), clean(fusedLegs(), legs(0.1f), bySide), 1, beyondTheMiddle) < 0.02f);
}

TEST_CASE("a plate moves with one bone, while the limb beneath it bends") {
  Mesh mesh = rod();
  addBox(mesh, {0.2f, 0.75f, 0}, {0.05f, 0.4f, 0.2f});
  const Weights weights = clean(mesh, hinge(), [](const Vec3& p) { return mix(0, 1, 2 * (p.y() - 0.8f)); });
  CHECK(maxWeight(mesh, weights, 1, [](const Vec3& p) { return p.x() > 0.15f; }) == 0);
  CHECK(maxWeight(mesh, weights, 1, [](const Vec3& p) { return p.y() < 0.96f; }) > 0.15f);
}

TEST_CASE("in a body built of plates, even one across a joint stays flat") {
  const auto bends = [](int plates) {
    Mesh mesh = rod();
    addBox(mesh, {0, 0.95f, 0.2f}, {0.2f, 0.3f, 0.05f});
    for (int plate = 0; plate < plates; ++plate)
      addBox(mesh, {plate % 2 == 0 ? 0.2f : -0.2f, 0.08f * static_cast<float>(plate), 0},
             {0.05f, 0.1f, 0.2f});
    const Weights weights =
        clean(mesh, hinge(), [](const Vec3& p) { return mix(0, 1, 2 * (p.y() - 0.75f)); });
    return maxWeight(mesh, weights, 1, [](const Vec3& p) { return p.z() > 0.15f; }) > 0;
  };
  CHECK(bends(0));
  CHECK_FALSE(bends(24));
}

TEST_CASE("a held staff goes wholly to the hand, not to its fingers") {
  Mesh mesh = rod();
  addCapsule(mesh, {{-1, 1.8f, 0.12f}, {1, 1.8f, 0.12f}}, 0.03f);
  const Skeleton skeleton{
      {"forearm", -1, {0, 1, 0}}, {"hand", 0, {0, 1.6f, 0}}, {"finger", 1, {0, 1.8f, 0}}, tip(2, {0, 2, 0})};
  const Weights weights = clean(mesh, skeleton, [](const Vec3& p) {
    return p.y() < 1.6f ? Influences::only(0) : mix(1, 2, 0.5f + p.x());
  });
  CHECK(maxWeight(mesh, weights, 2, [](const Vec3& p) { return std::abs(p.x()) > 0.15f; }) == 0);
}

TEST_CASE("a body is no prop, though what is fused to its hand is most of its surface") {
  Mesh mesh = rod(24);
  for (Vec3& position : mesh.positions) {
    if (position.y() > 1.55f) position.x() *= 20;
  }
  addBox(mesh, {0, 0.5f, 0.2f}, {0.15f, 0.15f, 0.15f});
  const Skeleton skeleton{{"hips", -1, {0, 0, 0}},  {"spine", 0, {0, 0.3f, 0}},   {"chest", 1, {0, 0.6f, 0}},
                          {"arm", 2, {0, 0.9f, 0}}, {"forearm", 3, {0, 1.2f, 0}}, {"hand", 4, {0, 1.5f, 0}},
                          tip(5, {0, 1.7f, 0})};
  const Weights weights = clean(mesh, skeleton, [](const Vec3& p) {
    return Influences::only(std::clamp(static_cast<int>(p.y() / 0.3f), 0, 5));
  });
  CHECK(maxWeight(mesh, weights, 5, [](const Vec3& p) { return p.y() < 1; }) == 0);
  CHECK(maxWeight(mesh, weights, 5, [](const Vec3& p) { return p.y() > 1.7f; }) > 0.99f);
}

TEST_CASE("a sleeve bends where the arm beneath it does") {
  Mesh mesh = rod(24);
  addCapsule(mesh, {{0, 0.4f, 0}, {0, 1.6f, 0}}, 0.115f, 16);
  const auto onSleeve = [](const Vec3& p) { return std::hypot(p.x(), p.z()) > 0.11f; };
  const Weights weights = clean(
      mesh, hinge(), [&](const Vec3& p) { return mix(0, 1, 2 * (p.y() - (onSleeve(p) ? 0.55f : 0.75f))); });
  const auto weightAtElbow = [&](bool sleeve) {
    return maxWeight(mesh, weights, 1,
                     [&](const Vec3& p) { return p.y() < 1.005f && onSleeve(p) == sleeve; });
  };
  CHECK(std::abs(weightAtElbow(true) - weightAtElbow(false)) < 0.1f);
}

TEST_CASE("no step shows where a fifth influence takes the place of the fourth") {
  const Mesh mesh = rod(24);
  const Solid solid = buildSolid(mesh);
  std::vector<Influences> onProxy;
  for (const Vec3& position : solid.proxy.mesh.positions) {
    const float y = solid.proxy.frame.leave(position).y();
    Influences& influences = onProxy.emplace_back();
    for (const int joint : {0, 1, 2}) influences.offer(joint, 0.24f);
    influences.offer(3, 0.14f + 0.1f * (y - 1));
    influences.offer(4, 0.14f - 0.1f * (y - 1));
  }
  const Weights weights = transferWeights(mesh, solid.proxy, findTopology(solid), onProxy, 4);
  float steepest = 0;
  for (const Triangle& corners : mesh.triangles)
    steepest =
        std::max(steepest, std::abs(weightOn(weights, corners[0], 3) - weightOn(weights, corners[2], 3)));
  CHECK(steepest < 0.03f);
}

TEST_CASE("the vertices of a dense mesh take the weights of the clusters around them") {
  const Mesh mesh = rod(96);
  const Solid solid = buildSolid(mesh, {.voxels = 5000, .seeksMirror = false});
  REQUIRE(solid.proxy.cell > 0);
  const auto ramp = [](const Vec3& point) { return 0.3f + 0.2f * point.y(); };
  std::vector<Influences> onProxy;
  for (const Vec3& position : solid.proxy.mesh.positions) {
    Influences& influences = onProxy.emplace_back();
    influences.offer(0, ramp(solid.proxy.frame.leave(position)));
    influences.offer(7, 1 - influences.on(0));
  }
  const Weights weights = transferWeights(mesh, solid.proxy, findTopology(solid), onProxy, 4);
  float farthest = 0;
  for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex)
    farthest = std::max(farthest, std::abs(weightOn(weights, vertex, 0) - ramp(mesh.positions[vertex])));
  CHECK(farthest < 0.01f);
}

}  // namespace marrow::test
