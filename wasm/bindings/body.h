#pragma once

#include <memory>
#include <optional>

#include "rig/finish.h"
#include "skeleton/scenery.h"
#include "skin/learned.h"
#include "skin/paint/paint_surface.h"
#include "splats/scan.h"
#include "volume/cloud.h"

namespace marrow {
struct Generation;
}

namespace marrow::js {

// A mesh, with what is costly to learn about it kept from one stage to the next.
class Body {
 public:
  // The mesh must outlive the body. With a scan, its vertices are that scan's splats.
  explicit Body(const Mesh& mesh, std::shared_ptr<const Scan> scan = nullptr)
      : mesh_(mesh), scan_(std::move(scan)) {}

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }

  // Null unless the model is made of splats.
  [[nodiscard]] const Scan* scan() const { return scan_.get(); }

  // The triangles that are rigged: the mesh's own, or those that wrap the splats.
  const Mesh& surface() {
    if (!scan_) return mesh_;
    if (!surface_) surface_ = scan_->surfaceOver(mesh_.positions);
    return *surface_;
  }

  // From the mesh's vertices to the surface's, and back.
  [[nodiscard]] Weights onSurface(Weights weights) const {
    return scan_ ? scan_->gather(weights) : std::move(weights);
  }
  [[nodiscard]] Weights onMesh(Weights weights) const {
    return scan_ ? scan_->spread(weights) : std::move(weights);
  }

  // The scenery is placed with the figure, but not bent with it.
  [[nodiscard]] FinishedRig onMesh(FinishedRig rig) const {
    if (!scan_) return rig;
    rig.weights = scan_->spread(rig.weights, std::max(findScenery(rig.skeleton), 0));
    if (rig.move && !rig.move->pose.empty()) {
      rig.move->weights = scan_->spread(rig.move->weights, static_cast<int>(rig.move->pose.size()));
      rig.move->pose.push_back(toDualQuaternion(Eigen::Isometry3d::Identity()));
    }
    rig.positions = rig.move ? rig.move->apply(mesh_.positions) : mesh_.positions;
    return rig;
  }

  const Solid& solid() {
    if (!solid_) solid_ = buildSolid(surface());
    return *solid_;
  }

  const BodyCloud& cloud() {
    if (!cloud_) cloud_ = sampleBody(solid());
    return *cloud_;
  }

  const PaintSurface& paintSurface() {
    if (!paintSurface_ && scan_) paintSurface_.emplace(scan_->webOver(mesh_.positions));
    if (!paintSurface_) paintSurface_.emplace(mesh_);
    return *paintSurface_;
  }

  // For a stage that a network has suspended, `isResumed` spares the work of its first run.
  const SkinProblem& skinProblem(const Skeleton& skeleton, bool isResumed) {
    if (!isResumed || !problem_) problem_ = prepareSkin(solid(), skeleton);
    return *problem_;
  }

  // Likewise, but sampling goes on where it stopped.
  std::shared_ptr<Generation>& generation() { return generation_; }

 private:
  const Mesh& mesh_;
  std::shared_ptr<const Scan> scan_;
  std::optional<Mesh> surface_;
  std::optional<Solid> solid_;
  std::optional<BodyCloud> cloud_;
  std::optional<PaintSurface> paintSurface_;
  std::optional<SkinProblem> problem_;
  std::shared_ptr<Generation> generation_;
};

}  // namespace marrow::js
