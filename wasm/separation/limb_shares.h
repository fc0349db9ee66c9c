#pragma once

#include "separation/cut_mesh.h"
#include "separation/separable.h"

namespace marrow {

// How much of each point's weight is on one limb, while that is mended.
class LimbShares {
 public:
  // Both must outlive it.
  LimbShares(CutMesh& cut, const Separable& limb);

  // Takes off the limb the weight of the rest of the body, and off the rest that of the limb, wherever it has
  // jumped a gap or a cut: where the way over the surface is much longer than the way through the air. Around
  // the joint, and on cloth, the blend stays. `isInside` is by face, and `size` is the body's.
  void keepApart(const std::vector<bool>& isInside, float size);

  // Widens the blend where it is steeper than the limb allows, as in an armpit or down the middle of a skirt.
  // The flagged points do not change.
  void limitStrain(const std::vector<bool>& isFixed);

  // Gives the mesh these shares.
  void apply() const;

 private:
  [[nodiscard]] std::vector<float> envelope(float slope, float sign, const std::vector<bool>& isFixed) const;
  void smooth(const std::vector<bool>& isFixed);

  CutMesh& cut_;
  const Separable& limb_;
  std::vector<float> before_;
  std::vector<float> shares_;
};

}  // namespace marrow
