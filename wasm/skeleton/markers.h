#pragma once

#include "recognition/recogniser.h"
#include "skeleton/fit.h"
#include "skeleton/landmarks.h"

// A person's markers steer the fit of a humanoid: first its axes, then its labels, and last its joints.
namespace marrow {

// Sets the body, up and front that the markers imply.
void orientByMarkers(const Solid& solid, const Markers& markers, FitHints& hints);

void labelMarked(const Recogniser& recogniser, const Markers& markers, Hypothesis& seen);

// Brings the joints that missed their markers to them. The body frame is in model space.
void followMarkers(const Solid& solid, const Markers& markers, const Eigen::Matrix3f& bodyFrame,
                   Landmarks& landmarks);

}  // namespace marrow
