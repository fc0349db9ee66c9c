#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pose/pose.h"
#include "pose/unique_names.h"

namespace marrow {

// What made a clip. Marrow can make its own again, so they are nobody's work.
enum class ClipOrigin : uint8_t { BuiltIn, Fitted };

// Keyed by name, so that it survives edits of the skeleton. Every track has one value per key.
struct Clip {
  std::string name;
  std::vector<float> times;  // seconds, strictly increasing
  // Local rotations, about each joint's own bind axes. A joint that is absent stays in its bind pose.
  std::map<std::string, Rotations> rotations;
  std::vector<Vec3> offsets;                         // of every root, in model space; empty for none
  std::map<std::string, std::vector<float>> shapes;  // morph weights
  bool loops = false;                                // the last key leads back into the first
  // Along each joint's own bind axes: how far it slides from its place, and its scale. Few clips have any.
  // NOLINTBEGIN(readability-redundant-member-init): the compiler then lets a caller leave them out.
  std::map<std::string, std::vector<Vec3>> shifts = {};
  std::map<std::string, std::vector<Vec3>> scales = {};
  std::optional<ClipOrigin> origin = std::nullopt;  // none for a person's
  // By foot, such as `left`, or `right2` for the second pair: when it lands and when it leaves, in turn.
  std::map<std::string, std::vector<float>> contacts = {};
  // NOLINTEND(readability-redundant-member-init)
  std::optional<float> speed = std::nullopt;  // over the ground, in the model's units a second
};

// Each joint's local rotation, from its total rotation away from the bind pose about the model's axes.
Rotations toLocalRotations(const Skeleton& skeleton, const Rotations& rotations);

// Gives a track to each joint that rotates. Each key holds one local rotation per joint.
void setRotationTracks(Clip& clip, const Skeleton& skeleton, std::span<const Rotations> keys);

// The same, after adding what the twist bones take from their limbs.
void setRotationTracksWithTwists(Clip& clip, const Skeleton& skeleton, std::span<Rotations> keys);

}  // namespace marrow
