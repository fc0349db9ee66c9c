#pragma once

#include <optional>

#include "rig/finish.h"
#include "skin/paint/paint_surface.h"
#include "splats/scan.h"
#include "volume/cloud.h"

namespace marrow {

// The model's mesh in one pose. What is costly to learn about it is computed on first use, and kept.
class Body {
 public:
  // Both must outlive the body. With a scan, the mesh's vertices are that scan's splats.
  Body(const Mesh& mesh, const Scan* scan) : mesh_(mesh), scan_(scan) {}

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  // Null unless the model is made of splats.
  [[nodiscard]] const Scan* scan() const { return scan_; }

  // The triangles that are rigged: the mesh's own, or those that wrap the splats.
  const Mesh& surface();
  const Solid& solid();
  const BodyCloud& cloud();
  const PaintSurface& paintSurface();

  // From the mesh's vertices to the surface's, and back.
  [[nodiscard]] Weights onSurface(Weights weights) const;
  [[nodiscard]] Weights onMesh(Weights weights) const;

  // `finishRig`, with weights and positions for the mesh's vertices.
  FinishedRig finish(const FittedSkeleton& fit, Weights weights, const FinishOptions& options);

 private:
  const Mesh& mesh_;
  const Scan* scan_;
  std::optional<Mesh> surface_;
  std::optional<Solid> solid_;
  std::optional<BodyCloud> cloud_;
  std::optional<PaintSurface> paintSurface_;
};

}  // namespace marrow
