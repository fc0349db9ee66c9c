#pragma once

#include "skeleton/medial/curve.h"

namespace marrow {

struct Limb {
  Curve curve;                 // from where the limb pivots, inside what carries it, to its tip
  float volume = 0;            // share of the body's, with all that hangs from it
  int carrier = -1;            // an earlier limb, or -1 for the trunk
  int twin = -1;               // the same limb on the other side
  bool isMirrorImage = false;  // of its twin, which comes earlier
};

// A body as one trunk, from surface to surface, and the limbs that are worth a joint.
struct MedialBody {
  Curve trunk;
  std::vector<Limb> limbs;
};

MedialBody findAnatomy(const Solid& solid);

// The arc of the trunk where a limb joins it, the same for both of a pair.
float attachment(const MedialBody& anatomy, const Limb& limb);

}  // namespace marrow
