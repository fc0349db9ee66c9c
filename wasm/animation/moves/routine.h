#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "geometry/mesh.h"

// A routine is a move as the solver takes it, sampled at each frame. It is in terms of the body, so that it
// fits any. docs/moves.md lists the tracks.
namespace marrow {

// A sprawler has four legs that stick out sideways, and a serpent is a legless body that is long and thin.
enum class Build : uint8_t { Humanoid, Biped, Quadruped, Sprawler, Multiped, Serpent, Legless };

// What decides which moves suit a body, and how it does them.
struct Physique {
  Build build = Build::Legless;
  int legPairs = 0;
  int backBones = 0;  // from the head to the tip of the tail
  bool hasWings = false;
  bool hasTail = false;
  bool hasTentacles = false;
  bool isStraight = false;  // its backbone, as seen from above
  bool leftHolds = false;   // a prop
  bool rightHolds = false;
  float length = 0;  // of the backbone, in legs, like `wing`
  float wing = 0;
  float tempo = 1;  // how long a step takes, beside a person's or a horse's
  float heft = 0;   // from 0 for a slight body to 1 for a massive one
};

// How one foot moves through a cycle. Lengths are in legs, and angles in degrees.
struct Step {
  float stride = 0;      // the body's travel in a cycle
  float duty = 0.6f;     // the share of it that the foot is down
  float lift = 0;        // of the sole, at its highest
  float peak = 0.4f;     // when in the swing that is
  float toeOff = 0;      // the heel's rise as the foot leaves
  float curl = 0;        // and in the air
  float heelStrike = 0;  // the toes' rise as it lands
};

// The left hind foot lands at phase 0, so that all cycles blend.
struct Gait : Step {
  float heading = 0;     // of the travel, to the left of the front
  float facing = 0;      // of the feet, likewise
  float narrowing = 0;   // how far the feet are drawn towards the middle: 0 to 1
  float ahead = 0;       // of the hips, in the middle of a stance
  float sideLag = 0.5f;  // of a right foot behind its twin, in cycles
  float rankLag = 0;     // of each pair behind the pair at its back
};

struct Routine {
  std::string name;
  std::vector<float> times;                         // seconds from 0, evenly spaced
  std::map<std::string, std::vector<Vec3>> tracks;  // a value for each time; one that is absent is zero
  std::optional<Gait> gait;                         // which places the feet, in place of their tracks
  bool loops = false;
};

// A move at one of its times.
class Moment {
 public:
  Moment(const Routine& routine, size_t frame) : routine_(routine), frame_(frame) {}

  [[nodiscard]] Vec3 vector(const std::string& track) const {
    const auto found = routine_.tracks.find(track);
    return found == routine_.tracks.end() ? Vec3::Zero() : found->second.at(frame_);
  }
  [[nodiscard]] bool has(const std::string& track) const { return routine_.tracks.contains(track); }
  [[nodiscard]] float number(const std::string& track) const { return vector(track).x(); }
  [[nodiscard]] float phase() const { return routine_.times[frame_] / routine_.times.back(); }
  [[nodiscard]] const std::optional<Gait>& gait() const { return routine_.gait; }

 private:
  const Routine& routine_;
  size_t frame_;
};

}  // namespace marrow
