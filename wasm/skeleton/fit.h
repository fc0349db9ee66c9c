#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "anatomy/plans.h"
#include "anatomy/skeleton.h"
#include "geometry/notice.h"
#include "volume/solid.h"

namespace marrow {

// Points that a person has marked on a humanoid's surface, in model space. Either side may come first.
struct Markers {
  Vec3 chin;
  std::array<Vec3, 2> wrists;
  std::array<Vec3, 2> ankles;
};

// What is known about the model. Directions are in model space.
struct FitHints {
  std::optional<bool> humanoid;
  std::optional<Vec3> up;
  std::optional<Vec3> front;
  std::optional<int> fingers = std::nullopt;  // on each hand of a standard humanoid, 0 to 5
  std::optional<Plan> plan = std::nullopt;
  bool votesAnimal = true;  // whether a creature with legs gets the standard animal skeleton
  std::optional<Markers> markers = std::nullopt;
};

// How sure the networks were of each choice that a skeleton rests on. All but the last are chances.
struct Certainty {
  float orientation = 1;
  float body = 1;  // humanoid or not
  float limbs = 1;
  float labels = 1;       // the mean of each point's likeliest
  float uncertainty = 0;  // of the voted joints, as a share of the body's size
};

// Another way to understand the mesh.
struct Reading {
  bool humanoid = false;
  Eigen::Matrix3f bodyFrame;
  std::optional<Plan> plan;
  Skeleton skeleton;  // a sketch; empty where it would take another network's run
  float chance = 0;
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
  std::vector<Reading> readings;       // likeliest first
  std::optional<Certainty> certainty;  // where the networks ran
  float confidence = 0;  // 0 to 1: a grade from geometry, or else what is left after the notices
  Notices notices;
};

// From geometry alone.
FittedSkeleton fitSkeleton(const Solid& solid, const FitHints& hints = {});

// Warns, and lowers the confidence, where parts far apart were taken for one body.
void noteGaps(const Solid& solid, FittedSkeleton& fitted);

}  // namespace marrow
