#pragma once

#include <array>
#include <cstdint>

// The classes of the surface network, which knows them by number: a change here needs a new model.
namespace marrow {

// What a piece of surface is. Each left is followed by its right.
enum class SurfaceLabel : uint8_t {
  kTrunk,
  kHead,  // with the neck
  kEar,
  kHorn,  // or an antler, a tusk or a whisker
  kHair,  // that hangs: also a beard or a mane
  kTail,
  kFin,
  kTentacle,
  kCloth,  // that hangs: a skirt, a robe or a cape
  kLoad,   // a pack, a quiver or a saddle
  kBase,   // a floor or a plinth
  kLeftArm,
  kRightArm,
  kLeftForeleg,  // the foremost pair, on a body with four legs or more
  kRightForeleg,
  kLeftLeg,
  kRightLeg,
  kLeftWing,
  kRightWing,
  kLeftProp,  // held in that hand
  kRightProp,
};

constexpr std::array kSurfaceLabelNames{"trunk",  "head",      "ear",       "horn",  "hair",  "tail",
                                        "fin",    "tentacle",  "cloth",     "load",  "base",  "arm_l",
                                        "arm_r",  "foreleg_l", "foreleg_r", "leg_l", "leg_r", "wing_l",
                                        "wing_r", "prop_l",    "prop_r"};
constexpr int kSurfaceLabels = kSurfaceLabelNames.size();

constexpr int indexOf(SurfaceLabel label) {
  return static_cast<int>(label);
}

// What a body is. Creatures go by their pairs of legs.
enum class BodyClass : uint8_t { kHumanoid, kObject, kLegless, kBiped, kQuadruped, kHexapod, kOctopod };

constexpr std::array kBodyClassNames{"humanoid",  "object",  "legless", "biped",
                                     "quadruped", "hexapod", "octopod"};
constexpr int kBodyClasses = kBodyClassNames.size();

}  // namespace marrow
