#pragma once

#include "recognition/label_field.h"
#include "skin/learned.h"

namespace marrow {

// Adds two more inputs of the skin network, each with a column for each `SurfaceLabel`:
//   labels       (S, .)  at the site
//   bone_labels  (B, .)  of the surface that the bone's heat reaches
void addLabelFeatures(const Solid& solid, const LabelField& field, SkinProblem& problem);

}  // namespace marrow
