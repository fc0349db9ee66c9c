#pragma once

#include <span>

#include "anatomy/skeleton.h"
#include "gltf/open.h"
#include "skin/weights.h"

// The saved work that glTF has no place for. It is stored in the first skin's `extras.marrow`, so it goes
// when the skin goes. Its members are listed in docs/formats.md.
namespace marrow {

constexpr int kRecordVersion = 2;

// Null for a file that has none.
const Json& findRecord(const Json& json);

// Stores a record, with its version and the means to tell later whether the rig has been changed.
void putRecord(Json& json, Json record, std::span<const Vec3> positions, const Weights& weights);

// Throws NEWER_VERSION for a record that a later Marrow wrote.
void checkVersion(const Json& record);

// Whether a file's rig is still the one recorded, in whatever order its vertices now are.
bool describes(const Json& record, const Skeleton& skeleton, std::span<const Vec3> positions,
               const Weights& weights);

// Up to the rounding of a chain of nodes.
bool areSameJoints(const Skeleton& a, const Skeleton& b);

// Makes the first key of the document's last animation the pose that its nodes rest in, and removes that
// animation. The record notes what they held before.
void restInLastAnimation(Document& document, Json& record);

// Undoes that, unless another tool has moved the nodes since.
void restoreBindPose(Json& json);

}  // namespace marrow
