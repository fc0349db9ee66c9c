#include "skin/face_joints.h"

#include "skin/bind.h"
#include "skin/rods.h"
#include "support/soundness.h"

namespace marrow::test {
namespace {

Mesh bust() {
  Mesh mesh;
  addCapsule(mesh, {{0, 0, 0}, {0, 1.1f, 0}}, 0.1f);
  addCapsule(mesh, {{0, 1.25f, 0}, {0, 1.35f, 0}}, 0.2f, 24);
  return mesh;
}

void addPair(Mesh& mesh, const Vec3& left) {
  for (const Vec3& centre : {left, reflected(left)}) addCapsule(mesh, {centre, centre}, 0.035f);
}

Skeleton spine() {
  return {{"spine_1", -1, {0, 0, 0}},
          {"neck_1", 0, {0, 0.9f, 0}},
          {"head", 1, {0, 1.1f, 0}},
          tip(2, {0, 1.55f, 0})};
}

Skeleton withFace(const Mesh& mesh, const Skeleton& skeleton = spine()) {
  return withFaceJoints(buildSolid(mesh), skeleton, Vec3::UnitY(), Vec3::UnitZ());
}

}  // namespace

TEST_CASE("separate eyeballs get a joint each, which holds its ball and nothing else") {
  Mesh mesh = bust();
  const size_t firstOfEye = mesh.positions.size();
  const Vec3 left(0.07f, 1.33f, 0.17f);
  addPair(mesh, left);
  const Skeleton skeleton = withFace(mesh);
  expectSound(skeleton);
  REQUIRE(skeleton.size() == 6);
  CHECK(skeleton[4].name == "eye_L");
  CHECK((skeleton[4].position - left).norm() < 0.005f);
  CHECK(withFace(mesh, skeleton).size() == 6);

  const Weights weights = bindSkin(mesh, buildSolid(mesh), skeleton, 4);
  size_t wrong = 0;
  for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const bool onEye = vertex >= firstOfEye && mesh.positions[vertex].x() > 0;
    if (weightOn(weights, vertex, 4) != (onEye ? 1 : 0)) ++wrong;
  }
  CHECK(wrong == 0);
}

TEST_CASE("round ears are no eyes, and a closed muzzle has no jaw") {
  Mesh mesh = bust();
  addPair(mesh, {0.2f, 1.35f, 0});
  addCapsule(mesh, {{0, 1.27f, 0.1f}, {0, 1.27f, 0.45f}}, 0.06f);
  CHECK(withFace(mesh).size() == spine().size());
}

TEST_CASE("an open mouth gets a jaw that runs to the chin") {
  Mesh mesh = bust();
  addCapsule(mesh, {{0, 1.3f, 0.1f}, {0, 1.34f, 0.5f}}, 0.05f);
  addCapsule(mesh, {{0, 1.2f, 0.1f}, {0, 1.1f, 0.45f}}, 0.04f);
  const Skeleton skeleton = withFace(mesh);
  expectSound(skeleton);
  REQUIRE(skeleton.size() == 6);
  CHECK(skeleton[4].name == "jaw");
  CHECK(skeleton[4].position.z() < 0.2f);
  CHECK((skeleton[5].position - Vec3(0, 1.1f, 0.48f)).norm() < 0.04f);
}

}  // namespace marrow::test
