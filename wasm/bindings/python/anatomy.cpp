#include "anatomy/joint_names.h"
#include "anatomy/roles.h"
#include "anatomy/standard_bones.h"
#include "anatomy/surface_labels.h"
#include "bindings/python/calls.h"

namespace marrow::python {
namespace {

// By name: `organs`, with -1 where it does not say; `tips`; and `facial`, for the eyes and the face.
Tensors readNames(const Tensors& request) {
  const std::vector<std::string> names = toNames(request.at("names"));
  const auto describe = [&](auto read) {
    Tensor tensor{{static_cast<int>(names.size())}, {}};
    for (const std::string& name : names) tensor.values.push_back(static_cast<float>(read(name)));
    return tensor;
  };
  const auto organOf = [](const std::string& name) {
    const std::optional<Organ> organ = organInName(name);
    return organ ? static_cast<int>(*organ) : -1;
  };
  const auto isFacial = [](const std::string& name) {
    const Part part = readPartName(name).part;
    return (part == Part::kEye || part == Part::kFace) && organInName(name) == Organ::kLimb;
  };
  return {{"organs", describe(organOf)}, {"tips", describe(isTipName)}, {"facial", describe(isFacial)}};
}

// The joint of each standard bone that the skeleton has, under that bone's name without its prefix.
Tensors roles(const Tensors& request) {
  Tensors reply;
  for (size_t bone = 0; const int joint : findRoles(toSkeleton(request)).value_or(Roles())) {
    const std::string& name = standardBones()[bone++].name;
    if (joint >= 0) reply[name.substr(name.find(':') + 1)] = {{1}, {static_cast<float>(joint)}};
  }
  return reply;
}

// The number of each of the surface network's classes, under `label.` or `class.` and its name.
Tensors surfaceClasses(const Tensors& /*request*/) {
  Tensors reply;
  for (float number = 0; const char* name : kSurfaceLabelNames)
    reply[std::string("label.") + name] = {{1}, {number++}};
  for (float number = 0; const char* name : kBodyClassNames)
    reply[std::string("class.") + name] = {{1}, {number++}};
  return reply;
}

}  // namespace

Calls anatomyCalls() {
  return {{"read_names", readNames}, {"find_roles", roles}, {"surface_classes", surfaceClasses}};
}

}  // namespace marrow::python
