#include "tokens/skin_tokens.h"

#include <stdexcept>

namespace marrow {
namespace {

void require(bool holds) {
  if (!holds) throw std::invalid_argument("Skin tokens must fit the skeleton and the vocabulary.");
}

}  // namespace

SkinTokens tokensOfBones(const SkinProblem& problem, std::span<const Token> byJoint) {
  SkinTokens skin{.perBone = 1, .tokens = {}};
  for (const Bone& bone : problem.layout.bones)
    skin.tokens.push_back(std::cmp_less(bone.joint, byJoint.size()) ? byJoint[bone.joint] : kNoToken);
  return skin;
}

SkinTokens tokensFromLatents(const Tensor& latents, int perBone) {
  require(perBone >= 0 && perBone <= kMaxSkinTokens);
  SkinTokens skin{.perBone = perBone, .tokens = {}};
  for (size_t bone = 0; bone < latents.values.size() / (kMaxSkinTokens * kFsqWidth); ++bone) {
    for (int index = 0; index < perBone; ++index)
      skin.tokens.push_back(quantise(
          std::span(latents.values).subspan((bone * kMaxSkinTokens + index) * kFsqWidth).first<kFsqWidth>()));
  }
  return skin;
}

Tensor codesFromTokens(const SkinTokens& skin, int bones) {
  require(skin.perBone >= 0 && skin.perBone <= kMaxSkinTokens &&
          std::cmp_equal(skin.tokens.size(), bones * skin.perBone));
  constexpr size_t width = kFsqWidth + 1;
  Tensor codes{{bones, kMaxSkinTokens, width}, std::vector<float>(width * bones * kMaxSkinTokens)};
  for (size_t index = 0; index < skin.tokens.size(); ++index) {
    if (skin.tokens[index] == kNoToken) continue;
    require(skin.tokens[index] < kFsqVocabulary);
    float* const code = &codes.values[(index / skin.perBone * kMaxSkinTokens + index % skin.perBone) * width];
    *std::ranges::copy(codeOf(skin.tokens[index]), code).out = 1;
  }
  return codes;
}

Task<Weights> decodeSkin(const Mesh& mesh, const Solid& solid, const SkinProblem& problem,
                         const SkinTokens& skin, Inference& inference, int influences) {
  Tensors inputs = problem.inputs;
  inputs["codes"] = codesFromTokens(skin, static_cast<int>(problem.layout.bones.size()));
  const Tensors outputs = co_await inference.run("skin-decoder", inputs);
  co_return weightsFromShares(mesh, solid, problem, outputs.at("shares"), influences);
}

}  // namespace marrow
