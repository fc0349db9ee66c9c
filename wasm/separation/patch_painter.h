#pragma once

#include "geometry/appearance.h"
#include "geometry/nearest.h"
#include "separation/cut_mesh.h"

namespace marrow {

// Gives patches the look of the surface on their own side of a cut, mirrored about it. A triangle whose
// corners would fall on different islands of the atlas takes one colour instead, which leaves no streak.
class PatchPainter {
 public:
  // `faces` are those of that side near the cut, and at least one. `size` is the body's.
  PatchPainter(CutMesh& cut, const Appearance& appearance, std::vector<uint32_t> faces, float size);

  // A vertex of a patch.
  struct Corner {
    uint32_t point = 0;
    uint32_t rimVertex = 0;  // the nearest of that side
    Vec3 slope;              // of the surface as it reaches that vertex
    Vec3 normal;
  };

  void addPatch(std::span<const Corner> corners, std::span<const Triangle> triangles);

 private:
  struct Donor {
    uint32_t face;
    uint32_t vertex;  // of the source
  };

  [[nodiscard]] Donor findDonor(const Corner& corner) const;
  [[nodiscard]] bool shareIsland(const Donor& one, const Donor& other) const;
  // UV units for each unit of length between two of the source's vertices.
  [[nodiscard]] float stretch(uint32_t one, uint32_t other) const;

  CutMesh& cut_;
  const Appearance& appearance_;
  std::vector<uint32_t> faces_;
  NearestPoints centroids_;
  float size_;
};

}  // namespace marrow
