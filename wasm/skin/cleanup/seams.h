#pragma once

#include <map>

#include "skin/layout.h"

namespace marrow {

// Where the surface passes straight from one bone to another that is no neighbour of it. Such a seam is cloth
// or a web, which should stretch widely, or it is where two parts were fused, and neither should drag the
// other.
class Seams {
 public:
  Seams(const Mesh& mesh, const Layout& layout, const std::vector<Influences>& weights);

  // For the two ends of an edge.
  [[nodiscard]] bool isFused(uint32_t a, uint32_t b) const;
  // Whether the bones that hold the two ends meet only at a joint far from them.
  [[nodiscard]] bool areStrangers(uint32_t a, uint32_t b) const;

 private:
  using Key = std::array<uint32_t, 3>;  // a shell and two joints
  [[nodiscard]] Key keyOf(uint32_t a, uint32_t b) const;

  const Mesh& mesh_;
  const Layout& layout_;
  std::vector<int> owners_;
  std::map<Key, float> folds_;  // above zero where a seam mostly lies in a crease
};

}  // namespace marrow
