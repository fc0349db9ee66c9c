#include "pipeline/body.h"

#include "skeleton/scenery.h"

namespace marrow {

const Mesh& Body::surface() {
  if (scan_ == nullptr) return mesh_;
  if (!surface_) surface_ = scan_->surfaceOver(mesh_.positions);
  return *surface_;
}

const Solid& Body::solid() {
  if (!solid_) solid_ = buildSolid(surface());
  return *solid_;
}

const BodyCloud& Body::cloud() {
  if (!cloud_) cloud_ = sampleBody(solid());
  return *cloud_;
}

const PaintSurface& Body::paintSurface() {
  if (!paintSurface_ && scan_ != nullptr) paintSurface_.emplace(scan_->webOver(mesh_.positions));
  if (!paintSurface_) paintSurface_.emplace(mesh_);
  return *paintSurface_;
}

Weights Body::onSurface(Weights weights) const {
  return scan_ != nullptr ? scan_->gather(weights) : std::move(weights);
}

Weights Body::onMesh(Weights weights) const {
  return scan_ != nullptr ? scan_->spread(weights) : std::move(weights);
}

FinishedRig Body::finish(const FittedSkeleton& fit, Weights weights, const FinishOptions& options) {
  FinishedRig rig = finishRig(surface(), solid(), fit, onSurface(std::move(weights)), options);
  if (scan_ == nullptr) return rig;
  rig.weights = scan_->spread(rig.weights, std::max(findScenery(rig.skeleton), 0));
  // The scenery is placed with the figure, but not bent with it.
  if (rig.move && !rig.move->pose.empty()) {
    rig.move->weights = scan_->spread(rig.move->weights, static_cast<int>(rig.move->pose.size()));
    rig.move->pose.push_back(toDualQuaternion(Eigen::Isometry3d::Identity()));
  }
  rig.positions = rig.move ? rig.move->apply(mesh_.positions) : mesh_.positions;
  return rig;
}

}  // namespace marrow
