#pragma once

#include <Eigen/Geometry>
#include <optional>

#include "gltf/document.h"

// Reading a glTF material. A value of the wrong type counts as absent.
namespace marrow {

double numberOr(const Json& value, double fallback);
double numberAt(const Json& owner, const char* key, size_t index, double fallback);

// Where a material keeps its colour. The older specular model has it under other names.
struct BaseColour {
  const Json& owner;
  const char* factor;
  const Json& texture;
};

BaseColour baseColourOf(const Json& material);

// Whether its alpha is used.
bool isClear(const Json& material);

struct UvMap {
  int set = 0;
  Eigen::Affine2f transform = Eigen::Affine2f::Identity();
};

// Of a material's reference to a texture, with its KHR_texture_transform.
UvMap uvMapOf(const Json& reference);

// A texture's PNG or JPEG image, whether that is its `source` or an extension's.
std::optional<int> findPlainImage(const Document& document, const Json& texture);

}  // namespace marrow
