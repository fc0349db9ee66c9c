#pragma once

#include <optional>

#include "recognition/figure.h"
#include "recognition/vertex_labels.h"
#include "rig/finish.h"
#include "skin/paint/paint_surface.h"
#include "skin/topology.h"
#include "splats/scan.h"

namespace marrow {

// The model's mesh in one pose. What is costly to learn about it is computed on first use, and kept.
class Body {
 public:
  // Both must outlive the body. With a scan, the mesh's vertices are that scan's splats.
  // `uncut` is the body that the mesh was cut from, whose solid serves wherever the cuts do not matter.
  Body(const Mesh& mesh, const Scan* scan, Body* uncut = nullptr) : mesh_(mesh), scan_(scan), uncut_(uncut) {}

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  // Null unless the model is made of splats.
  [[nodiscard]] const Scan* scan() const { return scan_; }

  // The triangles that are rigged: the mesh's own, or those that wrap the splats.
  const Mesh& surface();
  const Solid& solid();
  const PaintSurface& paintSurface();

  // What a person has said of the mesh. The labels obey it from then on.
  void declare(std::vector<DeclaredPart> parts);
  [[nodiscard]] const std::vector<DeclaredPart>& declared() const { return declared_; }

  // Starts afresh, and returns what the surface network makes of the character. The hypotheses are of the
  // solid of `figure()`, which is then set.
  Task<std::vector<Hypothesis>> recognise(KnownAxes known, Inference& inference);
  // Sets `figure()` for a body that stands so, and returns it.
  Task<const Figure*> label(Eigen::Matrix3f bodyFrame, Inference& inference);
  // Null until the surface network has run.
  [[nodiscard]] const Figure* figure() const { return figure_ ? &*figure_ : nullptr; }
  // The surface with that figure's labels.
  LabelledMesh labelled();
  void forgetFigure();
  // `surface()` and `solid()`, less the base if one was found. The vertices are the same.
  const Mesh& figureSurface();
  const Solid& figureSolid();
  // Of the latter, once there is a figure.
  const Topology& figureTopology();

  // From the mesh's vertices to the surface's, and back.
  [[nodiscard]] Weights onSurface(Weights weights) const;
  [[nodiscard]] Weights onMesh(Weights weights) const;

  // `finishRig`, with weights and positions for the mesh's vertices.
  FinishedRig finish(const FittedSkeleton& fit, Weights weights, const FinishOptions& options);

 private:
  const std::shared_ptr<Recogniser>& recogniser();

  const Mesh& mesh_;
  const Scan* scan_;
  Body* uncut_;
  std::optional<Mesh> surface_;
  std::shared_ptr<const Solid> solid_;
  std::shared_ptr<Recogniser> recogniser_;
  std::vector<DeclaredPart> declared_;
  std::optional<Figure> figure_;
  std::optional<LabelTable> chances_;  // of the figure's proxy, like the next
  std::optional<Topology> topology_;
  std::optional<PaintSurface> paintSurface_;
};

}  // namespace marrow
