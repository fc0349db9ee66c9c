#pragma once

#include <memory>
#include <optional>

#include "skin/canvas.h"
#include "skin/learned.h"
#include "volume/cloud.h"

namespace marrow {
struct Generation;
}

namespace marrow::js {

// A mesh, with what is costly to learn about it kept from one stage to the next.
class Body {
 public:
  // The mesh must outlive the body.
  explicit Body(const Mesh& mesh) : mesh_(mesh) {}

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }

  const Solid& solid() {
    if (!solid_) solid_ = buildSolid(mesh_);
    return *solid_;
  }

  const BodyCloud& cloud() {
    if (!cloud_) cloud_ = sampleBody(solid());
    return *cloud_;
  }

  const Canvas& canvas() {
    if (!canvas_) canvas_.emplace(mesh_);
    return *canvas_;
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
  std::optional<Solid> solid_;
  std::optional<BodyCloud> cloud_;
  std::optional<Canvas> canvas_;
  std::optional<SkinProblem> problem_;
  std::shared_ptr<Generation> generation_;
};

}  // namespace marrow::js
