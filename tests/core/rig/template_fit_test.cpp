#include "rig/template_fit.h"

#include <algorithm>

#include "anatomy/name_styles.h"
#include "pose/mannequin.h"
#include "support/soundness.h"

namespace marrow::test {
namespace {

using Eigen::Quaternionf;

// Taller, Z up, with X along each bone, in an A-pose, and with joints that the standard skeleton lacks.
Skeleton foreignSkeleton(const RotationsByName& rotations) {
  Skeleton skeleton = Mannequin().posed(rotations).fit.skeleton;
  restyleNames(skeleton, NameStyle::Unreal);
  for (Joint& joint : skeleton) ++joint.parent;
  skeleton.insert(skeleton.begin(), {"root", -1, {0, jointNamed(skeleton, "ball_l").position.y(), 0}});
  const Joint elbow = jointNamed(skeleton, "lowerarm_l");
  const Vec3 wrist = jointNamed(skeleton, "hand_l").position;
  skeleton.push_back({"lowerarm_twist_01_l", findStandardBone("LeftForeArm") + 1,
                      (elbow.position + 3 * wrist) / 4, elbow.rotation});
  skeleton.push_back({"ik_hand_l", 0, wrist});
  const Quaternionf zUp(Eigen::AngleAxisf(1.5707964f, Vec3::UnitX()));
  for (Joint& joint : skeleton) {
    joint.position = zUp * joint.position * 120;
    joint.rotation = zUp * joint.rotation * Eigen::AngleAxisf(1.5707964f, Vec3::UnitZ());
  }
  return skeleton;
}

Skeleton chainOf(const std::vector<std::pair<std::string, int>>& joints) {
  Skeleton skeleton;
  for (const auto& [name, parent] : joints) skeleton.push_back({name, parent});
  return skeleton;
}

TEST_CASE("a named humanoid skeleton takes the fit's joints, and keeps its own axes and extras") {
  const Skeleton given = foreignSkeleton({{"LeftArm", {45, 0, 0}}, {"RightArm", {45, 0, 0}}});
  const Mannequin body = Mannequin().posed(crouch());
  const TemplateFit templateFit = fitTemplateByRoles(given, findRoles(given).value_or(Roles()), body.fit,
                                                     body.mesh.positions, body.weights);
  expectSound(templateFit.skeleton);
  CHECK(std::ranges::equal(templateFit.skeleton, given, {}, &Joint::parent, &Joint::parent));

  // The same skeleton in the body's pose is the right answer, but for its space.
  const Skeleton expected = foreignSkeleton(crouch());
  for (size_t joint = 1; joint + 1 < given.size(); ++joint) {
    CAPTURE(given[joint].name);
    CHECK((templateFit.skeleton[joint].position - templateFit.rotation * expected[joint].position / 120)
              .norm() < 1e-3f);
    CHECK(templateFit.skeleton[joint].rotation.angularDistance(templateFit.rotation *
                                                               expected[joint].rotation) < 0.05f);
  }
  CHECK(templateFit.skeleton.back().position == jointNamed(templateFit.skeleton, "hand_l").position);
}

TEST_CASE("roles are read from other conventions, and from none without legs") {
  Skeleton skeleton = chainOf({{"Bip01 Pelvis", -1},
                               {"Bip01 Spine", 0},
                               {"Bip01 L Clavicle", 1},
                               {"Bip01 L UpperArm", 2},
                               {"Bip01 L Forearm", 3},
                               {"Bip01 L Finger1", 4},
                               {"Bip01 L Finger11", 5},
                               {"shoulder.R", 1},
                               {"elbow.R", 7},
                               {"DEF-thigh.L", 0},
                               {"DEF-thigh.L.001", 9},
                               {"DEF-shin.L", 10},
                               {"RightLeg", 0},
                               {"RightKnee", 12},
                               {"IK_Foot.R", 0}});
  const Roles roles = findRoles(skeleton).value_or(Roles(standardBones().size()));
  const std::map<std::string, int> expected{{"Spine", 1},       {"LeftShoulder", 2},   {"LeftHandIndex2", 6},
                                            {"RightArm", 7},    {"RightShoulder", -1}, {"LeftUpLeg", 9},
                                            {"RightUpLeg", 12}, {"RightLeg", 13},      {"RightFoot", -1}};
  for (const auto& entry : expected) {
    CAPTURE(entry.first);
    CHECK(roles[findStandardBone(entry.first)] == entry.second);
  }
  skeleton.push_back({"FootIK.L", 11, {0, -1, 0}});
  CHECK(findRoles(skeleton).value_or(roles)[findStandardBone("LeftFoot")] == 15);
  skeleton.resize(9);
  CHECK(!findRoles(skeleton));
}

TEST_CASE("a dog's skeleton is fitted by shape to a longer dog that lies another way") {
  const Skeleton given = fitSkeleton(buildSolid(dog())).skeleton;
  const Eigen::Affine3f change = Eigen::Translation3f(5, 1, 2) *
                                 Eigen::AngleAxisf(1.5707964f, Vec3::UnitY()) *
                                 Eigen::Scaling(2.0f, 1.7f, 2.6f);
  const Solid solid = buildSolid(transformed(dog(), change));
  const TemplateFit templateFit = fitTemplateByShape(given, fitSkeleton(solid), solid);
  expectSound(templateFit.skeleton);
  for (size_t joint = 0; joint < given.size(); ++joint) {
    CAPTURE(given[joint].name);
    const Vec3 position = solid.proxy.frame.enter(templateFit.skeleton[joint].position);
    CHECK(solid.depthAt(position) > 0);
    CHECK((position - solid.proxy.frame.enter(change * given[joint].position)).norm() < 0.05f * solid.size);
  }
}

TEST_CASE("a skeleton that already fits the body is not moved") {
  const Solid solid = buildSolid(dog());
  const FittedSkeleton fit = fitSkeleton(solid);
  Skeleton given = fit.skeleton;
  given[1].position = (given[0].position + given[1].position) / 2;
  CHECK(std::ranges::equal(fitTemplateByShape(given, fit, solid).skeleton, given, {}, &Joint::position,
                           &Joint::position));
}

}  // namespace
}  // namespace marrow::test
