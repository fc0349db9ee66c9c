#pragma once

#include "animation/clip.h"
#include "skin/weights.h"

namespace marrow {

// A skeleton as its body is jointed. A file may hang a foot or a hand from an IK root, or keep its weights on
// a second copy of a limb. Here each such joint hangs from the limb that it belongs to, so that it moves with
// it.
class Puppet {
 public:
  // The weights may be none.
  Puppet(const Skeleton& real, const Weights& weights);

  [[nodiscard]] const Skeleton& skeleton() const { return skeleton_; }
  // The real joint behind each of the puppet's.
  [[nodiscard]] const std::vector<int>& sources() const { return sources_; }
  [[nodiscard]] Weights renumbered(Weights weights) const;

  // The same motion on the real skeleton, whose stray joints slide to keep up.
  [[nodiscard]] Clip toReal(Clip clip) const;

 private:
  Skeleton real_;
  Skeleton skeleton_;
  std::vector<int> sources_;
  std::vector<int> slots_;     // the reverse
  std::vector<bool> isStray_;  // by real joint
};

}  // namespace marrow
