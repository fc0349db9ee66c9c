#include "pipeline/body.h"

#include "skeleton/scenery.h"

namespace marrow {

const Mesh& Body::surface() {
  if (scan_ == nullptr) return mesh_;
  if (!surface_) surface_ = scan_->surfaceOver(mesh_.positions);
  return *surface_;
}

const Solid& Body::solid() {
  if (!solid_) solid_ = std::make_shared<Solid>(buildSolid(surface()));
  return *solid_;
}

const std::shared_ptr<Recogniser>& Body::recogniser() {
  solid();
  if (!recogniser_) recogniser_ = std::make_shared<Recogniser>(solid_);
  return recogniser_;
}

void Body::declare(std::vector<DeclaredPart> parts) {
  if (parts != declared_) figure_.reset();
  declared_ = std::move(parts);
}

Task<std::vector<Hypothesis>> Body::recognise(KnownAxes known, Inference& inference) {
  forgetFigure();
  std::vector<Hypothesis> hypotheses = co_await recogniser()->hypotheses(known, inference);
  const Figure* found = co_await label(hypotheses[0].frame, inference);
  if (!found->isBase.empty()) hypotheses = co_await found->recogniser->hypotheses(known, inference);
  for (Hypothesis& seen : hypotheses)
    labelDeclared(declared_, *found->recogniser, seen.frame.col(0), seen.labels);
  co_return hypotheses;
}

Task<const Figure*> Body::label(Eigen::Matrix3f bodyFrame, Inference& inference) {
  const Eigen::Matrix3f view = viewFor(bodyFrame);
  // A scan has set its floor aside already.
  if (figure_ && figure_->view == view) co_return figure();
  chances_.reset();
  topology_.reset();
  figure_ = co_await findFigure(surface(), recogniser(), view, scan_ == nullptr, inference, declared_);
  co_return figure();
}

LabelledMesh Body::labelled() {
  const Figure& found = *figure();
  const LabelTable& chances =
      chances_ ? *chances_ : chances_.emplace(proxyChances(found.solid(), found.field()));
  return {surface(), found.solid(), chances, found.isBase};
}

void Body::forgetFigure() {
  figure_.reset();
  recogniser_.reset();
}

const Mesh& Body::figureSurface() {
  return figure_ && !figure_->isBase.empty() ? figure_->withoutBase : surface();
}

const Solid& Body::figureSolid() {
  return figure_ ? figure_->solid() : solid();
}

const Topology& Body::figureTopology() {
  return topology_ ? *topology_ : topology_.emplace(findTopology(figureSolid()));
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
  const Solid& shape = uncut_ != nullptr ? uncut_->solid() : solid();
  FinishedRig rig = finishRig(surface(), shape, fit, onSurface(std::move(weights)), options);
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
