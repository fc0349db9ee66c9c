#pragma once

#include <optional>

#include "anatomy/name_styles.h"
#include "anatomy/plans.h"
#include "rig/rest_pose.h"

// The options of a call, checked by the caller. docs/library.md says what each does.
namespace marrow {

enum class Axis : uint8_t { PlusX, MinusX, PlusY, MinusY, PlusZ, MinusZ };
enum class BodyKind : uint8_t { Humanoid, Creature };
enum class Method : uint8_t { Auto, Geometric, Tokens };
enum class OutputFormat : uint8_t { Glb, Fbx, Vrm, Ply };
enum class SceneryChoice : uint8_t { Keep, Drop };
enum class Separate : uint8_t { Auto, On, Off };
enum class Preset : uint8_t { Unity, Unreal, Godot, Blender, Web };

// The options whose defaults depend on the destination.
struct RigStyle {
  NameStyle names = NameStyle::Mixamo;
  Rest rest = Rest::Keep;
  bool twist = false;
  bool upright = false;
};

// The program and the format that a rig is for.
struct Destination {
  std::optional<Preset> preset;
  OutputFormat format = OutputFormat::Glb;
  RigStyle style;
  bool root = false;   // whether any body gets a root bone on the floor
  bool isZUp = false;  // of an FBX, like `inCentimetres`
  bool inCentimetres = false;
};

struct RigSettings {
  Method method = Method::Auto;
  std::optional<BodyKind> body;
  std::optional<Plan> plan;
  std::optional<Axis> up;
  std::optional<Axis> front;
  std::optional<int> fingers;
  int influences = 4;
  uint64_t seed = 0;
  float detail = 0;  // from -1, for fewer joints, to 1
  bool correctives = false;
  Separate separate = Separate::Auto;
  SceneryChoice scenery = SceneryChoice::Keep;
  bool sockets = false;
  RigStyle style;
  std::optional<float> height;  // metres
  Destination destination;
};

}  // namespace marrow
