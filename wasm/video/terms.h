#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdint>
#include <string_view>

namespace marrow {

enum class Term : uint8_t {
  Colour,
  Silhouette,
  Flow,
  JointTracks,
  VertexTracks,
  Depth,
  Smoothness,
  Limits,
  Feet
};

// Which terms a fit to a video uses: at first, all.
class Terms {
 public:
  [[nodiscard]] bool has(Term term) const { return !without_[static_cast<size_t>(term)]; }

  // By one of the library's names for them.
  void leaveOut(std::string_view name) { without_.set(std::ranges::find(kNames, name) - kNames.begin()); }

 private:
  static constexpr std::array<std::string_view, 9> kNames{"colour",       "silhouette",    "flow",
                                                          "joint-tracks", "vertex-tracks", "depth",
                                                          "smoothness",   "limits",        "feet"};

  std::bitset<kNames.size()> without_;
};

}  // namespace marrow
