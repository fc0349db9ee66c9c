#pragma once

#include "anatomy/roles.h"

// A humanoid's parts from where its joints lie, whatever their names and the file's axes.
namespace marrow {

// The limbs, the neck and the head of a skeleton that stands upright on two legs. None for any other.
std::optional<Roles> findRolesByShape(const Skeleton& skeleton);

// For a hand that has no finger yet. `hand` is a standard bone.
void findFingersByShape(const Skeleton& skeleton, int hand, Roles& roles);

// Whether an upright body's feet both point behind it, so that what is called its left is its right.
bool facesBackward(const Skeleton& skeleton, const Roles& roles);

}  // namespace marrow
