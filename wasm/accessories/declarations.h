#pragma once

#include "accessories/props.h"
#include "pose/limbs.h"
#include "recognition/declared_parts.h"
#include "separation/separable.h"
#include "skin/weights.h"

namespace marrow {

// What declared parts mean for the labels and the weights of one skeleton. All must outlive it.
class Declarations {
 public:
  Declarations(std::span<const DeclaredPart> parts, LabelledMesh& labelled, const Skeleton& skeleton,
               const BodyParts& body);

  // Relabels each part, gives a limb's surface to its bones alone, and takes cloth off the arms.
  void apply(Weights& weights);

  [[nodiscard]] std::vector<PropVote> propVotes() const;
  // Once they are applied.
  [[nodiscard]] const std::vector<Separable>& rigidParts() const { return rigid_; }

 private:
  [[nodiscard]] DeclaredPart::Kind kindOf(int part) const;
  [[nodiscard]] int jointOf(int part, const Weights& weights) const;
  void relabel(int part, SurfaceLabel label);
  void keepOn(int part, const std::vector<bool>& isAllowed, Weights& weights) const;
  void applyLimb(int part, Weights& weights);
  void applyCloth(int part, Weights& weights);
  void applyRigid(int part, const Weights& weights);

  std::span<const DeclaredPart> parts_;
  LabelledMesh& labelled_;
  const Skeleton& skeleton_;
  const BodyParts& body_;
  std::vector<int> partOf_;   // by vertex of the mesh
  std::vector<int> onProxy_;  // and of the proxy
  std::vector<Separable> rigid_;
};

}  // namespace marrow
