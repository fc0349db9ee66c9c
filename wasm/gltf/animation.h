#pragma once

#include <map>
#include <string>
#include <vector>

#include "gltf/open.h"

namespace marrow {

// One of a document's animations, ready to be sampled. The asset must outlive it.
class Animation {
 public:
  // Throws INVALID_FILE for a malformed one, and TOO_LARGE for one with too many keys.
  Animation(const Asset& asset, size_t index);

  // Every key of every channel, with more wherever a straight blend between them would be wrong.
  [[nodiscard]] const std::vector<float>& times() const { return times_; }

  // The work of reading and sampling it, in keys of a joint. A file's animations share one limit.
  [[nodiscard]] uint64_t keyCount() const;

  // Of every node.
  [[nodiscard]] std::vector<Transform> worldsAt(float time) const;

  // Of a node's morph targets; empty if the animation does not drive them.
  [[nodiscard]] Eigen::VectorXf weightsAt(int node, float time) const;

 private:
  struct Track {
    int node = 0;
    std::string path;
    bool isStepped = false;
    bool isCubic = false;
    std::vector<float> times;
    Eigen::MatrixXf values;  // a column per key; for a cubic, three: tangent in, value, tangent out

    [[nodiscard]] Eigen::VectorXf at(float time) const;
  };

  void readTrack(int node, const std::string& path, const Json& sampler);
  void gatherTimes();

  const Asset& asset_;
  std::vector<Track> tracks_;
  std::map<int, size_t> weightTracks_;  // by node
  std::vector<float> times_;
  // In values of one channel or morph target.
  uint64_t stored_ = 0;
  uint64_t perFrame_ = 0;
};

// Returns the accessor of a sampler's times.
int addKeyTimes(Document& document, const std::vector<float>& times);

// Gives an animation a channel, and its sampler of these accessors.
void addKeys(Json& animation, int node, const char* path, int times, int values);

// One for each of a document's animations. An unnamed one is called by its number. Throws TOO_LARGE for too
// many.
std::vector<std::string> animationNames(const Json& json);

}  // namespace marrow
