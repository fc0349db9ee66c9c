#pragma once

#include <span>

#include "geometry/disjoint_sets.h"
#include "geometry/mesh.h"

namespace marrow {

// The path of a brush on the surface, in model space. Points more than two radii apart are separate dabs.
struct Stroke {
  std::vector<Vec3> points;
  float radius = 0;
  bool goesThrough = false;  // to all that is within the radius, connected or not
};

// A mesh prepared for weight painting. Vertices at one position are welded into one spot, so painting cannot
// open a seam.
class PaintSurface {
 public:
  struct Cover {
    uint32_t spot;
    float nearness;  // 1 on the path, 0 at the radius
  };

  explicit PaintSurface(const Mesh& mesh);

  [[nodiscard]] size_t spotCount() const { return surface_.positions.size(); }
  [[nodiscard]] const Vec3& position(uint32_t spot) const { return surface_.positions[spot]; }
  [[nodiscard]] std::span<const uint32_t> verticesAt(uint32_t spot) const { return vertices_.of(spot); }
  [[nodiscard]] std::span<const uint32_t> neighboursOf(uint32_t spot) const { return neighbours_.of(spot); }

  // The spots within the radius that the surface leads to from under the path, so that a stroke on an arm
  // leaves the ribs alone.
  [[nodiscard]] std::vector<Cover> under(const Stroke& stroke) const;

 private:
  // A list for each spot, end to end.
  struct Lists {
    std::vector<uint32_t> starts;
    std::vector<uint32_t> items;

    template <class ForEachPair>
    static Lists gather(size_t count, ForEachPair forEachPair);

    [[nodiscard]] std::span<const uint32_t> of(uint32_t spot) const {
      return std::span(items).subspan(starts[spot], starts[spot + 1] - starts[spot]);
    }
  };

  [[nodiscard]] std::vector<uint32_t> cornersUnder(const Stroke& stroke, const Box& reach) const;

  Mesh surface_;
  Lists vertices_;
  Lists neighbours_;  // once for each triangle that the two share
};

}  // namespace marrow
