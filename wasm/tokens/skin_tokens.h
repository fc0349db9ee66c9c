#pragma once

#include "skin/learned.h"
#include "tokens/fsq.h"

// A bone's weights as a few tokens, given the shape: after SkinTokens.
namespace marrow {

constexpr int kMaxSkinTokens = 6;  // a bone
constexpr Token kNoToken = 0xFFFF;

// Coarse to fine, so the first few of a bone's tokens decode without the rest.
struct SkinTokens {
  int perBone = 0;
  std::vector<Token> tokens;  // for each of the problem's `layout.bones` in turn
};

// One per bone, from one per joint. Joints past the end of `byJoint` get kNoToken.
SkinTokens tokensOfBones(const SkinProblem& problem, std::span<const Token> byJoint);

// From the encoder's (bones, kMaxSkinTokens, kFsqWidth). `perBone` is from 0 to kMaxSkinTokens.
SkinTokens tokensFromLatents(const Tensor& latents, int perBone);

// The decoder's (bones, kMaxSkinTokens, kFsqWidth + 1): each token's code, then a one; zeros for a token
// left off. Throws std::invalid_argument when the tokens do not fit the bones or the vocabulary.
Tensor codesFromTokens(const SkinTokens& skin, int bones);

// Runs the `skin-decoder` network, and cleans up as finishSkin does.
Task<Weights> decodeSkin(const Mesh& mesh, const Solid& solid, const SkinProblem& problem,
                         const SkinTokens& skin, Inference& inference, int influences);

}  // namespace marrow
