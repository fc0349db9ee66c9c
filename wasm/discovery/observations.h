#pragma once

#include <memory>

#include "discovery/gated_rig.h"
#include "solver/quadratic.h"

namespace marrow {

// The frames that a rig is discovered from, and the surface that they show.
struct Observations {
  explicit Observations(const Mesh& mesh);

  std::vector<float> areas;  // by vertex: above zero, and summing to one
  std::vector<std::vector<uint32_t>> neighbours;
  std::vector<std::unique_ptr<Evidence>> frames;
  float floor = 0;
  float price = 0;       // of a joint, beside the sum of the frames' costs
  float grain = 0;       // the residual that costs as much as a difference of one between neighbours' weights
  bool isExact = false;  // whether the frames give every vertex in three dimensions
};

// The evidence's losses, with the penalties for passing through itself and for leaving the ground.
std::vector<Loss> lossesOf(const Observations& observations, const GatedRig& rig, Evidence& frame,
                           std::span<const Vec3> posed);

Quadratic costOf(const Observations& observations, const GatedRig& rig, Evidence& frame, const Pose& pose,
                 bool movesJoints = false);

// Gauss-Newton steps, each shortened until it helps. Returns the cost.
float settlePose(const Observations& observations, const GatedRig& rig, Evidence& frame, Pose& pose,
                 int steps);

// One step on the joints' positions and all the poses together.
void stepJoints(const Observations& observations, GatedRig& rig);

// One step on each vertex's weights, with the poses as they are.
void stepWeights(const Observations& observations, GatedRig& rig);

// Adds candidates where the fit is worst, such as on a jaw that the medial tree lacks. For exact frames.
void growJoints(const Observations& observations, GatedRig& rig, size_t count);

}  // namespace marrow
