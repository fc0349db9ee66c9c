#pragma once

#include "recognition/vertex_labels.h"
#include "skeleton/fit.h"
#include "skin/weights.h"

// The chance that a rig is ready to use: that its skeleton is right, times that its skin is then sound. Each
// is a logistic regression on a few signs, which models/readiness fits on held-out bodies.
namespace marrow {

// What is most likely to be wrong.
enum class Doubt : uint8_t { Orientation, Body, Limbs, Joints, Parts, Stretch, Prop, Base };
constexpr std::array kDoubtNames{"orientation", "body",    "limbs", "joints",
                                 "parts",       "stretch", "prop",  "base"};

struct Sign {
  std::optional<Doubt> doubt;  // none for a sign that only tells kinds of body apart
  float value;                 // the higher the worse
};

Tensor valuesOf(std::span<const Sign> signs);

struct Verdict {
  float chance = 1;
  Doubt doubt = Doubt::Joints;
};

std::vector<Sign> signsOfSkeleton(const FittedSkeleton& fit, const Certainty& certainty);

// What a weighted rig shows. All but the first are shares of the surface.
struct SkinFindings {
  float quality = 1;  // of its `SkinAssessment`
  float webbing = 0;  // in trial poses
  float strays = 0;   // that is labelled a limb and weighted to something else
  float props = 0;    // that is labelled a prop and bends
  float base = 0;     // that is labelled a base and moves
};

// Sets the last three. The weights are for the labelled mesh.
void compareWithLabels(const LabelledMesh& labelled, const Skeleton& skeleton,
                       const Eigen::Matrix3f& bodyFrame, const Weights& weights, SkinFindings& findings);

std::vector<Sign> signsOfSkin(const SkinFindings& findings, bool isHumanoid);

Verdict judgeSkeleton(std::span<const Sign> signs);
Verdict judgeSkin(std::span<const Sign> signs);

}  // namespace marrow
