#pragma once

#include <optional>
#include <string>
#include <vector>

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
  // A network's guesses, weighed with the body's own clues. The surer, the longer, up to about one.
  Vec3 likelyUp = Vec3::Zero();
  Vec3 likelyFront = Vec3::Zero();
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
  float confidence = 0;  // 0 to 1
  Notices notices;
};

// From geometry alone.
FittedSkeleton fitSkeleton(const Solid& solid, const FitHints& hints = {});

// Warns, and lowers the confidence, where parts far apart were taken for one body.
void noteGaps(const Solid& solid, FittedSkeleton& fitted);

}  // namespace marrow
