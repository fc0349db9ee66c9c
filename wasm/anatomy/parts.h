#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// The parts of a body. A network knows its classes by number, so a change to its list needs a new model.
namespace marrow {

enum class Side : uint8_t { Centre, Left, Right };

// What a joint's name can say. The skin network's input.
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
  kAccessory,  // hair, cloth and other things that hang from the body
  kCount,
};

// What a creature's joint belongs to. The token network's output.
enum class Organ : uint8_t {
  kSpine,
  kNeck,
  kHead,
  kJaw,
  kTail,
  kLeg,
  kArm,
  kWing,
  kFin,
  kTentacle,
  kEar,  // or an antenna
  kLimb,
  kCount,
};

constexpr bool isTrunk(Organ organ) {
  return organ <= Organ::kTail;
}

// What a humanoid may have beyond the standard bones. The body network's output.
enum class Extra : uint8_t { kTail, kEar, kHair, kWing, kArm };

// What a chain of joints is, for posing and motion. Limbs are listed in this order.
enum class LimbKind : uint8_t { Leg, Arm, Wing, Fin, Tentacle, Tail, Ear, Finger, Toe, Other };

// As the library and written files spell them.
constexpr const char* nameOf(LimbKind kind) {
  constexpr std::array names{"leg",  "arm", "wing",   "fin", "tentacle",
                             "tail", "ear", "finger", "toe", "other"};
  return names.at(static_cast<size_t>(kind));
}

constexpr const char* nameOf(Side side) {
  return std::array{"centre", "left", "right"}.at(static_cast<size_t>(side));
}

}  // namespace marrow
