#pragma once

#include "gltf/authorship.h"
#include "pipeline/model.h"

namespace marrow {

// Of the model's own file.
Authorship readAuthorship(Model& model);

// Of a document that was written from the model with this rig.
Authorship authorshipOf(Model& model, const Rig& rig, const Json& written,
                        const std::optional<std::string>& sourceTag);

}  // namespace marrow
