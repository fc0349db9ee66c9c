#pragma once

#include <memory>

#include "recognition/label_field.h"
#include "recognition/orientation.h"

namespace marrow {

// What the surface network makes of a body, if it stands in one way.
struct Hypothesis {
  Eigen::Matrix3f frame;  // columns: left, up and front, in model space
  float chance = 1;       // of that frame
  LabelTable labels;      // of the cloud
  Eigen::Vector<float, kBodyClasses> classes;

  [[nodiscard]] float chanceOf(BodyClass kind) const { return classes[static_cast<int>(kind)]; }
};

// Runs the surface network on one solid, at most once for each view of it.
class Recogniser {
 public:
  // One run of the network. In model space.
  struct Pass {
    Hypothesis seen;
    bool isMirrored = false;
    std::array<DirectionScore, 2> axes;  // up and front
  };

  explicit Recogniser(std::shared_ptr<const Solid> solid)
      : solid_(std::move(solid)), cloud_(sampleBody(*solid_)) {}

  [[nodiscard]] const Solid& solid() const { return *solid_; }
  [[nodiscard]] const Cloud& cloud() const { return cloud_; }

  // One to three hypotheses, best first. A clear body that stands as glTF says takes one run, and any other
  // up to five.
  Task<std::vector<Hypothesis>> hypotheses(KnownAxes known, Inference& inference);

  Task<Pass> run(Eigen::Matrix3f frame, bool isMirrored, Inference& inference);

  // The surface network's inputs for the body seen along these axes, in model space.
  [[nodiscard]] Tensors inputs(const Eigen::Matrix3f& axes) const;

 private:
  std::shared_ptr<const Solid> solid_;
  Cloud cloud_;
  std::vector<Pass> passes_;
};

// From the surface network's outputs for a view along this frame.
Hypothesis readSurface(const Tensors& outputs, const Eigen::Matrix3f& frame);

}  // namespace marrow
