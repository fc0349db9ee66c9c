#pragma once

#include "separation/separable.h"
#include "skin/weights.h"

// What a humanoid holds in its hands.
namespace marrow {

struct Prop {
  Separable part;
  int otherHand = -1;  // that holds it too
  // In model space: where the hand holds it, and its longest way.
  Vec3 grip = Vec3::Zero();
  Vec3 along = Vec3::UnitY();
};

// What a person has said that a place is.
enum class PropVote : uint8_t { None, Body, EitherHand, LeftHand, RightHand };

// At most one for each hand. The votes are by proxy vertex.
std::vector<Prop> findProps(const LabelledMesh& labelled, const Skeleton& skeleton,
                            std::span<const PropVote> votes);

// Gives a hand its fingers' weights, so that it keeps its grip in any clip.
void closeHand(const Skeleton& skeleton, int hand, Weights& weights);

// Appends a joint for the prop, and below it a mark for the other hand. Returns the first.
int addPropJoint(const Prop& prop, const Eigen::Matrix3f& bodyFrame, Skeleton& skeleton);

// Those that hold a prop's joint or its mark.
std::vector<int> findHoldingHands(const Skeleton& skeleton);

}  // namespace marrow
