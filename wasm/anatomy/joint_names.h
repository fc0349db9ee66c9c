#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "anatomy/parts.h"

// Reads a joint's name, in the conventions of Mixamo, Unreal, VRM, Rigify, 3ds Max and this library.
// Training calls the same functions.
namespace marrow {

struct PartName {
  Part part = Part::kUnknown;
  bool isTwist = false;
  bool isHandle = false;  // an IK target, a pole or a control
  bool isThumb = false;
  bool isGirdle = false;  // a collarbone or a hip bone, if it starts a limb
  std::string plain;      // "the left hand"; for an unknown part, its name in quotes
  std::string joint;      // the name that was read
};

PartName readPartName(std::string_view name);

// None for a name that does not say.
std::optional<LimbKind> kindInName(std::string_view name);
std::optional<Organ> organInName(std::string_view name);

// From a word of the name: `LeftArm`, `arm_l`, `Bip01 R Thigh`.
Side sideInName(std::string_view name);

// The name with left and right exchanged.
std::string mirroredName(std::string_view name);

// Whether it names the end of a bone: `HeadTop_End`, `Bip01 HeadNub`.
bool isTipName(std::string_view name);

// Whether it names something that keeps its shape: a horn, a weapon, or a limb that Marrow could not name.
bool isStiffName(std::string_view name);

// Whether it is what engines call the joint on the floor that carries root motion.
bool isFloorRootName(std::string_view name);

// Runs of letters in lower case: `mixamorig:LeftUpLeg` and `IKTarget.L` split at their capitals too.
std::vector<std::string> wordsOf(std::string_view name);

}  // namespace marrow
