#pragma once

#include "skeleton/creature.h"
#include "tokens/candidates.h"
#include "tokens/fsq.h"

// A rig as a sequence of tokens. Joints come chain by chain, each after its parent, as in TokenRig; a joint
// is one group of tokens, as in Puppeteer. Unlike either, it points at a candidate and adds an offset, and on
// a symmetric body it may stand for a pair. After the end token comes a skin token for each bone, digit by
// digit.
namespace marrow {

constexpr int kMaxWrittenJoints = 96;  // tips included, and a pair counted once
constexpr int kEndToken = kJointCandidates;
constexpr int kOffsetBins = 21;

// The meaning of the next token, in the order of a joint's tokens.
enum class Slot : uint8_t {
  kCandidate,  // or kEndToken
  kParent,     // by its candidate; only at the start of a chain
  kTip,
  kPaired,
  kOrgan,
  kX,
  kY,
  kZ,
  kSkin,  // the skin token's first digit
  kSkin2,
  kSkin3,
  kSkin4,
  kDone,
};
static_assert(static_cast<size_t>(Slot::kDone) == static_cast<size_t>(Slot::kSkin) + kFsqWidth);

// Where a slot's vocabulary lies among the network's logits.
struct Vocabulary {
  int first;
  int size;
};

Vocabulary vocabularyOf(Slot slot);

// In body space. The bins are finest around zero, where thin limbs need them.
float offsetOf(int bin);

struct WrittenJoint {
  int candidate = 0;
  int parent = -1;
  bool isTip = false;
  bool isPaired = false;
  Organ organ = Organ::kLimb;
  Vec3 position = Vec3::Zero();  // of the left one, for a pair
  Token skin = 0;
};

// A sequence so far. Whatever legal tokens follow, it ends, and is one connected tree with no more legs than
// the candidates' anatomy has, and no wings or tentacles unless it has those.
class Grammar {
 public:
  // The candidates must outlive it.
  explicit Grammar(const Candidates& candidates) : candidates_(&candidates) {}

  [[nodiscard]] Slot slot() const { return slot_; }
  // Whether the network runs before this slot. One run answers for every slot up to the next such.
  [[nodiscard]] bool startsStep() const;
  [[nodiscard]] bool allows(int token) const;
  // Throws std::invalid_argument for a token that is not allowed.
  void push(int token);

  [[nodiscard]] const Candidates& candidates() const { return *candidates_; }
  [[nodiscard]] const std::vector<int>& tokens() const { return tokens_; }
  // The last is unfinished from kParent to kZ.
  [[nodiscard]] const std::vector<WrittenJoint>& joints() const { return joints_; }
  // The joint that the slot is about; at kCandidate, the one before.
  [[nodiscard]] int current() const { return slot_ < Slot::kSkin ? std::ssize(joints_) - 1 : skinned_; }
  // The joint that started from a candidate, or -1.
  [[nodiscard]] int jointAt(int candidate) const { return jointAt_[candidate]; }
  // Whether this joint, which may be the next, is the first of its chain.
  [[nodiscard]] bool opensChain(int joint) const { return joint == 0 || joints_[joint - 1].isTip; }
  // How many the anatomy has that are not written yet.
  [[nodiscard]] int missingLegs() const {
    return candidates_->anatomy ? 2 * candidates_->anatomy->legPairs - legs_ : 0;
  }
  // What the organs so far amount to.
  [[nodiscard]] Anatomy anatomy() const;

 private:
  [[nodiscard]] int legsStartedBy(const WrittenJoint& joint, Organ organ) const;
  [[nodiscard]] bool suitsAnatomy(const WrittenJoint& joint, Organ organ) const;
  void startJoint(int candidate);
  void skinNextBone();

  const Candidates* candidates_;
  Slot slot_ = Slot::kCandidate;
  std::vector<int> tokens_;
  std::vector<WrittenJoint> joints_;
  std::vector<int> jointAt_ = std::vector<int>(kJointCandidates, -1);
  int skinned_ = -1;
  int legs_ = 0;
};

// A finished sequence's rig, with each pair written out.
struct Draft : Creature {
  std::vector<int> written;  // by joint: its index among the grammar's joints
};

Draft readDraft(const Grammar& grammar);

}  // namespace marrow
