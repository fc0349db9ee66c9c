#include "skin/assessment.h"

#include "skin/bind.h"
#include "skin/rods.h"

namespace marrow::test {
namespace {

// Each vertex wholly on the joint `holder(position)`.
template <class Holder>
SkinAssessment judgeHard(const Mesh& mesh, const Skeleton& skeleton, Holder holder) {
  Weights weights{1, {}, std::vector<float>(mesh.positions.size(), 1)};
  for (const Vec3& position : mesh.positions) weights.joints.push_back(holder(position));
  return assessSkin(buildSolid(mesh), skeleton, weights);
}

SkinAssessment judgeBound(const Mesh& mesh, const Skeleton& skeleton) {
  const Solid solid = buildSolid(mesh);
  return assessSkin(solid, skeleton, bindSkin(mesh, solid, skeleton, 4));
}

}  // namespace

TEST_CASE("a sound rig has no flaw, and one whose bones miss half the body has a lower quality") {
  const SkinAssessment sound = judgeBound(rod(), hinge());
  CHECK(sound.flaws.empty());
  CHECK(sound.quality > 0.95f);
  CHECK(judgeBound(rod(), {{"upper", -1, {0, 0, 0}}, tip(0, {0, 0.8f, 0})}).quality < 0.7f);
}

TEST_CASE("fused parts are named in plain words, with their place in the model's own space") {
  const Eigen::Affine3f moved = Eigen::Translation3f(50, 0, 0) * Eigen::Scaling(10.0f);
  Skeleton skeleton = legs(0.1f);
  for (Joint& joint : skeleton) joint.position = moved * joint.position;
  const SkinAssessment assessment =
      judgeHard(transformed(fusedLegs(), moved), skeleton, [](const Vec3& p) { return p.x() > 50 ? 1 : 3; });
  const auto fused = std::ranges::find_if(assessment.flaws, [](const Flaw& flaw) {
    return flaw.notice.code == "PARTS_FUSED" &&
           flaw.notice.values == Notice::Values{{"part", "the left thigh"}, {"other", "the right thigh"}};
  });
  REQUIRE(fused != assessment.flaws.end());
  CHECK((fused->centre - Vec3(50, 5, 0)).norm() < 1);
  CHECK(fused->radius == doctest::Approx(3).epsilon(0.4));
  CHECK(assessment.quality < 0.95f);
}

TEST_CASE("a split skirt is said to stretch, and a joint in the open to lie outside") {
  const SkinAssessment split =
      judgeHard(skirt(), legs(0.1f), [](const Vec3& p) { return p.x() > 0 ? 1 : 3; });
  CHECK(std::ranges::any_of(split.flaws, [](const Flaw& flaw) {
    return flaw.notice.code == "SURFACE_STRETCHES" &&
           std::get<std::string>(flaw.notice.values.at("part")).ends_with("thigh");
  }));

  Skeleton skeleton = hinge();
  skeleton[1] = {"elbow_L", 0, {0.3f, 1, 0}};
  const SkinAssessment stray = judgeBound(rod(), skeleton);
  CHECK(std::ranges::any_of(stray.flaws, [](const Flaw& flaw) {
    return flaw.notice.code == "JOINT_OUTSIDE" &&
           flaw.notice.values == Notice::Values{{"part", "the left forearm"}};
  }));
}

}  // namespace marrow::test
