#include "tokens/grammar.h"

#include <stdexcept>
#include <utility>

namespace marrow {
namespace {

constexpr float kLongestOffset = 0.12f;
constexpr float kNearestToMirror = 0.004f;  // for one of a pair

Slot after(Slot slot) {
  return static_cast<Slot>(static_cast<int>(slot) + 1);
}

int since(Slot first, Slot slot) {
  return static_cast<int>(slot) - static_cast<int>(first);
}

int sizeOf(Slot slot) {
  if (slot <= Slot::kParent) return kJointCandidates + 1;
  if (slot <= Slot::kPaired) return 2;
  if (slot == Slot::kOrgan) return static_cast<int>(Organ::kCount);
  if (slot <= Slot::kZ) return kOffsetBins;
  return slot == Slot::kDone ? 0 : kFsqLevels[since(Slot::kSkin, slot)];
}

}  // namespace

// The two pointers never occur in one step, so they share their logits.
Vocabulary vocabularyOf(Slot slot) {
  int first = 0;
  for (Slot before = Slot::kParent; before < slot; before = after(before)) first += sizeOf(before);
  return {first, sizeOf(slot)};
}

float offsetOf(int bin) {
  const float share = 2 * static_cast<float>(bin) / (kOffsetBins - 1) - 1;
  return kLongestOffset * share * std::abs(share);
}

bool Grammar::startsStep() const {
  if (slot_ == Slot::kTip) return current() == 0 || !opensChain(current());
  return slot_ <= Slot::kParent || slot_ == Slot::kSkin;
}

bool Grammar::allows(int token) const {
  if (token < 0 || token >= sizeOf(slot_)) return false;
  const auto count = static_cast<int>(joints_.size());
  if (slot_ == Slot::kCandidate) {
    if (token == kEndToken) return count > 0 && opensChain(count);
    // A new chain needs room for its tip too.
    return jointAt_[token] < 0 && count + (opensChain(count) ? 2 : 1) <= kMaxWrittenJoints;
  }
  const WrittenJoint& joint = joints_.back();
  switch (slot_) {
    case Slot::kParent:
      return token != kEndToken && token != joint.candidate && jointAt_[token] >= 0 &&
             !joints_[jointAt_[token]].isTip;
    case Slot::kTip:
      return token == 1 ? !opensChain(count - 1) : count < kMaxWrittenJoints;
    case Slot::kPaired:
      if (joint.parent < 0 || !candidates_->mirrored) return token == 0;
      return (token == 1) == joints_[joint.parent].isPaired || (token == 1 && !joint.isTip);
    case Slot::kOrgan:
      if (joint.isTip) return static_cast<Organ>(token) == joints_[joint.parent].organ;
      return (!joint.isPaired || !isTrunk(static_cast<Organ>(token))) &&
             suitsAnatomy(joint, static_cast<Organ>(token));
    default:
      return true;
  }
}

void Grammar::push(int token) {
  if (!allows(token)) throw std::invalid_argument("The grammar does not allow this token here.");
  tokens_.push_back(token);
  const Slot slot = std::exchange(slot_, after(slot_));
  if (slot == Slot::kCandidate) {
    if (token == kEndToken) skinNextBone();
    if (token != kEndToken) startJoint(token);
    return;
  }
  WrittenJoint& joint = slot < Slot::kSkin ? joints_.back() : joints_[skinned_];
  if (slot == Slot::kParent) joint.parent = jointAt_[token];
  if (slot == Slot::kTip) joint.isTip = token == 1;
  if (slot == Slot::kPaired) joint.isPaired = token == 1;
  if (slot == Slot::kOrgan) {
    joint.organ = static_cast<Organ>(token);
    legs_ += legsStartedBy(joint, joint.organ);
  }
  if (slot >= Slot::kX && slot <= Slot::kZ) joint.position[since(Slot::kX, slot)] += offsetOf(token);
  if (slot == Slot::kZ) {
    if (joint.isPaired) joint.position.x() = std::max(std::abs(joint.position.x()), kNearestToMirror);
    slot_ = Slot::kCandidate;
  }
  if (slot >= Slot::kSkin) {
    for (int lower = 0; lower < since(Slot::kSkin, slot); ++lower) token *= kFsqLevels[lower];
    joint.skin += token;
    if (slot_ == Slot::kDone) skinNextBone();
  }
}

Anatomy Grammar::anatomy() const {
  const auto has = [&](Organ organ) { return std::ranges::count(joints_, organ, &WrittenJoint::organ) > 0; };
  return {(legs_ + 1) / 2, has(Organ::kWing), has(Organ::kArm), has(Organ::kTentacle)};
}

int Grammar::legsStartedBy(const WrittenJoint& joint, Organ organ) const {
  if (organ != Organ::kLeg) return 0;
  for (int above = joint.parent; above >= 0; above = joints_[above].parent) {
    if (joints_[above].organ == Organ::kLeg) return 0;
  }
  return joint.isPaired ? 2 : 1;
}

bool Grammar::suitsAnatomy(const WrittenJoint& joint, Organ organ) const {
  const std::optional<Anatomy>& wanted = candidates_->anatomy;
  if (!wanted) return true;
  if (organ == Organ::kWing) return wanted->hasWings;
  if (organ == Organ::kTentacle) return wanted->hasTentacles;
  return legsStartedBy(joint, organ) <= missingLegs();
}

void Grammar::startJoint(int candidate) {
  const auto index = static_cast<int>(joints_.size());
  jointAt_[candidate] = index;
  joints_.push_back(
      {.candidate = candidate, .parent = index - 1, .position = candidates_->positions[candidate]});
  slot_ = index > 0 && opensChain(index) ? Slot::kParent : Slot::kTip;
}

void Grammar::skinNextBone() {
  const auto bone =
      std::ranges::find(joints_.begin() + skinned_ + 1, joints_.end(), false, &WrittenJoint::isTip);
  slot_ = bone == joints_.end() ? Slot::kDone : Slot::kSkin;
  if (bone != joints_.end()) skinned_ = static_cast<int>(bone - joints_.begin());
}

Draft readDraft(const Grammar& grammar) {
  const std::vector<WrittenJoint>& joints = grammar.joints();
  Draft draft;
  std::vector<std::array<int, 2>> copies(joints.size());  // left and right
  const auto copy = [&](size_t index, int side) {
    const WrittenJoint& joint = joints[index];
    const auto own = static_cast<int>(draft.skeleton.size());
    copies[index][side] = copies[index][1] = own;
    draft.skeleton.push_back({.name = "",
                              .parent = joint.parent < 0 ? -1 : copies[joint.parent][side],
                              .position = side == 0 ? joint.position : reflected(joint.position),
                              .deforms = !joint.isTip});
    draft.organs.push_back(joint.organ);
    draft.written.push_back(static_cast<int>(index));
    draft.twins.push_back(side == 0 ? -1 : copies[index][0]);
    if (side == 1) draft.twins[copies[index][0]] = own;
  };
  for (size_t first = 0, last = 0; last < joints.size(); ++last) {
    copy(last, 0);
    if (!joints[last].isTip) continue;
    for (; first <= last; ++first) {
      if (joints[first].isPaired) copy(first, 1);
    }
  }
  return draft;
}

}  // namespace marrow
