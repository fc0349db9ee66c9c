#include "discovery/name_joints.h"

#include "skeleton/bone_axes.h"
#include "skin/transfer.h"

namespace marrow {
namespace {

// From the joint through the middle of its own skin, as far as that reaches.
Vec3 tipOf(const Observations& observations, const GatedRig& rig, int joint) {
  const Vec3& start = rig.skeleton[joint].position;
  Vec3 along = Vec3::Zero();
  for (size_t vertex = 0; vertex < rig.vertexCount(); ++vertex) {
    for (const auto& [owner, amount] : rig.points[vertex].influences)
      along += (owner == joint ? amount * observations.areas[vertex] : 0) * (rig.points[vertex].rest - start);
  }
  along = along.isZero(0) ? Vec3::UnitY() : along.stableNormalized();
  float reach = 0.02f;
  for (size_t vertex = 0; vertex < rig.vertexCount(); ++vertex) {
    if (rig.points[vertex].owner() == joint)
      reach = std::max(reach, along.dot(rig.points[vertex].rest - start));
  }
  return start + reach * along;
}

// A trunk that only limbs hang from ends in a tip, so that its bone does not aim at one of them.
Creature creatureOf(const Observations& observations, const GatedRig& rig, std::vector<int>& sources) {
  Creature creature;
  for (int joint = 0; joint < std::ssize(rig.skeleton); ++joint) {
    const Joint& own = rig.skeleton[joint];
    const Organ organ = rig.candidates[joint].organ;
    sources.push_back(static_cast<int>(creature.skeleton.size()));
    creature.skeleton.push_back({"", own.parent < 0 ? -1 : sources[own.parent], own.position});
    creature.organs.push_back(organ);
    const auto first = std::ranges::find(rig.skeleton, joint, &Joint::parent) - rig.skeleton.begin();
    if (first < std::ssize(rig.skeleton) && (!isTrunk(organ) || isTrunk(rig.candidates[first].organ)))
      continue;
    creature.skeleton.push_back({.name = "",
                                 .parent = sources.back(),
                                 .position = tipOf(observations, rig, joint),
                                 .deforms = false});
    creature.organs.push_back(organ);
  }
  // `nameCreature` pairs the twins, as a pair's chains may have kept different joints.
  creature.twins.assign(creature.skeleton.size(), -1);
  return creature;
}

}  // namespace

Discovered nameJoints(const DiscoveryInput& input, const Observations& observations, const GatedRig& rig) {
  Discovered found;
  Creature creature = creatureOf(observations, rig, found.sources);
  found.plan = nameCreature(creature);
  found.skeleton = std::move(creature.skeleton);
  const Frame& canonical = input.canonicalProxy.frame;
  for (Joint& joint : found.skeleton) joint.position = canonical.leave(joint.position);
  alignBoneAxes(found.skeleton, canonical.axes.col(1), canonical.axes.col(2));

  std::vector<Influences> onProxy(rig.vertexCount());
  for (size_t vertex = 0; vertex < onProxy.size(); ++vertex)
    onProxy[vertex] = remapJoints(rig.points[vertex], found.sources).all();
  Topology topology;
  topology.neighbours = observations.neighbours;
  found.weights = transferWeights(input.mesh, input.canonicalProxy, topology, onProxy, input.influences);
  return found;
}

}  // namespace marrow
