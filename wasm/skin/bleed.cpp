#include "skin/bleed.h"

namespace marrow {
namespace {

constexpr float kFaint = 0.03f;  // weight below this connects nothing
constexpr float kMinor = 0.15f;  // of the joint's heaviest patch
constexpr float kOwnShell = 0.5f;

// A connected stretch of one joint's weight.
struct Patch {
  int joint = 0;
  uint32_t shell = 0;
  float mass = 0;  // weight times area
  float peak = 0;
  bool hasKin = false;  // whether it lies on or beside a neighbouring bone's ground
};

uint32_t nodeOf(uint32_t vertex, size_t slot) {
  return vertex * Influences::kCapacity + slot;
}

// Groups every influence of every vertex.
Groups groupPatches(const Topology& topology, const Seams& seams, const std::vector<Influences>& weights) {
  DisjointSets sets(weights.size() * Influences::kCapacity);
  const auto link = [&](uint32_t a, uint32_t b) {
    const auto ours = weights[a].all();
    const auto theirs = weights[b].all();
    for (size_t slot = 0; slot < ours.size(); ++slot) {
      const auto same = std::ranges::find(theirs, ours[slot].joint, &Influence::joint);
      if (same != theirs.end() && std::min(ours[slot].amount, same->amount) > kFaint)
        sets.join(nodeOf(a, slot), nodeOf(b, same - theirs.begin()));
    }
  };
  for (uint32_t a = 0; a < weights.size(); ++a) {
    for (const uint32_t b : topology.neighbours[a]) {
      if (a < b && !seams.isFused(a, b)) link(a, b);
    }
  }
  return sets.groups();
}

std::vector<Patch> measurePatches(const Layout& layout, const Groups& groups,
                                  const std::vector<Influences>& weights) {
  std::vector<Patch> patches(groups.count);
  for (uint32_t vertex = 0; vertex < weights.size(); ++vertex) {
    size_t slot = 0;
    for (const auto& [joint, amount] : weights[vertex].all()) {
      Patch& patch = patches[groups.of[nodeOf(vertex, slot++)]];
      patch.joint = joint;
      patch.shell = layout.topology.shellOf[vertex];
      patch.mass += amount * layout.topology.areas[vertex];
      patch.peak = std::max(patch.peak, amount);
      for (const uint32_t other : layout.topology.neighbours[vertex])
        patch.hasKin = patch.hasKin || layout.tree.hops(joint, weights[other].strongest().joint) == 1;
    }
  }
  return patches;
}

// Vertices left with nothing take what their neighbours have, from the outside in.
void refill(const Topology& topology, std::vector<Influences>& kept) {
  std::vector<uint32_t> queue;
  for (uint32_t vertex = 0; vertex < kept.size(); ++vertex) {
    if (!kept[vertex].all().empty()) queue.push_back(vertex);
  }
  for (size_t next = 0; next < queue.size(); ++next) {
    for (const uint32_t other : topology.neighbours[queue[next]]) {
      if (!kept[other].all().empty()) continue;
      kept[other] = kept[queue[next]];
      queue.push_back(other);
    }
  }
}

}  // namespace

void dropBleed(const Layout& layout, const Seams& seams, std::vector<Influences>& weights) {
  const Groups groups = groupPatches(layout.topology, seams, weights);
  const std::vector<Patch> patches = measurePatches(layout, groups, weights);
  std::vector<const Patch*> heaviest(layout.tree.size());
  for (const Patch& patch : patches) {
    if (heaviest[patch.joint] == nullptr || patch.mass > heaviest[patch.joint]->mass)
      heaviest[patch.joint] = &patch;
  }
  const auto isBleed = [&](const Patch& patch) {
    const Patch& main = *heaviest[patch.joint];
    if (patch.hasKin || &patch == &main) return false;
    // A ring or a cuff is a small patch too, but on a shell of its own, which it holds firmly.
    return patch.peak < kOwnShell || (patch.shell == main.shell && patch.mass < kMinor * main.mass);
  };

  std::vector<Influences> kept(weights.size());
  for (uint32_t vertex = 0; vertex < weights.size(); ++vertex) {
    size_t slot = 0;
    for (const auto& [joint, amount] : weights[vertex].all()) {
      if (!isBleed(patches[groups.of[nodeOf(vertex, slot++)]])) kept[vertex].offer(joint, amount);
    }
    kept[vertex].normalise();
  }
  refill(layout.topology, kept);
  for (uint32_t vertex = 0; vertex < weights.size(); ++vertex) {
    if (!kept[vertex].all().empty()) weights[vertex] = kept[vertex];
  }
}

}  // namespace marrow
