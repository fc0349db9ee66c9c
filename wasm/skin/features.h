#pragma once

#include "geometry/network.h"
#include "skin/geodesic_prior.h"
#include "skin/layout.h"
#include "skin/sites.h"

namespace marrow {

constexpr int kCandidates = 8;  // bones that the network weighs at each site

// The skin networks' inputs, for S sites, K candidates and B bones. None changes when the model is turned
// or scaled. Training reads the same tensors, so a change here needs new models.
//   points      (S, .)
//   candidates  (S, K)     indices of bones; -1 where there are too few
//   pairs       (S, K, .)  a site as one candidate sees it; the first feature is the prior, the bone's heat
//   bones       (B, .)     the last features come from the joint's name
//   parents     (B)        the nearest bone above, or -1
//   relations   (B, B)     hops up to 7; plus 8 if the second carries the first, or 16 if it is carried
Tensors describeSkin(const Solid& solid, const Layout& layout, const std::vector<Prior>& priors,
                     const std::vector<Influences>& heat, const Sites& sites);

}  // namespace marrow
