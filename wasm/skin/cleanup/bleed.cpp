#include "skin/cleanup/bleed.h"

#include <ranges>

namespace marrow {
namespace {

constexpr float kFaint = 0.03f;  // weight below this connects nothing
// A patch is kept outright if it holds some vertex firmly, and is large beside its joint's main patch or its
// shell, as on a sleeve or a ring.
constexpr float kFirm = 0.5f;
constexpr float kLarge = 0.35f;

// A connected stretch of one joint's weight.
struct Patch {
  int joint = 0;
  uint32_t shell = 0;
  float mass = 0;  // weight times area
  float peak = 0;
  std::vector<uint32_t> kin;  // the patches of its parent and children that it lies on or beside
  bool isSound = false;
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

std::vector<Patch> measurePatches(const Layout& layout, const Seams& seams, const Groups& groups,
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
      for (const uint32_t other : layout.topology.neighbours[vertex]) {
        const uint32_t owner = groups.of[nodeOf(other, 0)];
        if (layout.tree.hops(joint, weights[other].strongest().joint) == 1 &&
            std::ranges::count(patch.kin, owner) == 0 && !seams.isFused(vertex, other))
          patch.kin.push_back(owner);
      }
    }
  }
  return patches;
}

// A kept patch also keeps the patches of adjacent joints that touch it, down the tree and back up. So the
// patches that a hand and its forearm leave on a hip cannot keep each other.
void classifyPatches(const Layout& layout, std::vector<Patch>& patches) {
  std::vector<std::vector<Patch*>> byJoint(layout.tree.size());
  for (Patch& patch : patches) {
    if (patch.mass > 0) byJoint[patch.joint].push_back(&patch);
  }
  const auto isVouchedFor = [&](const Patch* patch) {
    return std::ranges::any_of(patch->kin, [&](uint32_t other) { return patches[other].isSound; });
  };
  for (const std::vector<Patch*>& own : byJoint) {
    if (own.empty()) continue;
    const Patch* main = std::ranges::max(
        own, {}, [&](const Patch* patch) { return patch->mass * (isVouchedFor(patch) ? 1 : kLarge); });
    for (Patch* patch : own) {
      const bool isLarge =
          patch->mass > kLarge * std::min(main->mass, layout.topology.shells[patch->shell].area);
      patch->isSound = patch == main || isVouchedFor(patch) || (isLarge && patch->peak > kFirm);
    }
  }
  for (const std::vector<Patch*>& own : std::views::reverse(byJoint)) {
    for (Patch* patch : own) patch->isSound = patch->isSound || isVouchedFor(patch);
  }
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
  std::vector<Patch> patches = measurePatches(layout, seams, groups, weights);
  classifyPatches(layout, patches);

  std::vector<Influences> kept(weights.size());
  for (uint32_t vertex = 0; vertex < weights.size(); ++vertex) {
    size_t slot = 0;
    for (const auto& [joint, amount] : weights[vertex].all()) {
      if (patches[groups.of[nodeOf(vertex, slot++)]].isSound) kept[vertex].offer(joint, amount);
    }
    kept[vertex].normalise();
  }
  refill(layout.topology, kept);
  for (uint32_t vertex = 0; vertex < weights.size(); ++vertex) {
    if (!kept[vertex].all().empty()) weights[vertex] = kept[vertex];
  }
}

}  // namespace marrow
