#pragma once

#include "discovery/gated_rig.h"
#include "solver/quadratic.h"

// Hard Concrete gates: Louizos, Welling and Kingma 2018. A joint's rotation is scaled by its gate.
namespace marrow {

// The gate without its noise, 0 to 1.
float openingOf(float logAlpha);

// An expectation over the gate's noise, and its derivative by `logAlpha`.
struct Expected {
  float value = 0;
  float slope = 0;
};

// The probability that the gate is not zero.
Expected chanceOpen(float logAlpha);
// The square of one minus the gate.
Expected squareShut(float logAlpha);

// Takes a step on every gate, and returns those that have closed. An open joint costs `price`, and more where
// its twin is shut. `costs` holds each frame's about its pose, and the poses are moved to make up for the
// gates.
std::vector<bool> stepGates(GatedRig& rig, std::span<const Quadratic> costs, float price);

}  // namespace marrow
