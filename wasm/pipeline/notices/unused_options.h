#pragma once

#include "pipeline/rig.h"

// Notices of the options that were given and could not apply.
namespace marrow {

Notices unusedByFit(const RigSettings& settings, const FittedSkeleton& fit, bool hasTemplate);
Notices unusedWithoutTokens(const RigSettings& settings);
Notices unusedWithoutCutting(const RigSettings& settings);
Notices unusedByLike(const RigSettings& settings);
Notices unusedBySkin(const RigSettings& settings, bool hasTemplate);

}  // namespace marrow
