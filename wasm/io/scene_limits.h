#pragma once

#include "io/limits.h"

// A small file can use one part of itself many times over. These limit the products.
namespace marrow {

constexpr Limit kValueLimit{500'000'000,
                            "500 million values of vertices, counting every attribute and blend shape",
                            "Decimate it, or export fewer blend shapes."};
constexpr Limit kMeshTextLimit{100'000'000, "100 MB of JSON for its meshes, counting every instance",
                               "Join them first."};
constexpr Limit kShownNodeLimit{10'000'000, "10 million nodes, counting them in every scene",
                                "Export one scene."};

}  // namespace marrow
