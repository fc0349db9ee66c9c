#include "tokens/skin_tokens.h"

#include <set>

#include "skin/bind.h"
#include "skin/rods.h"
#include "support/inference.h"
#include "support/soundness.h"

namespace marrow::test {

TEST_CASE("every token has a code of its own, and the extremes of a latent give the first and the last") {
  std::set<std::array<float, kFsqWidth>> codes;
  for (Token token = 0; token < kFsqVocabulary; ++token) codes.insert(codeOf(token));
  CHECK(codes.size() == kFsqVocabulary);
  const auto all = [](float value) { return quantise(std::array{value, value, value, value}); };
  CHECK(all(-INFINITY) == 0);
  CHECK(all(INFINITY) == kFsqVocabulary - 1);
  CHECK(codeOf(all(0)) == std::array<float, kFsqWidth>{});
  CHECK(all(NAN) == all(0));
}

TEST_CASE("weights go to the encoder as shares, and its tokens to the decoder as codes") {
  const Mesh mesh = rod();
  const Solid solid = buildSolid(mesh);
  const SkinProblem problem = prepareSkin(solid, {solid, hinge()});
  const Tensor shares = sharesFromWeights(solid, problem, bindSkin(mesh, solid, hinge(), 4));
  const std::vector<float> prior = echoPrior("", problem.inputs).at("shares").values;
  CHECK(shares.values.front() == doctest::Approx(prior.front()).epsilon(0.03));
  Tensor latents{{2, kMaxSkinTokens, kFsqWidth}, std::vector<float>(kFsqWidth * 2 * kMaxSkinTokens, -9)};
  latents.values[kMaxSkinTokens * kFsqWidth] = 9;
  SkinTokens skin = tokensFromLatents(latents, 2);
  CHECK(skin.tokens == std::vector<Token>{0, 0, 7, 0});

  const auto decoder = [](const std::string& model, const Tensors& inputs) {
    CHECK(inputs.at("codes").values[kMaxSkinTokens * (kFsqWidth + 1)] == 0.75f);
    return echoPrior(model, inputs);
  };
  const auto decode = [&](Inference& inference) {
    return decodeSkin(mesh, solid, problem, skin, inference, 4);
  };
  expectSound(complete(decoder, decode), mesh, hinge());
  skin.tokens.back() = kFsqVocabulary;
  CHECK_THROWS_AS(complete(decoder, decode), std::invalid_argument);
  skin.tokens.pop_back();
  CHECK_THROWS_AS(complete(decoder, decode), std::invalid_argument);
}

}  // namespace marrow::test
