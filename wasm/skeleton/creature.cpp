#include "skeleton/creature.h"

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <utility>

namespace marrow {
namespace {

constexpr std::array<const char*, static_cast<size_t>(Organ::kCount)> kStems{
    "spine", "neck", "head", "jaw", "tail", "leg", "arm", "wing", "fin", "tentacle", "ear", "limb"};
constexpr float kLongestDigit = 0.55f;    // of the limb that carries it
constexpr float kShortestHindLeg = 0.9f;  // of the foreleg
constexpr float kMinAside = 0.01f;
constexpr float kMinSerpent = 0.6f;  // of the body's size: the trunk's length in a body with no limbs

// Joints in a row that belong to one organ.
struct Run {
  std::vector<int> joints;
  Organ organ = Organ::kLimb;
  float length = 0;
  float aside = 0;  // how far to the left of what carries it
  int twin = -1;
  std::string stem;
};

class Namer {
 public:
  explicit Namer(Creature& creature) : creature_(creature), skeleton_(creature.skeleton) {
    for (int joint = size() - 1; joint > 0; --joint) next_[skeleton_[joint].parent] = joint;
  }

  std::string name() {
    for (int joint = 0; joint < size(); ++joint) {
      if (joint == 0 || next_[skeleton_[joint].parent] != joint) settleChain(joint);
    }
    nameBackbone();
    for (int joint = 0; joint < size(); ++joint) addToRuns(joint);
    for (size_t run = 0; run < runs_.size(); ++run) findTwin(run);
    if (creature_.isLegless)
      settleFins();
    else
      findSprawledLegs();
    nameRuns();
    for (Joint& joint : skeleton_) {
      if (!joint.deforms) joint.name = tipName(skeleton_[joint.parent].name);
    }
    return plan();
  }

 private:
  [[nodiscard]] int size() const { return static_cast<int>(skeleton_.size()); }
  [[nodiscard]] const Vec3& position(int joint) const { return skeleton_[joint].position; }

  // The network labelled each joint independently. This makes a chain consistent: trunk organs in order, and
  // then one limb.
  void settleChain(int first) {
    std::vector<Organ>& organs = creature_.organs;
    std::vector<int> chain;
    for (int joint = first; joint >= 0 && skeleton_[joint].deforms; joint = next_[joint])
      chain.push_back(joint);
    const int parent = skeleton_[first].parent;
    Organ last = parent < 0 ? Organ::kSpine : organs[parent];
    size_t split = parent < 0 ? 1 : 0;
    for (int lead = 0, most = 0, at = static_cast<int>(split); isTrunk(last) && at < std::ssize(chain);
         ++at) {
      lead += isTrunk(organs[chain[at]]) ? 1 : -1;
      if (lead > most) std::tie(most, split) = std::pair(lead, at + 1);
    }
    for (const int joint : std::span(chain).first(split)) {
      // Anything may hang from the root, but a neck does not go on as a tail.
      if (joint == first && parent == 0) last = Organ::kSpine;
      if (isTrunk(organs[joint]) && (last == Organ::kSpine || organs[joint] != Organ::kTail))
        last = std::max(last, organs[joint]);
      organs[joint] = last;
    }
    settleLimb(std::span(chain).subspan(split), last);
  }

  // By a vote, in which the limb that carries it wins a tie.
  void settleLimb(std::span<const int> limb, Organ carrier) {
    std::vector<Organ>& organs = creature_.organs;
    const auto votes = [&](Organ organ) {
      return std::ranges::count(limb, organ, [&](int joint) { return organs[joint]; });
    };
    Organ winner = isTrunk(carrier) ? Organ::kLimb : carrier;
    for (const int joint : limb) {
      if (!isTrunk(organs[joint]) && votes(organs[joint]) > votes(winner)) winner = organs[joint];
    }
    for (const int joint : limb) organs[joint] = winner;
  }

  // From the root to the head, or without one to the foremost joint of the spine.
  void nameBackbone() {
    const std::vector<Organ>& organs = creature_.organs;
    int front = 0;
    const auto reach = [&](int joint) { return position(joint).z() + 0.5f * position(joint).y(); };
    for (int joint = 1; joint < size() && (front == 0 || organs[front] != Organ::kHead); ++joint) {
      if (skeleton_[joint].deforms &&
          (organs[joint] == Organ::kHead || (organs[joint] < Organ::kHead && reach(joint) > reach(front))))
        front = joint;
    }
    std::vector<int> backbone;
    for (int joint = front; joint > 0; joint = skeleton_[joint].parent)
      backbone.insert(backbone.begin(), joint);
    std::map<std::string, int> counts;
    for (const int joint : backbone) {
      const std::string stem = organs[joint] == Organ::kNeck ? "neck" : "spine";
      skeleton_[joint].name = stem + "_" + std::to_string(++counts[stem]);
    }
    if (organs[front] == Organ::kHead) skeleton_[front].name = "head";
    skeleton_[0].name = "root";
  }

  void addToRuns(int joint) {
    if (!skeleton_[joint].deforms || !skeleton_[joint].name.empty()) return;
    const int parent = skeleton_[joint].parent;
    const bool goesOn = next_[parent] == joint && runOf_[parent] >= 0 &&
                        creature_.organs[parent] == creature_.organs[joint] &&
                        (creature_.twins[parent] < 0) == (creature_.twins[joint] < 0);
    runOf_[joint] = goesOn ? runOf_[parent] : static_cast<int>(runs_.size());
    if (!goesOn) {
      runs_.emplace_back().organ = creature_.organs[joint];
      runs_.back().aside = (position(joint).x() + position(next_[joint]).x()) / 2 - position(parent).x();
    }
    runs_[runOf_[joint]].joints.push_back(joint);
    runs_[runOf_[joint]].length += (position(next_[joint]) - position(joint)).norm();
  }

  [[nodiscard]] int carrierOf(const Run& run) const { return runOf_[skeleton_[run.joints[0]].parent]; }

  [[nodiscard]] bool isOnLimb(const Run& run) const {
    return carrierOf(run) >= 0 && !isTrunk(runs_[carrierOf(run)].organ);
  }

  // On a posed body nothing is mirrored, so the twin is the like limb that starts nearest on the other side.
  void findTwin(size_t index) {
    Run& run = runs_[index];
    if (run.twin >= 0 || isTrunk(run.organ)) return;
    if (const int image = creature_.twins[run.joints[0]]; image >= 0) {
      run.twin = runOf_[image];
      return;
    }
    float nearest = 1;
    for (size_t slot = index + 1; slot < runs_.size(); ++slot) {
      const Run& other = runs_[slot];
      const bool isOpposite = isOnLimb(run)
                                  ? carrierOf(other) >= 0 && runs_[carrierOf(run)].twin == carrierOf(other)
                                  : !isOnLimb(other) && run.aside * other.aside < -kMinAside * kMinAside;
      if (!isOpposite || other.twin >= 0 || other.organ != run.organ || creature_.twins[other.joints[0]] >= 0)
        continue;
      const float gap = (position(run.joints[0]) - position(other.joints[0])).tail<2>().norm() +
                        std::abs(run.length - other.length);
      if (gap < nearest) std::tie(nearest, run.twin) = std::pair(gap, slot);
    }
    if (run.twin >= 0) runs_[run.twin].twin = static_cast<int>(index);
  }

  // A fish's long fins look like wings, but nothing has both.
  void settleFins() {
    const auto count = [&](Organ organ) { return std::ranges::count(runs_, organ, &Run::organ); };
    if (count(Organ::kFin) < count(Organ::kWing)) return;
    for (Run& run : runs_) run.organ = run.organ == Organ::kWing ? Organ::kFin : run.organ;
  }

  // A crocodile's flat legs look like flippers, but flippers are much longer in front than behind.
  void findSprawledLegs() {
    std::vector<Run*> fins;
    for (Run& run : runs_) {
      if (run.organ == Organ::kLeg) return;
      if (run.organ == Organ::kFin && !isOnLimb(run)) fins.push_back(&run);
    }
    if (fins.size() != 4) return;
    std::ranges::sort(fins, {}, [&](const Run* run) { return position(run->joints[0]).z(); });
    const auto isFromBack = [&](const Run* run) {
      return run->twin >= 0 && creature_.organs[skeleton_[run->joints[0]].parent] == Organ::kSpine;
    };
    if (!std::ranges::all_of(fins, isFromBack) || fins[0]->length < kShortestHindLeg * fins[3]->length)
      return;
    for (Run& run : runs_) run.organ = run.organ == Organ::kFin ? Organ::kLeg : run.organ;
  }

  [[nodiscard]] std::string kindOf(const Run& run) const {
    const int parent = skeleton_[run.joints[0]].parent;
    if (run.organ < Organ::kHead)
      return position(run.joints[0]).z() < position(parent).z() ? "pelvis" : "body";
    if (run.organ == Organ::kHead) return next_[parent] == run.joints[0] ? "snout" : "face";
    if (run.organ == Organ::kEar && run.twin < 0 && std::abs(run.aside) < kMinAside) return "face";
    if (isOnLimb(run) && runs_[carrierOf(run)].organ == run.organ) {
      const bool isShort = run.length < kLongestDigit * runs_[carrierOf(run)].length;
      if (run.organ == Organ::kLeg && isShort) return "toe";
      if (run.organ == Organ::kWing || run.organ == Organ::kArm) return "finger";
    }
    return kStems[static_cast<size_t>(run.organ)];
  }

  [[nodiscard]] std::string sideOf(const Run& run) const {
    if (run.twin < 0) {
      const bool hasSide =
          run.organ >= Organ::kLeg && run.organ <= Organ::kWing && std::abs(run.aside) > kMinAside;
      if (!hasSide) return "";
      return run.aside > 0 ? "_L" : "_R";
    }
    if (isOnLimb(run) && runs_[carrierOf(run)].twin >= 0) return sideOf(runs_[carrierOf(run)]);
    const Run& twin = runs_[run.twin];
    return std::pair(run.aside, &twin) > std::pair(twin.aside, &run) ? "_L" : "_R";
  }

  // Limbs are numbered from the front, and parts of the trunk from the longest, which gets no number.
  void nameRuns() {
    std::vector<Run*> order;
    order.reserve(runs_.size());
    for (Run& run : runs_) order.push_back(&run);
    std::ranges::stable_sort(order, std::greater(), [&](const Run* run) {
      return isTrunk(run->organ) ? run->length : position(run->joints[0]).z();
    });
    std::map<std::string, int> numbers;
    for (Run* run : order) {
      if (run->stem.empty()) {
        const std::string kind = kindOf(*run);
        const int number = ++numbers[kind];
        run->stem = kind + (isTrunk(run->organ) && number == 1 ? "" : std::to_string(number));
        counts_[kind] += run->twin < 0 ? 1 : 2;
        if (run->twin >= 0) runs_[run->twin].stem = run->stem;
      }
      const size_t first = std::ranges::count(creature_.girdles, run->joints[0]) > 0 ? 0 : 1;
      for (size_t step = 0; step < run->joints.size(); ++step) {
        const std::string number = run->stem == "jaw" && step == 0 ? "" : "_" + std::to_string(first + step);
        skeleton_[run->joints[step]].name = run->stem + number + sideOf(*run);
      }
    }
  }

  std::string plan() {
    const int legs = counts_["leg"];
    const bool hasWings = counts_["wing"] >= 2;
    if (legs > 4) return "multiped";
    if (legs > 2 && counts_["arm"] >= 2) return "centaur";
    if (legs > 2) return hasWings ? "winged quadruped" : "quadruped";
    if (legs > 0) return hasWings ? "winged biped" : "biped";
    if (counts_["tentacle"] > 2) return "tentacled";
    if (counts_["fin"] > 0 || hasWings) return counts_["fin"] >= counts_["wing"] ? "swimmer" : "flyer";
    float trunk = 0;
    for (int joint = 1; joint < size(); ++joint)
      trunk += (position(joint) - position(skeleton_[joint].parent)).norm();
    const bool isChain = std::ranges::all_of(runs_, isTrunk, &Run::organ) && size() > 10;
    return isChain && trunk > kMinSerpent ? "serpent" : "legless";
  }

  Creature& creature_;
  Skeleton& skeleton_;
  std::vector<int> next_ = std::vector<int>(skeleton_.size(), -1);  // the first child
  std::vector<int> runOf_ = next_;
  std::vector<Run> runs_;
  std::map<std::string, int> counts_;
};

}  // namespace

std::string nameCreature(Creature& creature) {
  return Namer(creature).name();
}

std::string tipName(const std::string& joint) {
  const size_t side = joint.size() - (joint.ends_with("_L") || joint.ends_with("_R") ? 2 : 0);
  return std::string(joint).insert(side, "_end");
}

}  // namespace marrow
