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

// A small file can use one part of itself many times over. These limit the products.
constexpr Limit kValueLimit{500'000'000,
                            "500 million values of vertices, counting every attribute and blend shape",
                            "Decimate it, or export fewer blend shapes."};
constexpr Limit kMeshTextLimit{100'000'000, "100 MB of JSON for its meshes, counting every instance",
                               "Join them first."};
constexpr Limit kShownNodeLimit{10'000'000, "10 million nodes, counting them in every scene",
                                "Export one scene."};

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
