#pragma once

#include <random>

#include "tokens/decoder_prompt.h"

namespace marrow {

struct Sampling {
  int count = 1;
  uint32_t seed = 0;
  float wanted = 1;  // about how many joints should deform
  float temperature = 1;
  bool isAdvised = false;  // see DecoderPrompt::advise
};

// What the encoder is given: `features`, `paths`, `patches`, and for each sequence a row of `wishes`, which
// are the number of joints and the anatomy.
Tensors describeCandidates(const Candidates& candidates, float wanted, int count);

// Writes several sequences side by side. The shape's memory and the key-value cache stay with the host, as
// `keep_` outputs (see Inference).
class Sampler {
 public:
  // The candidates must outlive it.
  Sampler(const Candidates& candidates, const Sampling& sampling);

  [[nodiscard]] bool isDone() const;
  // The encoder's first, and then the decoder's for each step.
  InferenceRequest request();
  // Whatever the logits, even NaN, only legal tokens are taken.
  void accept(const Tensors& outputs);

  [[nodiscard]] const std::vector<Grammar>& sequences() const { return sequences_; }
  [[nodiscard]] float wanted() const { return sampling_.wanted; }

 private:
  int draw(std::vector<float> odds);
  int choose(const Grammar& grammar, std::span<const float> logits);

  Sampling sampling_;
  std::mt19937 random_;
  std::vector<Grammar> sequences_;
  std::vector<DecoderPrompt> prompts_;
  bool isEncoded_ = false;
};

}  // namespace marrow
