#pragma once

#include <optional>
#include <span>

#include "skin/weights.h"
#include "splats/splats.h"

namespace marrow {

// Splats as the rigger sees them: a closed surface over the figure, and scenery, which is all the rest. Every
// stage works on that surface, and each of the figure's splats follows the nearest vertex.
class Scan {
 public:
  // Throws Error NO_SURFACE when the splats show no shape.
  explicit Scan(const Splats& splats);

  [[nodiscard]] size_t sceneryCount() const;
  // The normal of the floor, if there is one.
  [[nodiscard]] const std::optional<Vec3>& up() const { return up_; }

  // The surface is attached to the splats, so it follows their centres.
  [[nodiscard]] Mesh surfaceOver(std::span<const Vec3> centres) const;
  // The splat centres with the surface's connectivity, for painting weights.
  [[nodiscard]] Mesh webOver(std::vector<Vec3> centres) const;

  // From the surface's vertices to the splats. The scenery goes wholly on `sceneryJoint`.
  [[nodiscard]] Weights spread(const Weights& onSurface, int sceneryJoint = 0) const;
  // The reverse. Spreading the result gives spread weights again.
  [[nodiscard]] Weights gather(const Weights& onSplats) const;
  void pinScenery(Weights& onSplats, int joint) const;

 private:
  static constexpr uint32_t kScenery = UINT32_MAX;
  static constexpr size_t kAnchors = 4;

  std::vector<Triangle> triangles_;
  std::vector<std::array<uint32_t, kAnchors>> anchors_;  // by vertex: the splats that it lies among
  std::vector<uint32_t> splatOf_;   // by vertex: one that follows it, or else the nearest
  std::vector<uint32_t> vertexOf_;  // by splat
  std::optional<Vec3> up_;
};

}  // namespace marrow
