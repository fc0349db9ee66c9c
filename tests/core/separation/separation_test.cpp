#include <doctest/doctest.h>

#include <map>
#include <random>

#include "accessories/loads.h"
#include "geometry/weld.h"
#include "separation/min_cut.h"
#include "separation/separate.h"
#include "skin/bind.h"
#include "skin/vertex_weights.h"
#include "splats/density.h"
#include "support/bodies.h"

namespace marrow::test {
namespace {

constexpr float kCell = 0.02f;

// A body whose forearms lie `apart` from its middle, and so touch its trunk or not.
Skeleton skeletonOf(float apart) {
  Skeleton joints{{"Hips", -1, {0, 0.95f, 0}}, {"Spine", 0, {0, 1.15f, 0}}, {"Chest", 1, {0, 1.35f, 0}},
                  {"Neck", 2, {0, 1.5f, 0}},   {"Head", 3, {0, 1.6f, 0}},   {"Head_End", 4, {0, 1.7f, 0}}};
  for (const float x : {1.0f, -1.0f}) {
    const std::string side = x > 0 ? "Left" : "Right";
    const auto chain = [&](int parent, std::initializer_list<std::pair<const char*, Vec3>> links) {
      for (const auto& [name, at] : links) {
        joints.push_back({side + name, parent, at.cwiseProduct(Vec3(x, 1, 1))});
        parent = static_cast<int>(joints.size()) - 1;
      }
    };
    chain(2, {{"Arm", {0.21f, 1.42f, 0}},
              {"ForeArm", {apart, 1.13f, 0}},
              {"Hand", {apart, 0.9f, 0}},
              {"Hand_End", {apart, 0.8f, 0}}});
    chain(0, {{"UpLeg", {0.1f, 0.9f, 0}},
              {"Leg", {0.14f, 0.5f, 0.02f}},
              {"Foot", {0.16f, 0.07f, 0}},
              {"Toe_End", {0.16f, 0.06f, 0.15f}}});
  }
  for (Joint& joint : joints) joint.deforms = !joint.name.ends_with("_End");
  return joints;
}

// One closed shell round the bones.
Mesh shellOf(const Skeleton& skeleton) {
  SplatVolume volume{{{0, 0.9f, 0}, Eigen::Matrix3f::Identity(), kCell},
                     {Grid(Vec3(0.7f, 1, 0.3f) / kCell), {}}};
  auto& [grid, cells] = volume.occupancy;
  for (int cell = 0; cell < grid.cellCount(); ++cell) {
    const Vec3 point = volume.frame.leave(grid.centre(cell));
    const bool isInside = std::ranges::any_of(skeleton, [&](const Joint& joint) {
      if (joint.parent < 0) return false;
      const float radius = joint.name == "Spine" || joint.name == "Chest" ? 0.16f : 0.065f;
      return (point - Segment{skeleton[joint.parent].position, joint.position}.nearest(point)).norm() <
             radius;
    });
    cells.push_back(isInside ? Cell::kWall : Cell::kEmpty);
  }
  Mesh mesh = extractSurface(volume);
  for (int pass = 0; pass < 3; ++pass) {
    std::vector<Eigen::Vector4f> sums(mesh.positions.size(), Eigen::Vector4f::Zero());
    for (const Triangle& triangle : mesh.triangles) {
      for (size_t corner = 0; corner < 3; ++corner)
        sums[triangle[corner]] += mesh.positions[triangle[(corner + 1) % 3]].homogeneous();
    }
    for (size_t vertex = 0; vertex < sums.size(); ++vertex)
      mesh.positions[vertex] = sums[vertex].hnormalized();
  }
  return mesh;
}

struct Separated {
  Separation separation;
  Mesh mesh;
  Weights weights;
};

// The vertices from `firstHeld` on are wholly the left hand's.
Separated separated(const Mesh& mesh, const Skeleton& skeleton, size_t firstHeld = SIZE_MAX) {
  const Solid solid = buildSolid(mesh, {.voxels = 20000});
  Weights weights = bindSkin(mesh, solid, skeleton, 4);
  const auto hand =
      static_cast<int>(std::ranges::find(skeleton, "LeftHand", &Joint::name) - skeleton.begin());
  for (size_t vertex = firstHeld; vertex < mesh.positions.size(); ++vertex) pin(weights, vertex, hand);
  const LabelledMesh labelled{
      mesh, solid, LabelTable::Zero(kSurfaceLabels, std::ssize(solid.proxy.mesh.positions)), {}};
  const auto appearance = [&] {
    return Appearance{std::vector<uint32_t>(mesh.positions.size()),
                      Eigen::MatrixXf(0, mesh.positions.size())};
  };
  Separation separation =
      separate(labelled, skeleton, Eigen::Matrix3f::Identity(), {}, {appearance, true}, weights);
  separation.changes.check(mesh);
  Mesh cut = separation.changes.apply(mesh);
  return {std::move(separation), std::move(cut), std::move(weights)};
}

// Whether each edge is used as often one way as the other, even when every vertex moves as its weights say.
bool staysClosed(const Mesh& mesh, const Weights& weights) {
  const auto placeOf = [&](uint32_t vertex) {
    Vec3 place = mesh.positions[vertex];
    for (const Influences all = influencesOf(weights, vertex); const auto& [joint, amount] : all.all())
      place.z() += amount * static_cast<float>(joint);
    return std::array{place.x(), place.y(), place.z()};
  };
  std::map<std::pair<std::array<float, 3>, std::array<float, 3>>, int> balance;
  for (const Triangle& triangle : mesh.triangles) {
    for (size_t corner = 0; corner < 3; ++corner) {
      const auto [from, to] = std::pair(placeOf(triangle[corner]), placeOf(triangle[(corner + 1) % 3]));
      ++balance[{from, to}];
      --balance[{to, from}];
    }
  }
  return std::ranges::all_of(balance, [](const auto& edge) { return edge.second == 0; });
}

}  // namespace

TEST_CASE("a pack goes on one joint, and the back stiffens round it and nowhere else") {
  const Skeleton skeleton = skeletonOf(0.4f);
  Mesh mesh = shellOf(skeleton);
  const size_t firstOfPack = mesh.positions.size();
  addCapsule(mesh, {{0, 1.1f, -0.27f}, {0, 1.3f, -0.27f}}, 0.12f);
  const Solid solid = buildSolid(mesh, {.voxels = 20000});
  LabelledMesh labelled{
      mesh, solid, LabelTable::Zero(kSurfaceLabels, std::ssize(solid.proxy.mesh.positions)), {}};
  for (size_t vertex = firstOfPack; vertex < mesh.positions.size(); ++vertex)
    labelled.chances(indexOf(SurfaceLabel::kLoad), solid.proxy.vertexOf[vertex]) = 1;
  const Weights before = bindSkin(mesh, solid, skeleton, 4);
  Weights after = before;
  holdLoads(labelled, skeleton, findBodyParts(skeleton, Eigen::Matrix3f::Identity()).trunk, after);

  const int carrier = influencesOf(after, firstOfPack).strongest().joint;
  float leastOnPack = 1;
  float mostOnBack = 0;
  float mostElsewhere = 0;
  for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const float share = influencesOf(after, vertex).on(carrier);
    const float gain = share - influencesOf(before, vertex).on(carrier);
    if (vertex >= firstOfPack) {
      leastOnPack = std::min(leastOnPack, share);
    } else if (mesh.positions[vertex].z() < 0.05f && mesh.positions[vertex].y() > 0.75f) {
      mostOnBack = std::max(mostOnBack, gain);
    } else {
      mostElsewhere = std::max(mostElsewhere, std::abs(gain));
    }
  }
  CHECK(leastOnPack == doctest::Approx(1));
  CHECK(mostOnBack > 0.3f);
  CHECK(mostElsewhere < 1e-5f);
}

TEST_CASE("a minimum cut is as cheap as the best of all labellings") {
  constexpr uint32_t items = 8;
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    std::uniform_real_distribution<float> uniform(-1, 1);
    std::vector<float> preferences(items);
    std::vector<CutLink> links;
    for (uint32_t item = 0; item < items; ++item) {
      preferences[item] = uniform(random);
      for (const uint32_t step : {1U, 3U})
        links.push_back({item, (item + step) % items, std::abs(uniform(random)) / 2});
    }
    const auto costOf = [&](auto isTrue) {
      float cost = 0;
      for (uint32_t item = 0; item < items; ++item) cost -= isTrue(item) ? preferences[item] : 0;
      for (const CutLink& link : links) cost += isTrue(link.from) == isTrue(link.to) ? 0 : link.cost;
      return cost;
    };
    const std::vector<bool> found = minimumCut(preferences, links);
    const float cost = costOf([&](uint32_t item) { return bool{found[item]}; });
    for (uint32_t bits = 0; bits < 1U << items; ++bits)
      REQUIRE(cost <= costOf([&](uint32_t item) { return (bits >> item & 1) == 1; }) + 1e-3f);
  }
}

TEST_CASE("fused arms are cut the same way each time, and the mesh keeps its vertices and stays closed") {
  for (unsigned seed = 0; seed < 3; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const Skeleton skeleton = skeletonOf(std::uniform_real_distribution(0.19f, 0.21f)(random));
    const Mesh mesh = seed == 2 ? unwelded(shellOf(skeleton)) : shellOf(skeleton);
    const auto [separation, cut, weights] = separated(mesh, skeleton);
    CHECK(separation.cuts.size() >= 2);
    REQUIRE(cut.positions.size() > mesh.positions.size());
    CHECK(std::equal(mesh.positions.begin(), mesh.positions.end(), cut.positions.begin()));
    CHECK(staysClosed(cut, weights));
    if (seed == 0) CHECK(separated(mesh, skeleton).separation.changes == separation.changes);
  }
}

TEST_CASE("an arm is cut free though it holds a loose thing far larger than itself") {
  const Skeleton skeleton = skeletonOf(0.2f);
  const Mesh body = shellOf(skeleton);
  Mesh mesh = body;
  const auto first = static_cast<uint32_t>(body.positions.size());
  for (const Vec3& position : body.positions) mesh.positions.emplace_back(position + Vec3(0.2f, 0, 0.4f));
  for (const auto& [a, b, c] : body.triangles) mesh.triangles.push_back({first + a, first + b, first + c});
  const auto isLeftArm = [](const auto& cut) { return cut.notice.joints.at(0) == "LeftArm"; };
  CHECK(std::ranges::any_of(separated(mesh, skeleton, first).separation.cuts, isLeftArm));
}

TEST_CASE("a body whose arms touch nothing is not cut") {
  const Skeleton skeleton = skeletonOf(0.45f);
  CHECK(separated(shellOf(skeleton), skeleton).separation.changes == MeshChanges());
}

}  // namespace marrow::test
