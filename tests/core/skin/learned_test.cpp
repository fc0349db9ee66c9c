#include "skin/learned.h"

#include "skin/bind.h"
#include "skin/features.h"
#include "skin/rods.h"
#include "support/inference.h"
#include "support/soundness.h"

namespace marrow::test {
namespace {

Skeleton randomSkeleton(std::mt19937& random, int joints, float spread) {
  std::normal_distribution<float> normal;
  Skeleton skeleton;
  for (int joint = 0; joint < joints; ++joint)
    skeleton.push_back({"", static_cast<int>(random() % (joint + 1)) - 1,
                        spread * Vec3{normal(random), normal(random), normal(random)}});
  return skeleton;
}

bool areBounded(const Tensors& inputs) {
  return std::ranges::all_of(std::array{"points", "pairs", "bones"}, [&](const char* name) {
    return std::ranges::all_of(inputs.at(name).values, [](float value) { return std::abs(value) < 10; });
  });
}

}  // namespace

TEST_CASE("any mesh and skeleton give bounded features, and any answer gives sound weights") {
  std::mt19937 random(4);
  for (const float spread : {0.0f, 0.1f, 0.5f, 1e30f}) {
    const int joints = spread == 0.1f ? 1 : 30;
    CAPTURE(joints);
    CAPTURE(spread);
    const Mesh mesh = spread == 0.5f ? randomSoup(random) : rod();
    const Solid solid = buildSolid(mesh, {.voxels = 5000, .seeksMirror = false});
    const Skeleton skeleton = randomSkeleton(random, joints, spread);
    const SkinProblem problem = prepareSkin(solid, {solid, skeleton});
    CHECK(areBounded(problem.inputs));
    Tensor shares = problem.inputs.at("candidates");
    const std::array answers{0.0f, 0.3f, 1.0f, -1.0f, NAN, INFINITY};
    for (float& share : shares.values) share = answers[random() % answers.size()];
    expectSound(weightsFromShares(mesh, solid, problem, shares, spread == 0.5f ? 8 : 4), mesh, skeleton);
  }
}

TEST_CASE("the network sees a bounded number of sites, and the weights between them follow the heat") {
  const Mesh mesh = rod(64);
  const Solid solid = buildSolid(mesh);
  const SkinProblem problem = prepareSkin(solid, {solid, hinge()});
  REQUIRE(solid.proxy.mesh.positions.size() > 10000);
  CHECK(problem.inputs.at("pairs").shape[0] <= 1000);
  const Weights learned = complete(
      echoPrior, [&](Inference& inference) { return finishSkin(mesh, solid, problem, inference, 4); });
  const Weights prior = bindSkin(mesh, solid, hinge(), 4);
  float farthest = 0;
  for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex)
    farthest = std::max(farthest, std::abs(weightOn(learned, vertex, 1) - weightOn(prior, vertex, 1)));
  CHECK(farthest < 0.08f);
}

TEST_CASE("the weights are the network's, not the prior's") {
  const Mesh mesh = rod();
  const Solid solid = buildSolid(mesh);
  const auto allOnSecondBone = [](const std::string& model, const Tensors& inputs) {
    CHECK(model == "skin");
    Tensor shares = inputs.at("candidates");
    for (float& share : shares.values) share = share == 1 ? 1 : 0;
    return Tensors{{"shares", shares}};
  };
  const SkinProblem problem = prepareSkin(solid, {solid, hinge()});
  const Weights weights = complete(
      allOnSecondBone, [&](Inference& inference) { return finishSkin(mesh, solid, problem, inference, 4); });
  CHECK(maxWeight(mesh, weights, 0, [](const Vec3& /*p*/) { return true; }) == 0);
}

TEST_CASE("a joint's name says which part it is") {
  for (const auto& [name, plain] : std::initializer_list<std::pair<const char*, const char*>>{
           {"mixamorig:LeftHand", "the left hand"},
           {"mixamorig:RightHandMiddle2", "the right middle finger"},
           {"mixamorig:LeftForeArm", "the left forearm"},
           {"thigh_twist_01_r", "the right thigh"},
           {"DEF-shin.L", "the left shin"},
           {"Bip01 Pelvis", "the hip"},
           {"leg2_1_R", "the right leg"},
           {"Spring.004", "\"Spring.004\""},
           {"", "\"\""}})
    CHECK(readPartName(name).plain == plain);
  CHECK(readPartName("IKTarget.L").isHandle);
  CHECK_FALSE(readPartName("Spike").isHandle);
}

TEST_CASE("a rig of IK handles holds nothing, however deep") {
  const Mesh mesh = person();
  const Vec3 ankle = standingLeg().last;
  const Skeleton skeleton{{"root", -1, {0, 0, 0}},        {"pelvis", 0, {0, 0.95f, 0}},
                          {"ik_foot_root", 0, {0, 0, 0}}, {"ik_foot_l", 2, ankle},
                          tip(3, standingLeg().tip),      {"knee_pole", 1, {0.1f, 0.5f, 0.3f}}};
  const Layout layout(buildSolid(mesh), skeleton);
  REQUIRE(layout.bones.size() == 1);
  CHECK(layout.bones[0].joint == 1);
}

}  // namespace marrow::test
