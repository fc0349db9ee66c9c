#include "tokens/sampler.h"

#include <numeric>
#include <stdexcept>
#include <utility>

namespace marrow {
namespace {

constexpr float kWidestLogit = 1e4f;
constexpr float kTypicalJoints = 30;

// Unnormalised probabilities of the legal tokens; the likeliest has one.
std::vector<float> oddsOf(const Grammar& grammar, std::span<const float> logits) {
  std::vector<float> odds(logits.size(), -3 * kWidestLogit);
  for (size_t token = 0; token < logits.size(); ++token) {
    if (grammar.allows(static_cast<int>(token)))
      odds[token] = std::isnan(logits[token]) ? 0 : std::clamp(logits[token], -kWidestLogit, kWidestLogit);
  }
  const float most = std::ranges::max(odds);
  for (float& value : odds) value = std::exp(value - most);
  return odds;
}

// The token at a quantile of the distribution.
int quantile(std::vector<float> odds, float share) {
  std::partial_sum(odds.begin(), odds.end(), odds.begin());
  return static_cast<int>(std::ranges::lower_bound(odds, share * odds.back()) - odds.begin());
}

}  // namespace

Tensors describeCandidates(const Candidates& candidates, float wanted, int count) {
  const Eigen::MatrixXf& paths = candidates.paths;
  const Anatomy anatomy = candidates.anatomy.value_or(Anatomy{});
  Tensor conditioning{{count, 7}, {}};
  for (int row = 0; row < count; ++row) {
    for (const float usual : {static_cast<float>(candidates.guessedJoints), kTypicalJoints})
      conditioning.values.push_back(std::log(wanted / usual));
    for (const int part : {int{candidates.anatomy.has_value()}, int{anatomy.legPairs > 0}, anatomy.legPairs,
                           int{anatomy.hasWings}, int{anatomy.hasTentacles}})
      conditioning.values.push_back(0.5f * static_cast<float>(part));
  }
  return {{"features", candidates.features},
          {"patches", candidates.patches},
          {"paths", {{1, kJointCandidates, kJointCandidates}, {paths.data(), paths.data() + paths.size()}}},
          {"wishes", std::move(conditioning)}};
}

Sampler::Sampler(const Candidates& candidates, const Sampling& sampling)
    : sampling_(sampling),
      random_(sampling.seed),
      sequences_(sampling.count, Grammar(candidates)),
      prompts_(sampling.count, DecoderPrompt(sampling.wanted)) {}

bool Sampler::isDone() const {
  return std::ranges::all_of(sequences_, [](const Grammar& each) { return each.slot() == Slot::kDone; });
}

InferenceRequest Sampler::request() {
  if (!isEncoded_)
    return {"rig-encoder", describeCandidates(sequences_[0].candidates(), sampling_.wanted, sampling_.count)};
  Tensors inputs;
  for (size_t row = 0; row < sequences_.size(); ++row) prompts_[row].describe(sequences_[row], inputs);
  return {"rig-decoder", std::move(inputs)};
}

void Sampler::accept(const Tensors& outputs) {
  if (!std::exchange(isEncoded_, true)) return;
  const auto width = static_cast<size_t>(vocabularyOf(Slot::kDone).first);
  std::vector<float> logits = outputs.at("logits").values;
  if (logits.size() != width * sequences_.size())
    throw std::invalid_argument("The logits do not fit the grammar.");
  for (size_t row = 0; row < sequences_.size(); ++row) {
    Grammar& grammar = sequences_[row];
    for (bool first = true; grammar.slot() != Slot::kDone && (first || !grammar.startsStep());
         first = false) {
      const Vocabulary words = vocabularyOf(grammar.slot());
      const auto own = std::span(logits).subspan(row * width + words.first, words.size);
      if (sampling_.isAdvised && grammar.slot() <= Slot::kParent) prompts_[row].advise(grammar, own);
      grammar.push(choose(grammar, own));
    }
  }
}

int Sampler::draw(std::vector<float> odds) {
  const float most = std::ranges::max(odds);
  for (float& value : odds) value = std::pow(value / most, 1 / sampling_.temperature);
  // Not std::uniform_real_distribution, which differs from one standard library to the next.
  return quantile(std::move(odds), static_cast<float>((random_() >> 8) + 1) / (1 << 24));
}

int Sampler::choose(const Grammar& grammar, std::span<const float> logits) {
  std::vector<float> odds = oddsOf(grammar, logits);
  const Slot slot = grammar.slot();
  if (slot == Slot::kOrgan) return static_cast<int>(std::ranges::max_element(odds) - odds.begin());
  // Offsets and skin digits are ordinal, so they take their median and not a random draw.
  if (slot >= Slot::kX) return quantile(std::move(odds), 0.5f);
  if (slot == Slot::kCandidate) {
    // The probability of continuing is spread over many tokens and that of ending is on one, so a low
    // temperature alone would end early.
    const float ending = std::exchange(odds[kEndToken], 0.0f);
    if (draw({std::reduce(odds.begin(), odds.end()), ending}) == 1) return kEndToken;
  }
  return draw(std::move(odds));
}

}  // namespace marrow
