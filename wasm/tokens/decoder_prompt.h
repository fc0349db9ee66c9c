#pragma once

#include "tokens/grammar.h"

namespace marrow {

// Builds the decoder's inputs for each step of one sequence. A change here needs a new model.
class DecoderPrompt {
 public:
  // `wanted` is about how many joints should deform.
  explicit DecoderPrompt(float wanted) : wanted_(wanted) {}

  // Adds a row to each of `steps`, `anchors` and `pairs`, which says how each candidate relates to the step.
  // The grammar is the same at each call, grown longer.
  void describe(const Grammar& grammar, Tensors& inputs);

  // Adds a geometric bias to the pointer logits of the step last described: against a bone that would cut
  // through the air, and against ending while a leg, or a part that geometry found, has no bone.
  void advise(const Grammar& grammar, std::span<float> logits) const;

 private:
  void catchUp(const Grammar& grammar);
  void describePairs(const Grammar& grammar, const WrittenJoint& here, const Vec3& bone, Tensor& pairs) const;

  float wanted_;
  int seen_ = 0;
  int deforming_ = 0;
  std::vector<float> toJoint_ = std::vector<float>(kJointCandidates, 1);
  std::vector<float> toBone_ = toJoint_;
  std::vector<int> children_ = std::vector<int>(kMaxWrittenJoints);
};

}  // namespace marrow
