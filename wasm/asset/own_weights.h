#pragma once

#include "asset/own_skin.h"

namespace marrow {

// The weights that an asset has, indexing `own.skeleton`; none if no mesh is bound. Faulty influences are
// passed over. A mesh without any follows the joint that it hangs under, or else the root.
std::optional<Weights> readOwnWeights(const Asset& asset, const OwnSkin& own);

// The same, for a file that is to be written with them. Throws NO_RIG where there are none.
Weights requireOwnWeights(const Asset& asset, const OwnSkin& own);

}  // namespace marrow
