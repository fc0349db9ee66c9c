#pragma once

#include <cstdint>
#include <string>

#include "geometry/error.h"

namespace marrow {

struct Limit {
  uint64_t most;
  const char* excess;
  const char* remedy;

  // Call before allocating for `count` things.
  void check(uint64_t count) const {
    if (count > most) throw Error("TOO_LARGE", std::string("It has more than ") + excess + ". " + remedy);
  }
};

constexpr Limit kTriangleLimit{5'000'000, "5 million triangles", "Decimate it first."};
constexpr Limit kVertexLimit{15'000'000, "15 million vertices", "Decimate it first."};
constexpr Limit kPlacementLimit{100'000, "100,000 meshes and instances", "Join them first."};
constexpr Limit kJointLimit{1024, "1,024 joints", "Remove the ones that deform nothing."};
constexpr Limit kNodeDepthLimit{1000, "1,000 levels of nodes", "Flatten its hierarchy."};
constexpr Limit kJsonDepthLimit{200, "200 levels of nested JSON", "Export it without custom properties."};

// The error for a file that breaks its format's rules.
inline Error damaged(const std::string& fault) {
  return {"INVALID_FILE", "It is damaged: " + fault + ". Export or download it again."};
}

inline Error noTriangles() {
  return {"NO_TRIANGLES",
          "It has no faces, so there is no surface to rig. Export it with faces; "
          "a point cloud must be meshed first."};
}

}  // namespace marrow
