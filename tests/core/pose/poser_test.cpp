#include "pose/poser.h"

#include <doctest/doctest.h>

#include "anatomy/joint_names.h"
#include "pose/mannequin.h"

namespace marrow::test {
namespace {

using Eigen::Quaternionf;

constexpr float kDegree = 0.0174533f;

Vec3 randomVector(std::mt19937& random) {
  std::normal_distribution<float> normal;
  return {normal(random), normal(random), normal(random)};
}

Quaternionf randomRotation(std::mt19937& random) {
  const Vec3 axis = randomVector(random);
  return Quaternionf(Eigen::AngleAxisf(1.2f * axis.norm(), axis.normalized()));
}

Posture randomPosture(const Poser& poser, std::mt19937& random) {
  Pose pose = bindPose(poser.skeleton());
  for (Quaternionf& rotation : pose.rotations) rotation = randomRotation(random);
  return {poser.skeleton(), pose};
}

Posture atRest(const Poser& poser) {
  return {poser.skeleton(), bindPose(poser.skeleton())};
}

int indexOf(const Poser& poser, const std::string& name) {
  return static_cast<int>(&jointNamed(poser.skeleton(), name) - poser.skeleton().data());
}

// Measured in the mannequin's own axes, whichever axes the poser was given.
float flexOf(const Posture& posture, const Skeleton& truth, int hinge) {
  const std::string& name = truth[hinge].name;
  Vec3 axis = -Vec3::UnitX();
  if (name.ends_with("Arm")) axis = (sideInName(name) == Side::Left ? 1.0f : -1.0f) * Vec3::UnitZ();
  const Vec3 upper = posture.at(hinge) - posture.at(hinge - 1);
  const Vec3 lower = posture.at(hinge + 1) - posture.at(hinge);
  return std::atan2((posture.rotation(hinge - 1) * truth[hinge - 1].rotation * axis).dot(upper.cross(lower)),
                    upper.dot(lower));
}

struct Person {
  Skeleton truth;
  Poser poser;
};

// In a T, an A and a crouch, lying down, and with arbitrary bone axes.
std::vector<Person> people() {
  const Mannequin plain;
  const Mannequin relaxed = plain.posed({{"LeftArm", {60, 0, 0}}, {"RightArm", {60, 0, 0}}});
  const Eigen::Isometry3f lying(Eigen::AngleAxisf(1.3f, Vec3(1, 2, 3).normalized()));
  std::vector<Person> all;
  for (const Mannequin& each : {plain, relaxed, plain.posed(crouch()), relaxed.placed(lying)})
    all.push_back({each.fit.skeleton, Poser(each.fit.skeleton, each.fit.bodyFrame)});
  Skeleton bare = relaxed.fit.skeleton;
  for (Joint& joint : bare) joint.rotation.setIdentity();
  all.push_back({relaxed.fit.skeleton, Poser(bare, relaxed.fit.bodyFrame)});
  return all;
}

void addChain(Skeleton& skeleton, int parent, const std::string& stem, const std::vector<Vec3>& points,
              const std::string& side = "") {
  for (size_t index = 0; index < points.size(); ++index) {
    Joint joint{stem, parent, points[index]};
    joint.name.append("_").append(std::to_string(index + 1)).append(side);
    joint.position.x() *= side == "_R" ? -1 : 1;
    joint.deforms = index + 1 < points.size();
    parent = static_cast<int>(skeleton.size());
    skeleton.push_back(joint);
  }
}

// Its root is at the shoulders, so the hind legs hang behind it.
Skeleton beast() {
  Skeleton skeleton{{"root", -1, {0, 1, 0.5f}},       {"back", 0, {0, 1, 0}},
                    {"rump", 1, {0, 1, -0.5f}},       {"neck_1", 0, {0, 1.1f, 0.7f}},
                    {"neck_2", 3, {0, 1.25f, 0.85f}}, {"head", 4, {0, 1.4f, 1}},
                    {"head_end", 5, {0, 1.35f, 1.3f}}};
  skeleton.back().deforms = false;
  for (const char* side : {"_R", "_L"}) {
    addChain(skeleton, 2, "leg1",
             {{0.2f, 0.9f, -0.5f},
              {0.2f, 0.6f, -0.35f},
              {0.2f, 0.35f, -0.6f},
              {0.2f, 0.06f, -0.55f},
              {0.2f, 0, -0.45f}},
             side);
    addChain(skeleton, 0, "leg2",
             {{0.2f, 0.9f, 0.5f}, {0.2f, 0.5f, 0.5f}, {0.2f, 0.06f, 0.5f}, {0.2f, 0, 0.6f}}, side);
  }
  std::vector<Vec3> tail(8);
  for (size_t link = 0; link < tail.size(); ++link)
    tail[link] = {0, 1, -0.6f - 0.15f * static_cast<float>(link)};
  addChain(skeleton, 2, "tail", tail);
  return skeleton;
}

std::string describe(const BodyParts& parts) {
  std::string text;
  for (const LimbChain& limb : parts.limbs) {
    if (limb.kind == LimbKind::Finger) continue;
    text.append(nameOf(limb.side)).append(" ").append(nameOf(limb.kind)).append(" ");
    text.append(std::to_string(limb.joints[limb.end])).append(", ");
  }
  return text;
}

TEST_CASE("a beast's limbs are found by shape as they are by name") {
  Skeleton skeleton = beast();
  const BodyParts named = findBodyParts(skeleton, Eigen::Matrix3f::Identity());
  CHECK(describe(named) == "left leg 23, right leg 14, left leg 19, right leg 10, centre tail 32, ");
  CHECK(named.trunk.rear == std::vector{1, 2});
  CHECK(named.trunk.neck == std::vector{3, 4});
  for (size_t joint = 0; joint < skeleton.size(); ++joint)
    skeleton[joint].name = "Bone." + std::to_string(joint);
  const BodyParts nameless = findBodyParts(skeleton, Eigen::Matrix3f::Identity());
  CHECK(describe(nameless) == describe(named));
  CHECK(nameless.trunk.head == 5);
  CHECK(nameless.twins == named.twins);
}

TEST_CASE("knees and elbows never bend backward, whatever the rest pose") {
  std::mt19937 random(1);
  for (const auto& [truth, poser] : people()) {
    for (const char* name : {"LeftLeg", "RightLeg", "LeftForeArm", "RightForeArm"}) {
      CAPTURE(name);
      const int hinge = indexOf(poser, name);
      Posture dragged = atRest(poser);
      for (int trial = 0; trial < 8; ++trial) {
        poser.reach(dragged, hinge + 1, dragged.at(hinge - 1) + 0.35f * randomVector(random),
                    {dragged.at(hinge) + randomVector(random)});
        CHECK(flexOf(dragged, truth, hinge) > -kDegree);
        Posture limited = atRest(poser);
        limited.setLocalRotation(hinge, randomRotation(random));
        poser.limit(limited);
        CHECK(flexOf(limited, truth, hinge) > -kDegree);
      }
    }
  }
}

TEST_CASE("limits allow the bind pose, and what they have allowed") {
  std::mt19937 random(2);
  for (const auto& [truth, poser] : people()) {
    Posture wild = randomPosture(poser, random);
    poser.limit(wild);
    for (const Posture& before : {atRest(poser), wild}) {
      Posture after = before;
      poser.limit(after);
      for (int joint = 0; joint < std::ssize(truth); ++joint)
        CHECK((after.at(joint) - before.at(joint)).norm() < 1e-3f);
    }
  }
}

TEST_CASE("a hand or a foot reaches any place that is within its limits") {
  std::mt19937 random(3);
  for (const auto& [truth, poser] : people()) {
    for (const char* name : {"LeftFoot", "RightHand"}) {
      const int end = indexOf(poser, name);
      for (int trial = 0; trial < 10; ++trial) {
        Posture goal = atRest(poser);
        for (const int joint : {end - 2, end - 1}) goal.setLocalRotation(joint, randomRotation(random));
        poser.limit(goal);
        // At the very corner of its range, a limb would need the sideways play that IK leaves unused.
        for (const int joint : {end - 2, end - 1})
          goal.setLocalRotation(joint, goal.pose().rotations[joint].slerp(0.15f, Quaternionf::Identity()));
        poser.limit(goal);
        Posture posture = atRest(poser);
        poser.reach(posture, end, goal.at(end));
        CHECK((posture.at(end) - goal.at(end)).norm() < 1e-3f);
      }
    }
  }
}

TEST_CASE("a knee faces its pole, and a lifted foot stays level") {
  const Mannequin mannequin;
  const Poser poser(mannequin.fit.skeleton, mannequin.fit.bodyFrame);
  const int foot = indexOf(poser, "LeftFoot");
  Posture posture = atRest(poser);
  const Vec3 target = posture.at(foot) + Vec3(0, 0.15f, 0);
  poser.reach(posture, foot, target, {target + Vec3(1, 0, 2)});
  const Vec3 knee = posture.at(foot - 1) - target;
  CHECK(knee.z() > 0.1f);
  CHECK(knee.x() == doctest::Approx(knee.z() / 2).epsilon(1e-3));
  CHECK(posture.rotation(foot).angularDistance(Quaternionf::Identity()) < 1e-3f);
}

TEST_CASE("feet stay planted while the hips sink, and hold them back when they rise") {
  const Mannequin mannequin;
  for (const Poser& poser :
       {Poser(mannequin.fit.skeleton, mannequin.fit.bodyFrame), Poser(beast(), mannequin.fit.bodyFrame)}) {
    for (const float rise : {-0.25f, 3.0f}) {
      const Posture rest = atRest(poser);
      Posture posture = rest;
      poser.reach(posture, 0, rest.at(0) + Vec3(0.03f, rise, 0));
      CHECK(posture.at(0).y() - rest.at(0).y() == doctest::Approx(std::min(rise, 0.0f)).epsilon(0.02));
      for (const LimbChain& limb : poser.parts().limbs) {
        const int toe = limb.joints.back();
        if (limb.kind == LimbKind::Leg) CHECK((posture.at(toe) - rest.at(toe)).norm() < 5e-3f);
      }
    }
  }
}

TEST_CASE("a beast's legs fold the way they lean, and a straight foreleg at an elbow") {
  const Poser poser(beast(), Eigen::Matrix3f::Identity());
  const Posture rest = atRest(poser);
  Posture posture = rest;
  const auto forward = [&](const char* name) {
    return posture.at(indexOf(poser, name)).z() - rest.at(indexOf(poser, name)).z();
  };
  for (const int foot : {indexOf(poser, "leg1_4_L"), indexOf(poser, "leg2_3_L")}) {
    poser.reach(posture, foot, rest.at(foot) + Vec3(0, 0.25f, 0));
    CHECK(posture.at(foot).y() == doctest::Approx(0.31f).epsilon(1e-3));
  }
  CHECK(forward("leg1_2_L") > 0.03f);
  CHECK(forward("leg1_3_L") < -0.03f);
  CHECK(forward("leg2_2_L") < -0.1f);
}

TEST_CASE("a tail reaches to the side and along itself, and spreads the bend") {
  const Poser poser(beast(), Eigen::Matrix3f::Identity());
  const int tip = indexOf(poser, "tail_8");
  for (const Vec3& target : {Vec3(0.6f, 1.2f, -1.1f), Vec3(0, 1, -1.4f)}) {
    Posture posture = atRest(poser);
    poser.reach(posture, tip, target);
    CHECK((posture.at(tip) - target).norm() < 2e-3f);
    for (const Quaternionf& rotation : posture.pose().rotations)
      CHECK(rotation.angularDistance(Quaternionf::Identity()) < 1);
  }
}

TEST_CASE("a beast lowers its head with its neck alone") {
  Skeleton skeleton = beast();
  // Rooted at the shoulders it has no spine, so the first joint of its neck becomes one.
  skeleton[3].name = "spine_1";
  const Poser poser(skeleton, Eigen::Matrix3f::Identity());
  Posture posture = atRest(poser);
  poser.reach(posture, 5, {0, 0.8f, 1});
  CHECK(posture.at(5).y() < 1.25f);
  CHECK(posture.at(4).isApprox(skeleton[4].position));
}

TEST_CASE("a head looks at a target, but not behind itself") {
  const Mannequin mannequin = Mannequin().posed({{"Head", {0, 30, 0}}});
  const Poser poser(mannequin.fit.skeleton, mannequin.fit.bodyFrame);
  const int head = indexOf(poser, "Head");
  const auto missAt = [&](const Vec3& target) {
    Posture posture = atRest(poser);
    poser.lookAt(posture, target);
    const Vec3 gaze = posture.rotation(head) * poser.skeleton()[head].rotation * Vec3::UnitZ();
    return (gaze - (target - posture.at(head)).normalized()).norm();
  };
  CHECK(missAt({-2, 2.5f, 2}) < 0.01f);
  CHECK(missAt({-0.5f, 1.5f, -3}) > 0.5f);
}

TEST_CASE("a mirrored pose is the mirror image, even of a body modelled lopsided") {
  std::mt19937 random(4);
  for (const auto& [truth, poser] : people()) {
    const Posture posture = randomPosture(poser, random);
    const Posture mirrored = poser.mirror().reflect(posture, Side::Centre);
    const Posture twice = poser.mirror().reflect(mirrored, Side::Centre);
    const Vec3 left = poser.bodyFrame().col(0);
    for (const char* name : {"LeftForeArm", "RightHand", "LeftFoot", "RightToeBase", "Head"}) {
      CAPTURE(name);
      const int joint = indexOf(poser, name);
      const Vec3 offset = posture.at(joint) - posture.at(0);
      const Vec3 image = mirrored.at(poser.parts().twins[joint]) - mirrored.at(0);
      CHECK((image - (offset - 2 * offset.dot(left) * left)).norm() < 2e-3f);
      CHECK((twice.at(joint) - posture.at(joint)).norm() < 2e-3f);
    }
  }
}

TEST_CASE("any tree of joints can be posed") {
  std::mt19937 random(5);
  const std::array names{"Bone",  "leg_L", "leg_R", "arm_L",       "Head",
                         "Spine", "tail",  "IK",    "LeftForeArm", "jaw"};
  for (int trial = 0; trial < 60; ++trial) {
    Skeleton skeleton(1 + random() % 16);
    for (int joint = 0; joint < std::ssize(skeleton); ++joint) {
      const int parent = random() % 3 == 0 ? static_cast<int>(random() % (joint + 1)) - 1 : joint - 1;
      skeleton[joint] = {names.at(random() % names.size()), parent, randomVector(random).array().round(),
                         randomRotation(random), random() % 5 > 0};
    }
    const Poser poser(skeleton, Eigen::Matrix3f::Identity());
    Posture posture = randomPosture(poser, random);
    poser.reach(posture, static_cast<int>(random() % skeleton.size()), randomVector(random));
    poser.limit(posture);
    posture = poser.mirror().reflect(posture, Side::Centre);
    for (int joint = 0; joint < std::ssize(skeleton); ++joint) REQUIRE(posture.at(joint).allFinite());
  }
}

}  // namespace
}  // namespace marrow::test
