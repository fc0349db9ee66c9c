#pragma once

#include "pipeline/model.h"

namespace marrow {

// Gives the model the joints, sockets, clips and weights of a rigged file. A revision with other proportions
// has the joints carried along with its surface, unless it `isPiece` for that body.
Task<Rig> rigLike(Model& model, Job& job, RigSettings settings, ModelFile old, bool isPiece);

}  // namespace marrow
