#pragma once

#include <cstdint>
#include <vector>

#include "gltf/model.h"

namespace marrow {

// Throws INVALID_FILE unless the accessor lies inside its buffer views.
void checkAccessor(const GltfModel& model, int accessor);

// An accessor's values, tightly packed, with sparse patches applied and normalised integers scaled.
// Throws INVALID_FILE unless it has `width` components and at least `rows` rows; only those are read.
std::vector<float> readFloats(const GltfModel& model, int accessor, int width, size_t rows);
std::vector<uint32_t> readIndices(const GltfModel& model, int accessor);

}  // namespace marrow
