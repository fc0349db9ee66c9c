#pragma once

#include <functional>

#include "separation/cut_mesh.h"

namespace marrow {

// A run of the edges between a part and the rest. A loop's last point is its first.
struct BoundaryRun {
  struct Step {
    HalfEdge inside;
    HalfEdge outside;
  };

  std::vector<uint32_t> points;
  std::vector<Step> steps;  // from each point to the next
  // At the first point and the last: whether the boundary goes on, uncut, so that both sides keep that point.
  std::array<bool, 2> isHeld{};

  [[nodiscard]] bool isLoop() const { return points.front() == points.back() && !isHeld[0]; }
};

// The runs whose points are all `isFree`, each with the point at either end that is not. A stretch between
// two runs that is shorter than `leastHold` joins them.
std::vector<BoundaryRun> findFreeRuns(const CutMesh& cut, const std::vector<bool>& isInside,
                                      const std::function<bool(uint32_t point)>& isFree, float leastHold);

}  // namespace marrow
