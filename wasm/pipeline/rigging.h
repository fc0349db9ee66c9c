#pragma once

#include "asset/skeleton_file.h"
#include "pipeline/stages.h"

// The order of the stages. The model and the job must outlive each task.
namespace marrow {

// A skeleton and its weights. `given` is the user's skeleton, to be fitted in place of Marrow's own.
Task<Rig> rigModel(Model& model, Job& job, RigSettings settings, std::optional<SkeletonFile> given);
Task<Rig> rigWithGuidance(Model& model, Job& job, RigSettings settings, std::optional<SkeletonFile> given,
                          Guidance guidance);

// Gives a weighted rig the settings' sockets, rest pose, names and place.
void finishAsAsked(Model& model, const RigSettings& settings, bool isStandard, bool keepsJoints, Rig& rig);

// Weights for the file's own skeleton. `hasTemplate` only brings a warning.
Task<Rig> skinModel(Model& model, Job& job, RigSettings settings, bool hasTemplate);

// The skeleton of another file, for `rigModel`.
SkeletonFile readTemplate(ModelFile file);

}  // namespace marrow
