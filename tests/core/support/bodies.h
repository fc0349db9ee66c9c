#pragma once

#include <random>

#include "geometry/segment.h"

// Test bodies made of overlapping capsules. Metres, +Y up, facing +Z, so the body's left is +X.
namespace marrow::test {

void addCapsule(Mesh& mesh, const Segment& axis, float radius, int sides = 12);
void addBox(Mesh& mesh, const Vec3& centre, const Vec3& sizes);

// A left arm or leg.
struct LimbJoints {
  Vec3 root;
  Vec3 middle;
  Vec3 last;
  Vec3 tip;
};

LimbJoints outstretchedArm();
LimbJoints standingLeg();

Mesh person(const LimbJoints& leftArm = outstretchedArm(), const LimbJoints& rightArm = outstretchedArm(),
            int sides = 12);
Mesh dog();
Mesh spider();
Mesh snake();
Mesh bat();

// Triangles of any size anywhere, some of them flat or repeated.
Mesh randomSoup(std::mt19937& random);

Mesh transformed(Mesh mesh, const Eigen::Affine3f& by);
// Gives every triangle its own three vertices.
Mesh unwelded(const Mesh& mesh);

}  // namespace marrow::test
