#pragma once

#include "skeleton/landmarks.h"

namespace marrow {

// Looks closely at both hands: corrects the wrists, and places five fingers on each whatever the mesh has.
// Returns how many digits a hand shows: five, unless it clearly has fewer.
Task<int> findFingers(const Solid& solid, const LabelField& labels, Landmarks& landmarks,
                      Inference& inference);

// Merges a hand's five chains into as many digits, the thumb among them from two up.
// Returns the standard bones that are left over.
std::vector<int> mergeFingers(Landmarks& landmarks, const std::string& side, int digits);

}  // namespace marrow
