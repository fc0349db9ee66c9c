#include "anatomy/joint_names.h"

#include <doctest/doctest.h>

namespace marrow {
namespace {

TEST_CASE("sides are read from whole words of a name") {
  CHECK(mirroredName("mixamorig:LeftUpLeg") == "mixamorig:RightUpLeg");
  CHECK(mirroredName("Bip01 R Thigh") == "Bip01 L Thigh");
  CHECK(mirroredName("LHipJoint") == "RHipJoint");
  CHECK(mirroredName("lowerarm_twist_01_l") == "lowerarm_twist_01_r");
  for (const char* name : {"Leg", "tail", "Upright", "ROOT", ""}) CHECK(sideInName(name) == Side::Centre);
}

TEST_CASE("a name means the same limb to posing and to training") {
  for (const char* name : {"elbow.L", "LeftForeArm", "wrist_r"}) {
    CHECK(kindInName(name) == LimbKind::Arm);
    CHECK(organInName(name) == Organ::kArm);
  }
  for (const char* name : {"Knee_R", "Bip01 L Calf", "hoof.003"}) {
    CHECK(kindInName(name) == LimbKind::Leg);
    CHECK(organInName(name) == Organ::kLeg);
  }
}

TEST_CASE("an organ is read from its own word first, and then from words run together") {
  CHECK(organInName("wing_finger1") == Organ::kWing);
  CHECK(organInName("tail_fin") == Organ::kFin);
  CHECK(organInName("r-frontleg") == Organ::kLeg);
  CHECK(organInName("Hips") == Organ::kSpine);
  for (const char* name : {"Armature", "rear", "hip_l", "Bone.004", ""}) CHECK_FALSE(organInName(name));
}

TEST_CASE("a tip is named by a whole word") {
  for (const char* name : {"HeadTop_End", "toe.L_end_012", "Bip01 HeadNub", "mixamorig:LeftHandIndex4"})
    CHECK(isTipName(name));
  for (const char* name : {"Tendril", "bend", "LeftHandIndex3"}) CHECK_FALSE(isTipName(name));
}

}  // namespace
}  // namespace marrow
