#include "tokens/transcribe.h"

#include <random>
#include <ranges>

#include "volume/distance.h"

namespace marrow {
namespace {

constexpr float kTwinGap = 0.02f;    // the mean, between one side's joints and the other's reflection
constexpr float kMinAside = 0.012f;  // of the middle of a paired part, from the mirror
constexpr float kSideFade = 0.1f;    // over which a part that lies aside loses its claim to continue a chain

class Transcriber {
 public:
  Transcriber(const Candidates& candidates, const KnownRig& rig, const Shuffle& shuffle)
      : rig_(rig), shuffle_(shuffle), random_(shuffle.seed), transcript_{Grammar(candidates), {}} {
    const Skeleton& skeleton = rig.skeleton;
    for (int joint = static_cast<int>(skeleton.size()); joint-- > 0;) {
      Node& node = nodes_[joint];
      node.below.push_back(skeleton[joint].position);
      if (skeleton[joint].parent < 0) continue;
      Node& parent = nodes_[skeleton[joint].parent];
      parent.children.push_back(joint);
      parent.below.insert(parent.below.end(), node.below.begin(), node.below.end());
      parent.length +=
          node.length + (skeleton[joint].position - skeleton[skeleton[joint].parent].position).norm();
    }
    if (candidates.mirrored) findPairs();
  }

  Transcript write() {
    for (std::vector<int> level{0}, next; !level.empty(); level = std::exchange(next, {})) {
      for (const int first : level)
        nodes_[first].rank = nodes_[first].length * std::exp(noise(shuffle_.order));
      std::ranges::stable_sort(level, std::greater(), [&](int first) { return nodes_[first].rank; });
      for (const int first : level) writeChain(first, next);
    }
    Grammar& grammar = transcript_.grammar;
    grammar.push(kEndToken);
    while (grammar.slot() != Slot::kDone) {
      int token = rig_.skin[transcript_.sources[grammar.current()]];
      for (const int levels : kFsqLevels) grammar.push(std::exchange(token, token / levels) % levels);
    }
    return std::move(transcript_);
  }

 private:
  struct Node {
    std::vector<int> children;
    std::vector<Vec3> below;  // its own position and its descendants'
    float length = 0;         // of the bones below
    float rank = 0;
    bool isPaired = false;
    int candidate = -1;
  };

  float noise(float spread) { return spread * normal_(random_); }

  [[nodiscard]] float aside(int joint) const {
    float sum = 0;
    for (const Vec3& position : nodes_[joint].below) sum += position.x();
    return sum / static_cast<float>(nodes_[joint].below.size());
  }

  [[nodiscard]] float gapFromImage(int joint, int other) const {
    float sum = 0;
    for (const Vec3& position : nodes_[joint].below) {
      float least = kFar;
      for (const Vec3& near : nodes_[other].below)
        least = std::min(least, (reflected(near) - position).norm());
      sum += least;
    }
    return sum / static_cast<float>(nodes_[joint].below.size());
  }

  // The right one of a pair is dropped, with all below it.
  void findPairs() {
    for (Node& node : nodes_) {
      for (const int left : std::vector(node.children)) {
        nodes_[left].isPaired = node.isPaired;
        if (node.isPaired || !rig_.skeleton[left].deforms || aside(left) < kMinAside) continue;
        const auto gap = [&](int right) {
          return aside(right) < 0 ? gapFromImage(left, right) + gapFromImage(right, left) : kFar;
        };
        const auto right = std::ranges::min_element(node.children, {}, gap);
        if (gap(*right) > 2 * kTwinGap) continue;
        nodes_[left].isPaired = true;
        node.children.erase(right);
      }
    }
  }

  // The longest child goes on with the chain, unless it turns off into a limb.
  [[nodiscard]] int continuation(int joint) const {
    const Node& node = nodes_[joint];
    return std::ranges::max(node.children, {}, [&](int child) {
      const bool isAlike = isTrunk(rig_.organs[child]) == isTrunk(rig_.organs[joint]);
      const float length = rig_.skeleton[child].deforms ? nodes_[child].length : kFar;
      const float astray = node.isPaired ? 0 : std::abs(aside(child) - aside(joint)) / kSideFade;
      return std::tuple(nodes_[child].isPaired == node.isPaired, !rig_.skeleton[child].deforms || isAlike,
                        length / (1 + astray));
    });
  }

  void writeChain(int first, std::vector<int>& branches) {
    std::vector<int> chain{first};
    while (!nodes_[chain.back()].children.empty()) chain.push_back(continuation(chain.back()));
    if (transcript_.sources.size() + chain.size() > kMaxWrittenJoints) {
      if (first != 0) return;
      chain.erase(chain.begin() + kMaxWrittenJoints - 1, chain.end() - 1);
    }
    for (const int joint : chain) {
      writeJoint(joint);
      for (const int child : nodes_[joint].children) {
        if (rig_.skeleton[child].deforms && std::ranges::count(chain, child) == 0) branches.push_back(child);
      }
    }
  }

  template <class Cost>
  int pushCheapest(Cost cost) {
    Grammar& grammar = transcript_.grammar;
    std::pair best(kFar, 0);
    for (int token = 0; token < std::min(kEndToken, vocabularyOf(grammar.slot()).size); ++token) {
      if (grammar.allows(token)) best = std::min(best, {cost(token), token});
    }
    grammar.push(best.second);
    return best.second;
  }

  void writeJoint(int index) {
    Grammar& grammar = transcript_.grammar;
    const Joint& joint = rig_.skeleton[index];
    const std::vector<Vec3>& positions = grammar.candidates().positions;
    const int candidate = nodes_[index].candidate = pushCheapest(
        [&](int token) { return (positions[token] - joint.position).norm() + noise(shuffle_.choice); });
    if (grammar.slot() == Slot::kParent) grammar.push(nodes_[joint.parent].candidate);
    grammar.push(joint.deforms ? 0 : 1);
    grammar.push(nodes_[index].isPaired ? 1 : 0);
    const auto organ = static_cast<int>(rig_.organs[index]);
    pushCheapest([&](int token) { return static_cast<float>(token == organ ? -kEndToken : -token); });
    for (int axis = 0; axis < 3; ++axis) {
      const float offset = joint.position[axis] - positions[candidate][axis] + noise(shuffle_.jitter);
      pushCheapest([&](int bin) { return std::abs(offsetOf(bin) - offset); });
    }
    transcript_.sources.push_back(index);
  }

  const KnownRig& rig_;
  const Shuffle& shuffle_;
  std::mt19937 random_;
  std::normal_distribution<float> normal_;
  Transcript transcript_;
  std::vector<Node> nodes_ = std::vector<Node>(rig_.skeleton.size());
};

}  // namespace

Transcript transcribe(const Candidates& candidates, const KnownRig& rig, const Shuffle& shuffle) {
  return Transcriber(candidates, rig, shuffle).write();
}

}  // namespace marrow
