#include "tokens/decoder_prompt.h"

#include "geometry/segment.h"

namespace marrow {
namespace {

constexpr float kAirCost = 40;       // a logit for each unit by which the way through the body is longer
constexpr float kRoughPath = 1.15f;  // paths between candidates zigzag
constexpr float kBareCost = 15;      // for each unit by which a guessed joint is out of reach of the bones
constexpr float kLegCost = 4;        // for each leg that is still to write
constexpr float kRootReach = 0.3f;
constexpr float kSlack = 0.02f;
constexpr float kMaxSurplus =
    1.4f;  // of the joints wanted; beyond it, a part without a bone is no longer penalised

float flag(bool holds) {
  return holds ? 1 : 0;
}

// A length in body space as a number near one, with most of its range spent on short ones.
float squashed(float length) {
  return 3 * length / (std::abs(length) + 0.08f);
}

void append(Tensor& tensor, std::initializer_list<float> values) {
  tensor.values.insert(tensor.values.end(), values);
}

// Counts the row that was just added.
void closeRow(Tensor& tensor, std::vector<int> inner) {
  const int rows = tensor.shape.empty() ? 1 : tensor.shape[0] + 1;
  inner.insert(inner.begin(), rows);
  int known = 1;
  for (const int side : inner) known *= side;
  inner.push_back(static_cast<int>(tensor.values.size()) / known);
  tensor.shape = std::move(inner);
}

}  // namespace

void DecoderPrompt::catchUp(const Grammar& grammar) {
  const std::vector<WrittenJoint>& joints = grammar.joints();
  const bool isMidJoint = grammar.slot() > Slot::kCandidate && grammar.slot() < Slot::kSkin;
  for (; seen_ < std::ssize(joints) - (isMidJoint ? 1 : 0); ++seen_) {
    const WrittenJoint& joint = joints[seen_];
    const Segment bone{joint.position, joints[std::max(joint.parent, 0)].position};
    if (joint.parent >= 0) ++children_[joint.parent];
    if (!joint.isTip) deforming_ += joint.isPaired ? 2 : 1;
    for (int candidate = 0; candidate < kJointCandidates; ++candidate) {
      Vec3 position = grammar.candidates().positions[candidate];
      if (joint.isPaired) position.x() = std::abs(position.x());
      toJoint_[candidate] = std::min(toJoint_[candidate], (position - joint.position).norm());
      toBone_[candidate] = std::min(toBone_[candidate], (position - bone.nearest(position)).norm());
    }
  }
}

void DecoderPrompt::describe(const Grammar& grammar, Tensors& inputs) {
  catchUp(grammar);
  const std::vector<WrittenJoint>& joints = grammar.joints();
  const Slot slot = grammar.slot();
  const int current = grammar.current();
  const WrittenJoint here = current < 0 ? WrittenJoint{} : joints[current];
  const bool hasBone = here.parent >= 0 && slot != Slot::kParent;
  const Vec3 bone = hasBone ? Vec3(here.position - joints[here.parent].position) : Vec3::Zero();
  const Vec3 heading = bone / (bone.norm() + 0.01f);
  const bool isPlacing = slot == Slot::kCandidate;
  const int next = isPlacing ? current + 1 : current;
  int inChain = 0;
  while (!grammar.opensChain(next - inChain)) ++inChain;
  const bool isPaired = here.isPaired || (slot == Slot::kTip && hasBone && joints[here.parent].isPaired);

  Tensor& steps = inputs["steps"];
  append(steps,
         {here.position.x(), here.position.y(), here.position.z(), heading.x(), heading.y(), heading.z(),
          squashed(bone.norm()), flag(isPlacing), flag(isPlacing && inChain == 0), flag(next == 0),
          flag(slot == Slot::kParent), flag(slot == Slot::kTip), flag(slot >= Slot::kSkin), flag(isPaired),
          std::log1p(static_cast<float>(inChain)),
          std::min(3.0f, 2 * static_cast<float>(deforming_) / wanted_), squashed(toBone_[here.candidate])});
  int before = current - 1;
  while (before >= 0 && joints[before].isTip) --before;
  for (const float level : codeOf(before < 0 ? 0 : joints[before].skin))
    append(steps, {slot >= Slot::kSkin && before >= 0 ? level : 0});
  closeRow(steps, {});
  append(inputs["anchors"], {static_cast<float>(here.candidate)});
  closeRow(inputs["anchors"], {});
  describePairs(grammar, here, bone, inputs["pairs"]);
}

void DecoderPrompt::advise(const Grammar& grammar, std::span<float> logits) const {
  const Candidates& candidates = grammar.candidates();
  const int current = grammar.current();
  if (current < 0) {
    // The first candidate is the geometric skeleton's root. Some artists root a snake at its head, which no
    // gait expects.
    for (int root = 0; root < kJointCandidates; ++root)
      logits[root] -= kAirCost * std::max(0.0f, candidates.paths(root, 0) - kRootReach);
    return;
  }
  if (grammar.slot() == Slot::kCandidate && grammar.opensChain(current + 1)) {
    // Fewer joints must mean longer bones, not fewer limbs.
    const float ample = std::max(wanted_, static_cast<float>(candidates.guessedJoints));
    float bare = 0;
    for (size_t guess = 0; guess < candidates.guessedGirths.size(); ++guess)
      bare += std::max(0.0f, toBone_[guess] - candidates.guessedGirths[guess] - 2 * kSlack);
    logits[kEndToken] -= (kBareCost * bare + kLegCost * static_cast<float>(grammar.missingLegs())) *
                         std::max(0.0f, kMaxSurplus - static_cast<float>(deforming_) / ample);
    return;
  }
  const int from = grammar.joints()[current].candidate;
  for (int to = 0; to < kJointCandidates; ++to) {
    const float straight = (candidates.positions[to] - candidates.positions[from]).norm();
    logits[to] -= kAirCost * std::max(0.0f, candidates.paths(to, from) - kRoughPath * straight - kSlack);
  }
}

void DecoderPrompt::describePairs(const Grammar& grammar, const WrittenJoint& here, const Vec3& bone,
                                  Tensor& pairs) const {
  const Candidates& candidates = grammar.candidates();
  const std::vector<WrittenJoint>& joints = grammar.joints();
  // For a parent: how near its bones pass.
  std::vector<float> passes(kJointCandidates, 1);
  for (int joint = 1; grammar.slot() == Slot::kParent && joint < seen_; ++joint) {
    const WrittenJoint& parent = joints[joints[joint].parent];
    const float gap =
        (Segment{parent.position, joints[joint].position}.nearest(here.position) - here.position).norm();
    passes[parent.candidate] = std::min(passes[parent.candidate], gap);
  }
  const auto fromRoot = candidates.paths.col(joints.empty() ? 0 : joints[0].candidate);
  const Vec3 heading = bone.normalized();
  const float stride = bone.norm();
  for (int candidate = 0; candidate < kJointCandidates; ++candidate) {
    const int held = grammar.jointAt(candidate);
    const Vec3 away = (held < 0 ? candidates.positions[candidate] : joints[held].position) - here.position;
    const float gap = away.norm();
    const Vec3 towards = away / (gap + 0.01f);
    const float path = candidates.paths(candidate, here.candidate);
    const float outward = fromRoot[candidate] - fromRoot[here.candidate];
    append(pairs,
           {path, towards.x(), towards.y(), towards.z(), squashed(gap), squashed(path - gap),
            towards.dot(heading), 2 * (gap - stride) / (gap + stride + 0.01f), outward / (path + 0.01f),
            squashed(toJoint_[candidate]), squashed(toBone_[candidate]), 3 - squashed(passes[candidate]),
            held < 0 ? 0 : std::log1p(static_cast<float>(children_[held])),
            flag(held >= 0 && joints[held].isPaired)});
  }
  closeRow(pairs, {kJointCandidates});
}

}  // namespace marrow
