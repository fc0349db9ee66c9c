#pragma once

#include "anatomy/roles.h"
#include "asset/own_skin.h"
#include "pose/limbs.h"

// The optional parts of a VRM.
namespace marrow {

// `VRMC_vrm.expressions`, from the morph targets' names. Null for none.
Json findExpressions(const Asset& asset);

// `VRMC_springBone`, for the chains that hang loose. Null for none. The positions and weights
// are in the skeleton's bind pose, and `scale` takes that to metres.
Json findSprings(const OwnSkin& own, const Roles& roles, const BodyParts& parts,
                 std::span<const Vec3> positions, const Weights& weights, double scale);

}  // namespace marrow
