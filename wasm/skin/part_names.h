#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace marrow {

// The network reads these by number, so a change here needs a new model.
enum class Part : uint8_t {
  kUnknown,
  kHips,
  kSpine,
  kNeck,
  kHead,
  kJaw,
  kEye,
  kFace,
  kShoulder,
  kArm,
  kHand,
  kFinger,
  kLeg,
  kFoot,
  kTail,
  kWing,
  kTrimming,  // hair, cloth and other things that hang from the body
  kCount,
};

// What a joint's name says, in the conventions of Mixamo, Unreal, VRM, Rigify, 3ds Max and this library.
struct PartName {
  Part part = Part::kUnknown;
  bool isTwist = false;
  bool isHandle = false;  // an IK target, a pole or a control
  std::string plain;      // "the left hand"; for an unknown part, its name in quotes
};

// Runs of letters in lower case: `mixamorig:LeftUpLeg` and `IKTarget.L` split at their capitals too.
std::vector<std::string> wordsOf(std::string_view name);

PartName readPartName(std::string_view name);

}  // namespace marrow
