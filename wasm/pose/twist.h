#pragma once

#include <span>

#include "anatomy/skeleton.h"
#include "skin/weights.h"

// Twist bones spread a rotation about a limb's length, so that linear skinning keeps the limb's volume.
namespace marrow {

// A joint rotates about one of its own axes by `share` of its source's rotation about the same line.
struct Twist {
  int joint = 0;
  int source = 0;
  float share = 0;
  Vec3 axis = Vec3::UnitY();  // or, with Unreal's axes, +X or -X
};

// The part of its parent's weight that a joint takes: none at `start`, and all at the end of `span`.
struct Share {
  int joint = -1;
  Vec3 start;
  Vec3 span;
};

// The joints must hold no weight yet, and have different parents.
void shareAlong(const Skeleton& skeleton, std::span<const Share> shares, std::span<const Vec3> positions,
                Weights& weights);

// Adds up the slots of a vertex that name the same joint.
void mergeRepeats(Weights& weights);

// Gives a standard skeleton's upper arms, forearms and thighs one each, after all other joints.
void addTwistBones(Skeleton& skeleton);

// The childless joints that have a twist bone's name in any style, and lie along the limb that it names.
std::vector<Twist> findTwists(const Skeleton& skeleton);

// Moves part of each limb's weight to its twist bone, which must hold none yet.
void shareWithTwists(const Skeleton& skeleton, std::span<const Vec3> positions, Weights& weights);

// Adds the twist bones' rotations to `rotations`, which holds one per joint, about the joint's own bind axes.
void driveTwists(const Skeleton& skeleton, std::span<Eigen::Quaternionf> rotations);
// For many poses of one skeleton, with what `findTwists` found.
void driveTwists(const Skeleton& skeleton, std::span<const Twist> found,
                 std::span<Eigen::Quaternionf> rotations);

}  // namespace marrow
