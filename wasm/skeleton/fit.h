#pragma once

#include <optional>
#include <string>
#include <vector>

#include "anatomy/plans.h"
#include "anatomy/skeleton.h"
#include "geometry/notice.h"
#include "volume/solid.h"

namespace marrow {

// What is known about the model. Directions are in model space.
struct FitHints {
  std::optional<bool> humanoid;
  std::optional<Vec3> up;
  std::optional<Vec3> front;
  std::optional<int> fingers = std::nullopt;  // on each hand of a standard humanoid, 0 to 5
  std::optional<Plan> plan = std::nullopt;
  bool votesAnimal = true;  // whether a creature with legs gets the standard animal skeleton
};

struct FittedSkeleton {
  Skeleton skeleton;  // one root; names are unique
  bool humanoid = false;
  std::string plan;            // biped, quadruped, multiped or legless
  Vec3 up = Vec3::UnitY();     // along a model axis
  Vec3 front = Vec3::UnitZ();  // along another model axis
  // Columns: the body's left, up and front in model space. They leave the model's axes where it stands askew.
  Eigen::Matrix3f bodyFrame = Eigen::Matrix3f::Identity();
  // Whether the skeleton has the standard bones' names and axes. Fingers may be absent, and chains added.
  bool isStandard = false;
  std::optional<Anatomy> anatomy;      // of a creature, where the networks have decided it
  bool isAnimal = false;               // whether it is the standard animal skeleton
  std::vector<Skeleton> alternatives;  // of that: with the next likeliest legs, and with or without wings
  float confidence = 0;                // 0 to 1
  Notices notices;
};

// From geometry alone.
FittedSkeleton fitSkeleton(const Solid& solid, const FitHints& hints = {});

// Warns, and lowers the confidence, where parts far apart were taken for one body.
void noteGaps(const Solid& solid, FittedSkeleton& fitted);

}  // namespace marrow
